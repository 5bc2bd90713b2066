"""One table, saved in each of the ways that people and programs save it."""

import csv
import datetime
import io

import numpy as np
import openpyxl
import pytest

from backprop_lab.data.tables.source import CACHE
from backprop_lab.errors import Refusal
from tests.tables.files import FRUIT, HEADER, MEANS, each, notes, read, text_of, workbook_of

TABLE = [HEADER, *FRUIT]
PLAIN = text_of(TABLE)
BODY = text_of(FRUIT)


def respelled(length=str, mass=str):
    return [HEADER, *([length(a), mass(b), *rest] for a, b, *rest in FRUIT)]


def comma(value):
    return str(value).replace(".", ",")


def lined_up(rows, form="{:>8}  {:>6}  {:<7} {}"):
    return "".join(form.format(*row) + "\n" for row in rows)


def with_row(row, at):
    return [*TABLE[:at], row, *TABLE[at:]]


FORMS = {
    "plain": PLAIN,
    "semicolons": text_of(TABLE, ";"),
    "tabs": text_of(TABLE, "\t"),
    "bars": text_of(TABLE, "|"),
    "single spaces": text_of(TABLE, " "),
    "aligned spaces": lined_up(TABLE),
    "aligned spaces, then a tab": lined_up(TABLE, '{:<8}{:>6}  {}\t"{}"'),
    "tabs doubled to line up": text_of(TABLE, "\t").replace("\tred", "\t\tred"),
    "a space after each comma": PLAIN.replace(",", ", "),
    "a space before each comma": PLAIN.replace(",", " ,"),
    "every cell quoted": text_of(TABLE, quoting=csv.QUOTE_ALL),
    "each line quoted as one cell": text_of(
        [line] for line in text_of(TABLE, ";", quoting=csv.QUOTE_NONNUMERIC).splitlines()
    ),
    "remarks below": PLAIN + "%\n%\n",
    "decimal commas": text_of(respelled(comma), ";"),
    "decimal commas in quotes": text_of(respelled(comma)),
    "decimal commas and tabs": text_of(respelled(comma), "\t"),
    "decimal commas and spaces": text_of(respelled(comma), " "),
    "thousands with commas": text_of(respelled(mass="{:,}".format)),
    "thousands with points": text_of(respelled(comma, lambda n: f"{n:,}".replace(",", ".")), ";"),
    "thousands with spaces": text_of(
        respelled(comma, lambda n: f"{n:,}".replace(",", "\u202f")), ";"
    ),
    "money and percentages": text_of(respelled("{}%".format, "${:,.2f}".format)),
    "exponents": text_of(respelled("{:E}".format, "{:e}".format)),
    "Windows line ends": PLAIN.replace("\n", "\r\n"),
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "doubled line ends": PLAIN.replace("\n", "\r\r\n"),
    "no last line end": PLAIN.rstrip(),
    "a DOS end mark": PLAIN + "\x1a",
    "a byte-order mark": PLAIN.encode("utf-8-sig"),
    "Excel's Unicode text": text_of(TABLE, "\t", lineterminator="\r\n").encode("utf-16"),
    "a title": "Fruit, as weighed in May\n\n" + PLAIN,
    "a title from a spreadsheet": "Fruit,,,\n,,,\n" + PLAIN,
    "a title above aligned spaces": "Fruit from the market in May\n" + lined_up(TABLE),
    "export details": "Exported,2024-05-01\nRows,24\nBy,the scales\n\n" + PLAIN,
    "many remarks": "# one, two and three\n" * 80 + PLAIN,
    "a header as a remark": "# " + text_of(TABLE, " "),
    "Excel's separator line": "sep=;\n" + text_of(TABLE, ";"),
    "group names above": "size,,looks,\n" + PLAIN,
    "names in single quotes": text_of([[f"'{name}'" for name in HEADER], *FRUIT]),
    "units below": text_of(with_row(["cm", "g", "", ""], 1)),
    "empty rows": text_of(with_row([], 5)) + "\n  \n",
    "rows of separators": text_of(with_row([""] * 4, 5)) + ",,,\n" * 9,
    "trailing separators": PLAIN.replace("\n", ",\n"),
    "trailing separators under the header": text_of([HEADER]) + BODY.replace("\n", ",\n"),
    "trailing separators on one row": PLAIN.replace("pear\n", "pear,,\n", 1),
    "an empty first column": text_of([["", *row] for row in TABLE]),
    "a row of totals": PLAIN + "Total,34212,,\n",
    "a source below": PLAIN + "\nSource: the market\n",
    "two files joined": text_of(with_row(HEADER, 13)),
    "a code fence": f"```csv\n{PLAIN}```\n",
    "Markdown": "".join(f"| {' | '.join(map(str, row))} |\n" for row in with_row(["---"] * 4, 1)),
    "a workbook": workbook_of(fruit=TABLE),
    "a workbook with a title": workbook_of(a=[["Fruit"], [], *([None, *row] for row in TABLE)]),
    "a workbook with notes first": workbook_of(notes=[["From the market"]], fruit=TABLE),
    "a workbook of numbers as text": workbook_of(fruit=respelled(comma)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_table_reads_the_same(form):
    report = read(FORMS[form])
    assert each(report, "name") == HEADER
    assert each(report, "role") == ["feature", "feature", "feature", "target"]
    assert each(report, "mean") == pytest.approx(MEANS)
    assert each(report, "missing") == [0, 0, 0, 0]
    assert (report["rows"], report["classes"]) == (24, ["fig", "pear", "plum"])


@pytest.mark.parametrize("form", FORMS)
def test_the_filled_in_choices_give_the_reading_that_was_guessed(form):
    guessed = read(FORMS[form])
    CACHE.clear()
    assert read(FORMS[form], **guessed["table"].reading.model_dump()) == guessed


@pytest.mark.parametrize("above", ["", "From the market\n\n", "Fruit,,,\n", "# by size, in May\n"])
def test_a_table_with_no_header_keeps_its_first_row(above):
    report = read(above + BODY)
    assert each(report, "name") == ["Column 1", "Column 2", "Column 3", "Column 4"]
    assert each(report, "mean") == pytest.approx(MEANS)


def test_a_slip_in_the_first_row_does_not_make_it_the_header():
    rows = [["length", "fruit"], ["about 4", "fig"], *([row[0], row[3]] for row in FRUIT)]
    report = read(text_of(rows))
    assert (each(report, "name"), report["rows"]) == (["length", "fruit"], 25)


def test_words_alone_show_whether_there_is_a_header():
    rows = [row[2:] for row in FRUIT]
    assert read(text_of(rows))["rows"] == 24
    assert each(read(text_of([HEADER[2:], *rows])), "name") == ["colour", "fruit"]


@pytest.mark.parametrize("names", [["0", "1", "2"], ["2019", "2020", "2021"]])
def test_columns_may_be_named_by_counting(names):
    report = read(text_of([names, *([a, b, a * b] for a, b, *_ in FRUIT)]))
    assert (each(report, "name"), report["rows"]) == (names, 24)


@pytest.mark.parametrize("years", [["2020", "2021"], ["2021", "2015"], ["2020"]])
def test_years_among_words_are_a_header(years):
    names = ["country", *years, "group"]
    rows = [[f"c{i}", *[row[0]] * len(years), row[3]] for i, row in enumerate(FRUIT)]
    report = read(text_of([names, *rows]))
    assert (each(report, "name"), report["rows"]) == (names, 24)


def test_years_above_more_years_are_data():
    assert read(text_of([f"c{i}", 1950 + i, 1990 + i] for i in range(24)))["rows"] == 24


def test_row_names_under_no_heading_do_not_shift_the_columns():
    rows = [HEADER, *([i + 1, *row] for i, row in enumerate(FRUIT))]
    report = read(text_of(rows, " ", quoting=csv.QUOTE_NONNUMERIC))
    assert each(report, "name")[1:] == HEADER
    assert each(report, "role")[0] == "ignored"


def test_aligned_cells_may_be_blank_or_hold_a_space():
    rows = [["full length", *HEADER[1:]], *([*row[:2], "dark red", row[3]] for row in FRUIT)]
    rows[3][1], rows[20][2] = "", "tan"
    report = read(lined_up(rows, "{:>11}  {:>6}  {:<9} {}"))
    assert each(report, "name") == ["full length", *HEADER[1:]]
    assert each(report, "missing") == [0, 1, 0, 0]
    assert each(report, "mean")[0] == 10


def test_the_user_can_overrule_the_header():
    assert read(PLAIN, header_row=0)["rows"] == 25
    assert each(read(BODY, header_row=1), "name") == ["4.25", "1000", "red", "fig"]


def test_a_sheet_can_be_chosen_by_name():
    book = workbook_of(all=TABLE, some=TABLE[:19])
    assert (read(book)["rows"], read(book, sheet="some")["rows"]) == (24, 18)
    assert "'all' is read" in notes(read(book))


def test_a_largest_sheet_that_cannot_be_read_gives_way_to_the_next():
    report = read(workbook_of(fruit=TABLE, report=[*[[]] * 320, *TABLE, *FRUIT]))
    assert (report["rows"], report["sheets"]) == (24, ["fruit", "report"])
    assert "A larger sheet can't be read" in notes(report)


@pytest.mark.parametrize(("value", "form"), [(1e15, "[h]:mm:ss"), (-1e20, "yyyy-mm-dd")])
def test_an_impossible_time_is_refused_by_its_row(value, form):
    book, file = openpyxl.load_workbook(io.BytesIO(workbook_of(a=TABLE))), io.BytesIO()
    book.active.cell(5, 2, value).number_format = form
    book.save(file)
    with pytest.raises(Refusal, match="Row 5 of the sheet 'a' holds a date or a duration"):
        read(file.getvalue())


def test_a_workbooks_dates_truths_and_errors_are_understood():
    rows = [[datetime.date(2024, 5, 1 + i), row[0], i % 2 == 0] for i, row in enumerate(FRUIT)]
    rows[0][1] = "#DIV/0!"
    report = read(workbook_of(a=[["picked", "length", "ripe"], *rows]))
    assert each(report, "role") == ["ignored", "feature", "target"]
    assert (each(report, "missing"), report["classes"]) == ([0, 1, 0], ["FALSE", "TRUE"])


@pytest.mark.parametrize(
    ("encoding", "header", "classes"),
    [
        ("cp1252", "Länge;Größe;Färbung;Früchte", ["Apfel", "süße Birne", "Äpfelchen"]),
        ("cp1252", "size;fee £;heat °C;town", ["Leeds", "Wells", "York"]),
        ("cp1252", "Fläche;Miete €;Farbe;Stadt", ["Düsseldorf", "Köln", "München"]),
        ("gbk", "长度;重量;颜色;水果种类", ["梨子", "苹果", "西瓜"]),
        ("cp1251", "длина;масса;цвет;фрукт", ["груша", "слива", "яблоко"]),
        ("cp932", "長さ;重さ;色;くだもの", ["なし", "みかん", "りんご"]),
    ],
)
def test_older_encodings_are_decoded(encoding, header, classes):
    rows = [[*row[:3], classes[i % 3]] for i, row in enumerate(FRUIT)]
    report = read(f"{header}\n{text_of(rows, ';')}".encode(encoding))
    assert (each(report, "name"), report["classes"]) == (header.split(";"), classes)
    assert "choose another encoding" in notes(report)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_first_accent_after_a_megabyte_is_decoded(encoding):
    text = PLAIN + BODY * 2500 + "5.5,1200,red,pêche\n"
    assert text.index("ê") > 1 << 20
    assert "pêche" in read(text.encode(encoding))["classes"]


def test_the_user_can_overrule_the_encoding():
    content = PLAIN.replace("fig", "fígo").encode("cp850")
    assert "fígo" in read(content, encoding="cp850")["classes"]


def late(line):
    return PLAIN + BODY * 20 + line + "\n" + BODY


@pytest.mark.parametrize(
    ("content", "reading", "cause"),
    [
        (b"", {}, "empty"),
        (",,,\n,,,\n", {}, "nothing in the first rows"),
        (text_of([HEADER]), {}, "no rows under it"),
        (PLAIN.replace("5.25", "5,25", 1), {}, "Row 4 has more than the table's 4 cells"),
        (PLAIN.replace("\n", ",\n").replace("5.25", "5,25", 1), {}, "Row 4 has more than"),
        (PLAIN.replace(".", ","), {}, "Row 1 has 4 names, but the rows under it have 5"),
        (late("5,5,1200,red,fig"), {}, "Row 506 has more than the table's 4 cells"),
        (late('5.5,1200,"red,fig'), {}, "opens in row 506"),
        (PLAIN.replace("red", '"red', 2), {}, "opens in row 2"),
        (text_of(with_row([1, "red", "fig"], 9), " "), {}, "Row 10 has fewer"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, {}, "neither text nor a workbook"),
        ('[{"length": 4, "fruit": "fig"}]', {}, "not a table"),
        (workbook_of(a=TABLE)[:-200], {}, "damaged"),
        (workbook_of(a=TABLE), {"sheet": "b"}, "no sheet 'b'"),
        (PLAIN.replace("fig", "fíg").encode("cp1252"), {"encoding": "utf-8"}, "Row 2 isn't valid"),
        (PLAIN, {"encoding": "base64"}, "no encoding called 'base64'"),
        (PLAIN, {"header_row": 99}, "Row 99 can't be the header"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, reading, cause):
    with pytest.raises(Refusal, match=cause):
        read(content, **reading)


def test_a_short_row_is_padded_and_named():
    report = read(late("5.5,red,fig"))
    assert "Too few cells in row 506" in notes(report)


@pytest.mark.parametrize("at", [2**14 + 50, 2**14 + 51, 2**14 + 52, 2**17])
def test_a_long_row_is_found_where_a_new_block_begins(at):
    with pytest.raises(Refusal, match=f"Row {at + 1:,} has more"):
        read("1,2,3,4\n" * at + "1,2,3,4,5\n" + "1,2,3,4\n" * 9)


def test_a_word_far_down_among_numbers_is_a_slip():
    report = read(PLAIN + BODY * 6000 + "lost,1200,red,fig\n")
    assert (each(report, "missing")[0], each(report, "mean")[0]) == (1, 10)


def test_a_first_row_with_a_word_among_its_numbers_is_not_taken_for_the_header():
    rows = [[i % 9, ["3+", "0", "1", "2"][i % 4]] for i in range(40)]
    report = read(text_of([["age", "children"], *rows]))
    assert (each(report, "name"), report["rows"]) == (["age", "children"], 40)


@pytest.mark.parametrize("form", ["%.18e", "%10.3f", "%g"])
def test_the_header_that_numpy_writes_names_the_columns(form):
    values, file = np.random.default_rng(0).uniform(1, 9, (30, 3)), io.StringIO()
    np.savetxt(file, values, form, header="area rooms price")
    report = read(file.getvalue())
    assert each(report, "name") == ["area", "rooms", "price"]
    assert each(report, "mean") == pytest.approx(values.mean(axis=0), abs=1e-3)
