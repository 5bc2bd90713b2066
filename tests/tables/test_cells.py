"""Missing cells, odd numbers and stray spellings."""

import csv
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from backprop_lab.data.tables.source import columns_of, prepare_table
from backprop_lab.errors import Refusal
from tests.tables.files import FRUIT, HEADER, each, notes, read, spec_of, text_of, workbook_of


def changed(column, *texts):
    rows = [list(row) for row in FRUIT]
    for row, text in zip(rows, texts, strict=False):
        row[column] = text
    return text_of([HEADER, *rows])


@pytest.mark.parametrize("gap", ["", " ", "NA", "?", " ?", "? ", "-", "n/a", "NaN", "#DIV/0!"])
def test_a_gap_is_counted_and_left_out_of_the_mean(gap):
    report = read(changed(0, gap))
    assert each(report, "missing") == [1, 0, 0, 0]
    assert each(report, "mean")[0] == pytest.approx((240 - 4.25) / 23)
    assert report["rows"] == 24
    assert each(read(changed(2, gap)), "missing") == [0, 0, 1, 0]


def test_rows_with_no_target_are_left_out_and_counted():
    report = read(changed(3, "fig", "", "?"))
    assert (report["rows"], each(report, "missing")[3]) == (22, 2)
    assert "left out: 2, from row 3" in notes(report)


@pytest.mark.parametrize("slip", ["about 4", "inf"])
def test_a_slip_among_numbers_counts_as_missing_and_is_named(slip):
    report = read(changed(0, 4.25, slip))
    assert each(report, "missing")[0] == 1
    assert "(row 3)" in notes(report)


def test_a_word_that_recurs_among_a_few_numbers_is_a_category():
    report = read(changed(1, *["0", "1", "2", "3+"] * 6))
    assert (each(report, "kind")[1], each(report, "distinct")[1]) == ("text", 4)


def test_none_and_minus_can_be_categories():
    assert "None" in read(changed(3, "None", "None"))["classes"]
    assert read(changed(3, *"+-" * 12))["classes"] == ["+", "-"]


def test_spellings_of_one_class_are_joined_and_named():
    report = read(changed(3, "Fig", "plum.", " pear "))
    assert (report["classes"], report["class_counts"]) == (["fig", "pear", "plum"], [8, 8, 8])
    assert "'Fig' is read as 'fig'" in notes(report)
    assert read(changed(3, *["pe\u0302che", "pêche", "fig"] * 8))["classes"] == ["fig", "pêche"]


def test_short_codes_that_differ_in_case_stay_apart():
    assert read(changed(3, *["AA", "Aa", "aa"] * 8))["classes"] == ["AA", "Aa", "aa"]


def test_a_number_that_could_be_two_is_named_and_can_be_settled():
    content = text_of([["mass", "fruit"], *([f"{row[1]:,}", row[3]] for row in FRUIT)], "\t")
    assert "could mean 1" in notes(read(content))
    assert each(read(content), "mean")[0] == pytest.approx(1425.5)
    assert each(read(content, decimal=","), "mean")[0] == pytest.approx(1.4255)


def test_a_decimal_comma_far_down_is_still_a_decimal():
    rows = [[1, "fig"], [3, "plum"]] * 400 + [["802,5", "fig"]]
    assert each(read(text_of(rows, ";")), "mean")[0] == pytest.approx(2402.5 / 801)


def test_names_are_kept_as_text_and_made_distinct():
    names = ["<img src=x onerror=alert(1)>", '"""', "=1+1", "=1+1"]
    assert each(read(text_of([names, *FRUIT])), "name") == [*names[:3], "=1+1 (4)"]


@given(
    st.lists(st.floats(-1e12, 1e12), min_size=8, max_size=20),
    st.sampled_from(",;\t"),
    st.booleans(),
)
def test_numbers_come_back_as_they_were_written(values, separator, commas):
    written = [f"{value:.4f}".replace(".", "," if commas else ".") for value in values]
    rows = [["size", "kind"], *([text, "ab"[i % 2]] for i, text in enumerate(written))]
    mean = math.fsum(round(value, 4) for value in values) / len(values)
    assert each(read(text_of(rows, separator)), "mean")[0] == pytest.approx(mean, abs=1e-3)


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), ("\t", "."), (" ", ".")])
@pytest.mark.parametrize(
    ("odd", "value"),
    [("1e-05", 1e-5), ("+.5", 0.5), ("007", 7), ("1 234.5", 1234.5), ("true", math.nan)],
)
@pytest.mark.parametrize("label", ["a.b", "pêche", 'a, "b"; c'])
def test_numbers_of_17_digits_come_back_bit_for_bit(separator, mark, odd, value, label):
    values = np.random.default_rng(0).normal(0, 100, (40, 3))
    rows = [[repr(x).replace(".", mark) for x in row] for row in values.tolist()]
    rows[30][1], values[30, 1] = odd.replace(".", mark), value
    rows = [[a, [label, "z"][i % 2], b, c] for i, (a, b, c) in enumerate(rows)]
    content = text_of([["a", "kind", "b", "c"], *rows], separator, lineterminator="\r\n")
    a, kind, b, c = columns_of(spec_of(content)).columns
    np.testing.assert_array_equal(np.c_[a.values, b.values, c.values], values)
    assert [kind.levels[int(code)] for code in kind.values] == [label, "z"] * 20


def test_a_short_and_a_long_row_of_long_numbers_do_not_make_up_for_each_other():
    rows = np.random.default_rng(0).random((40, 3)).tolist()
    rows[21].append(rows[20].pop())
    with pytest.raises(Refusal, match="Row 23"):
        read(text_of([["a", "b", "c"], *rows]))


