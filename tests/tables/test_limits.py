"""Each limit on a table, and the cache's bound."""

import io
import zipfile

import openpyxl
import pytest

from backprop_lab.data.cache import Cache
from backprop_lab.data.tables import bounds, workbook
from backprop_lab.data.tables.source import CACHE
from backprop_lab.errors import Refusal
from backprop_lab.limits import MB, Limits
from tests.tables.files import FRUIT, HEADER, read, text_of, workbook_of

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


def test_a_stray_cell_in_the_far_corner_is_refused_before_it_fills_the_memory():
    book, file = openpyxl.load_workbook(io.BytesIO(BOOK)), io.BytesIO()
    book.active["ALL1000000"] = 1
    book.save(file)
    with pytest.raises(Refusal, match="stray cells"):
        read(file.getvalue())


def test_the_cache_drops_what_was_used_longest_ago():
    cache = Cache(35 * MB)
    for key in "abc":
        cache.put(key, key, 10 * MB)
    cache.get("a")
    cache.put("d", "d", 10 * MB)
    assert [cache.get(key) for key in "abcd"] == ["a", None, "c", "d"]
    assert cache.used <= 35 * MB
