"""Which rows are examples, and how any of them is shown as it is written."""

import io

import openpyxl
import pytest

from backprop_lab.data.tables.source import columns_of
from tests.tables.files import FRUIT, HEADER, notes, read, spec_of, text_of, workbook_of

NAMES = ["shop", "area", "sales"]
GROUPS = {
    shop: [[shop, 20 + (i * 7 + k) % 13, 300 + (i * 37 + 11 * k) % 200] for i in range(8)]
    for k, shop in enumerate(["North", "South", "East"])
}
SHOPS = [row for rows in GROUPS.values() for row in rows]


def total(label, rows=SHOPS):
    return [label, sum(row[1] for row in rows), sum(row[2] for row in rows)]


def grouped(arrange):
    return [row for shop, rows in GROUPS.items() for row in arrange(shop, rows)]


WITH_TOTALS = {
    "at the foot": [*SHOPS, total("Total")],
    "at the top": [total("Grand Total"), *SHOPS],
    "in German, rounded": [*SHOPS, ["Gesamtergebnis", 600, 10000]],
    "in a language that isn't known": [*SHOPS, total("Yhteensä")],
    "with no label": [*SHOPS, total("")],
    "of one column": [*SHOPS, ["", "", total("")[2]]],
    "with other figures": [*SHOPS, total("Total"), ["Min", 20, 300], ["Max", 32, 499]],
    "only other figures": [*SHOPS, ["Average", 26, 400], ["Min", 20, 300], ["Max", 32, 499]],
    "figures named in two words": [*SHOPS, ["Overall mean", 26, 400], ["Std. dev.", 4, 58]],
    "above a source": [*SHOPS, total("Total:"), [], ["Source: the tills"]],
    "under groups": grouped(lambda _, rows: [*rows, total("Subtotal", rows)]),
    "over groups": grouped(lambda shop, rows: [total(f"Total {shop}", rows), *rows]),
    "under groups, unlabelled": grouped(lambda _, rows: [*rows, total("", rows)]),
    "under groups, with means": grouped(
        lambda _, rows: [*rows, total("Sum", rows), ["Mean", 26, 400]]
    ),
    "under groups and all": [
        *grouped(lambda shop, rows: [*rows, total(f"{shop} Total", rows)]),
        total("Grand Total"),
    ],
}


@pytest.mark.parametrize("save", [text_of, lambda rows: workbook_of(a=rows)], ids=["csv", "xlsx"])
@pytest.mark.parametrize("where", WITH_TOTALS)
def test_totals_are_left_out_with_a_note(where, save):
    table = columns_of(spec_of(save([NAMES, *WITH_TOTALS[where]])))
    assert table.cells_of(table.row_numbers) == [list(map(str, row)) for row in SHOPS]
    assert table.columns[0].levels == ["East", "North", "South"]
    assert "left out" in " ".join(table.notes).lower()


@pytest.mark.parametrize(
    "labels",
    [
        ["Shell", "BP", "Total"] * 8,
        ["Good", "Poor", "Average"] * 8,
        ["a", "b", ""] * 8,
        [f"Film {i}" for i in range(23)] + ["Total Recall"],
        [f"Guest {i}" for i in range(23)] + ["Max"],
        [f"Plan {i}" for i in range(23)] + ["Standard"],
        [f"Film {i}" for i in range(23)] + ["Mean Girls"],
    ],
    ids=lambda labels: labels[-1],
)
def test_a_row_that_only_sounds_like_a_total_stays(labels):
    rows = [[label, *row[1:]] for label, row in zip(labels, SHOPS, strict=True)]
    assert read(text_of([NAMES, *rows]))["rows"] == 24


def test_a_total_does_not_turn_a_column_of_numbers_into_text():
    rows = grouped(
        lambda _, rows: [*([i % 2, *r[1:]] for i, r in enumerate(rows)), total("Sum", rows)]
    )
    assert columns_of(spec_of(text_of([NAMES, *rows]))).columns[0].values.tolist() == [0, 1] * 12


def test_a_header_of_years_that_comes_again_is_left_out():
    part = [["shop", "2020", "2021"], *SHOPS]
    report = read(text_of(part + part))
    assert report["rows"] == 48
    assert "Row 26 repeats the header" in notes(report)


def test_each_row_of_a_merged_cell_has_its_value():
    rows = grouped(lambda shop, rows: [rows[0], *([None, *row[1:]] for row in rows[1:])])
    book = openpyxl.load_workbook(io.BytesIO(workbook_of(a=[["Sales in May"], NAMES, *rows])))
    for cells in ("A1:C1", "A3:A10", "A11:A18", "A19:A26"):
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    table = columns_of(spec_of(file.getvalue()))
    assert table.cells_of(table.row_numbers) == [list(map(str, row)) for row in SHOPS]


def test_any_row_is_given_as_it_is_written():
    rows = [
        [f"{i}.50", f"${i}", "two\nlines" if i % 5000 == 7 else "one", "fig"] for i in range(20_000)
    ]
    table = columns_of(spec_of(text_of([["Title"], HEADER, *rows[:9000], [], *rows[9000:]])))
    wanted = [19_999, 0, 7, 8, 9000, 15_007, 15_008]
    assert table.row_numbers[wanted].tolist() == [20_003, 3, 10, 11, 9004, 15_011, 15_012]
    assert table.cells_of(table.row_numbers[wanted]) == [rows[i] for i in wanted]
    assert table.columns[1].values.tolist() == list(range(20_000))


@pytest.mark.parametrize(("separator", "gap"), [(",", ""), (";", ""), (",", "NA"), ("\t", "?")])
def test_texts_are_untouched_by_the_way_that_numbers_are_written(separator, gap):
    texts = ["a,,b", "c;;d.", "BANANA?", "1.5,2 e"]
    mark = "," if separator == ";" else "."
    rows = [[str(row[0]).replace(".", mark), texts[i % 4], row[1]] for i, row in enumerate(FRUIT)]
    rows[1][0] = rows[2][2] = gap
    table = columns_of(spec_of(text_of([HEADER[:3], *rows], separator)))
    assert table.columns[1].levels == sorted(texts)
    assert [column.missing for column in table.columns] == [1, 0, 1]
