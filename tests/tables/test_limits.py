"""Each limit on a table, and the cache's bound."""

import io
import zipfile

import openpyxl
import pytest

from backprop_lab import jobs
from backprop_lab.data.cache import Cache
from backprop_lab.data.tables import bounds, workbook
from backprop_lab.data.tables.reader import read_table
from backprop_lab.data.tables.source import CACHE
from backprop_lab.errors import Refusal
from backprop_lab.limits import MB, Limits
from backprop_lab.spec.table import Reading
from tests.tables.files import FRUIT, HEADER, each, notes, read, text_of, workbook_of

TEXT, BOOK = text_of([HEADER, *FRUIT]), workbook_of(fruit=[HEADER, *FRUIT])


@pytest.fixture
def lower(monkeypatch):
    def to(**limits):
        CACHE.clear()
        for module in (bounds, workbook):
            monkeypatch.setattr(module, "LIMITS", Limits(**limits))

    return to


@pytest.mark.parametrize("content", [TEXT, BOOK], ids=["text", "workbook"])
@pytest.mark.parametrize(("limit", "size"), [("table_rows", 24), ("table_columns", 4)])
def test_a_table_at_a_limit_is_read_and_one_past_it_is_refused(lower, content, limit, size):
    lower(**{limit: size})
    assert read(content)["rows"] == 24
    lower(**{limit: size - 1})
    with pytest.raises(Refusal, match=f"limit is {size - 1}"):
        read(content)


def test_a_file_past_the_limit_is_refused(lower):
    lower(table_bytes=100)
    with pytest.raises(Refusal, match="limit of 100 bytes"):
        read(TEXT)


def test_cells_are_counted_after_categories_are_expanded(lower):
    lower(table_cells=24 * 7)  # two numbers, two colours and three classes
    assert read(TEXT)["problem"] is None
    lower(table_cells=24 * 7 - 1)
    assert "make 168 cells" in read(TEXT)["problem"]["message"]


def test_a_workbook_that_unpacks_past_the_limit_is_refused(lower):
    file = io.BytesIO(BOOK)
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 2 * MB)
    lower(workbook_bytes=MB)
    with pytest.raises(Refusal, match=r"Unpacked.*limit of 1 MB"):
        read(file.getvalue())


def with_cells(*places):
    book, file = openpyxl.load_workbook(io.BytesIO(BOOK)), io.BytesIO()
    for row, column in places:
        book.active.cell(row, column, 1)
    book.save(file)
    return file.getvalue()


def test_a_stray_cell_in_the_far_corner_is_left_out_and_takes_no_room():
    # The rectangle round these cells would take 500 GB.
    report = read(with_cells((1_000_000, 16_000)))
    assert (report["rows"], each(report, "name")) == (24, HEADER)
    assert "row 1,000,000" in notes(report)


def test_cells_that_are_scattered_all_over_are_refused_before_they_fill_the_memory():
    with pytest.raises(Refusal, match="stray cells"):
        read(with_cells(*((100 * i, 5 * i) for i in range(1, 2000))))


@pytest.mark.parametrize("line", ["$123.45,x\n", '"1;2"\n', "  1.5    a b\n  2.5      c\n"])
def test_reading_gives_others_a_turn_after_every_block(monkeypatch, line):
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)
    few, many = (
        len(list(read_table(line.encode() * (size // len(line)), Reading())))
        for size in (1000, MB // 2)
    )
    assert many >= few + 3


def test_the_cache_drops_what_was_used_longest_ago():
    cache = Cache(35 * MB)
    for key in "abc":
        cache.put(key, key, 10 * MB)
    cache.get("a")
    cache.put("d", "d", 10 * MB)
    assert [cache.get(key) for key in "abcd"] == ["a", None, "c", "d"]
    assert cache.used <= 35 * MB