CELLS = st.sampled_from(
    ["", "1", "2.5", "3,5", "-", "a", "b c", '"', "1e400", "1e300", "\n", "#", "é"]
)


@given(st.lists(st.lists(CELLS, max_size=5), max_size=9), st.sampled_from(",;\t |"), st.booleans())
def test_any_jumble_is_read_or_refused_but_never_crashes(rows, separator, quoted):
    raw = "\n".join(separator.join(row) for row in rows)
    try:
        report = read(text_of(rows, separator, quoting=csv.QUOTE_ALL) if quoted else raw)
        _, data = prepare_table(None, report["table"], 0.2, 0)
    except Refusal as refusal:
        message = refusal.message
        assert message.endswith(".")
    else:
        assert len(data.train) + len(data.test) == report["rows"]
        assert math.isfinite(data.train.largest)


def test_an_amount_in_brackets_or_before_a_minus_is_negative():
    report = read(changed(0, "(4.25)", "($4.75)", "5.25-"))
    assert each(report, "mean")[0] == pytest.approx((240 - 2 * 14.25) / 24)


def test_numbers_with_a_unit_are_not_taken_for_text_in_silence():
    report = read(changed(0, *(f"{row[0]} cm" for row in FRUIT)))
    assert "'length' is read as text, since its numbers are followed by 'cm'" in notes(report)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[
            (text, 751)
            for text in ("751,-", "751,--", "€ 751,–", "751,- €", "Fr. 751.–", "751 EUR")
        ],
        *[(text, 0) for text in (" $-   ", "$ -", "- €")],
        *[(text, -4.68) for text in ("-$4.68", "$-4.68", " $  (4.68)", "4,68- ", "−4,68 €")],
        *[(text, 48462) for text in ("48 462 руб.", "₴48 462", "48462원", "฿48462", "48 462 Ft")],
        ("1.751,-", 1751),
        ("-751,-", -751),
        ("CHF 1'200.50", 1200.5),
        ("1.5e-3", 0.0015),
        ("１２", 12),
    ],
)
def test_an_amount_has_the_value_that_its_writer_meant(text, value):
    rows = [["price", "fruit"], *[[text, "fig"], ["2,5", "plum"]] * 6]
    assert columns_of(spec_of(text_of(rows, ";"))).columns[0].values.tolist() == [value, 2.5] * 6


def test_points_between_semicolons_mark_thousands_unless_a_number_shows_otherwise():
    rows = [["km", "year"], *([f"{100 + i}.922", 2000 + i % 7] for i in range(9))]
    report = read(text_of(rows, ";"))
    assert each(report, "mean")[0] == 104_922
    assert "could mean 100922 or 100.922" in notes(report)
    assert each(read(text_of([*rows, ["0.922", 2001]], ";")), "mean")[0] == pytest.approx(94.522)


@pytest.mark.parametrize("other", [2.5, "2,5"])
def test_a_workbooks_true_number_is_never_taken_for_thousands(other):
    book = workbook_of(a=[["size", "fruit"], *[[1.234, "fig"], [other, "plum"]] * 6])
    assert columns_of(spec_of(book)).columns[0].values.tolist() == [1.234, 2.5] * 6


@pytest.mark.parametrize("spellings", [["Y", "y", "N", "n"], ["CA", "ca", "NY", "Ny"]])
def test_case_does_not_split_a_class(spellings):
    assert read(changed(3, *spellings * 6))["class_counts"] == [12, 12]


def test_na_is_a_class_among_codes_like_it_and_a_gap_elsewhere():
    assert read(changed(3, *["EU", "NA", "AS"] * 8))["classes"] == ["AS", "EU", "NA"]
    assert read(changed(3, *["EMEA", "NA", "APAC"] * 8))["classes"] == ["APAC", "EMEA", "NA"]
    assert read(changed(3, *["YES", "NA", "NO"] * 8))["classes"] == ["NO", "YES"]
    assert read(changed(3, *["EU", "NA", "AS"] * 8).replace("4.25", "NA"))["classes"] == [
        "AS",
        "EU",
    ]


def test_classes_that_are_equal_only_as_numbers_stay_apart():
    assert read(changed(3, *["1.1", "1.10", "2.1"] * 8))["classes"] == ["1.1", "1.10", "2.1"]
    assert read(changed(3, *["1", "1.0", "2"] * 8))["classes"] == ["1", "2"]
    assert each(read(changed(3, "1.10", *["1.1", "2.1"] * 12)), "kind")[3] == "number"


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), ("\t", "."), (" ", ".")])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_gaps_of_every_spelling_stay_in_their_cells(separator, mark, quoting):
    values = np.random.default_rng(1).normal(size=(40, 3))
    rows = [[repr(x).replace(".", mark) for x in row] for row in values.tolist()]
    for row, gap in enumerate(["NA", "?", "null", "-", "#N/A", "" if separator != " " else "."], 9):
        rows[row][row % 3], values[row, row % 3] = gap, math.nan
    rows = [[a, b, f"no. {i % 2}", c] for i, (a, b, c) in enumerate(rows)]
    content = text_of([["a", "b", "kind", "c"], *rows], separator, quoting=quoting)
    a, b, kind, c = columns_of(spec_of(content)).columns
    np.testing.assert_array_equal(np.c_[a.values, b.values, c.values], values)
    assert [kind.levels[int(code)] for code in kind.values] == ["no. 0", "no. 1"] * 20


def test_a_line_break_in_quotes_does_not_turn_one_long_row_into_two():
    rows = [[i, "ab"[i % 2]] for i in range(40)]
    rows[20] += ["one\ntwo", "c"]
    with pytest.raises(Refusal, match="Row 22"):
        read(text_of([["x", "kind"], *rows]))
