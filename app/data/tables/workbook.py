"""Tables saved as workbooks. Calamine parses a sheet, whose rows are then read as text is."""

import csv
import io
import re
import zipfile
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from nncore.messages import listed, say

from ...errors import Refusal
from ...jobs import Job, Turns, unsliced
from ...limits import LIMITS
from ...memory import reserve
from ...schema import quoted
from ...spec.table import Reading
from .body import BLOCK_BYTES, END
from .bounds import check_cells, size_in_words, too_big
from .cells import spell

WORKBOOKS = ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
FILLED_CELL = re.compile(rb"""( r=["'])([A-Z]{1,8})(\d{1,8})(?=["'][^<>]*(?<!/)>)""", re.I)
LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
FAULTS = CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError
Grid = tuple[list[int], list[int]]  # The rows and the columns that a packed workbook keeps.


@contextmanager
def refused_as(message: str) -> Iterator[None]:
    try:
        yield
    except BaseException as error:  # A panic in Rust is no Exception, and can't be imported.
        if isinstance(error, (*FAULTS, OverflowError)) or type(error).__name__ == "PanicException":
            raise Refusal("table_format", message) from None
        raise


def pieces(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """A part of the archive, cut between tags. Reading it all proves its declared size."""
    rest = b""
    with archive.open(name) as file:
        while piece := rest + file.read(BLOCK_BYTES):
            cut = piece.rfind(b">", -500) + 1 or len(piece)
            rest = piece[cut:]
            yield piece[:cut]


def column_number(letters: bytes) -> int:
    return sum(26**i * (letter - 64) for i, letter in enumerate(letters.upper()[::-1]))


def column_letters(index: int) -> bytes:
    return column_letters(index // 26 - 1) + bytes([65 + index % 26]) if index >= 0 else b""


def packed(archive: zipfile.ZipFile) -> Job[tuple[bytes, Grid] | None]:
    """Calamine takes the memory of the rectangle round a sheet's cells, however few they are.

    So a workbook that is mostly empty space is written again without its empty rows and columns.
    """
    rows, columns, count = set[int](), set[int](), 0
    corners = dict.fromkeys(archive.namelist(), (0, 0))
    for name in corners:
        for piece in pieces(archive, name):
            if cells := FILLED_CELL.findall(piece):
                _, letters, digits = map(set, zip(*cells, strict=True))
                down, across = set(map(int, digits)), set(map(column_number, letters))
                corners[name] = max(corners[name][0], *down), max(corners[name][1], *across)
                rows |= down
                columns, count = columns | across, count + len(cells)
            yield
    if sum(row * column for row, column in corners.values()) <= 4 * count + 100_000:
        return None
    grid, file = (sorted(rows), sorted(columns)), io.BytesIO()
    area = sum(bisect_left(grid[0], y) * bisect_left(grid[1], x) for y, x in corners.values())
    if area > 50 * count + 1_000_000:
        raise too_big(say("reading.scattered"))

    def moved(cell: re.Match[bytes]) -> bytes:
        row, column = map(bisect_left, grid, (int(cell[3]), column_number(cell[2])))
        return b"%b%b%d" % (cell[1], column_letters(column), row + 1)

    with zipfile.ZipFile(file, "w") as copy:
        for name in corners:
            with copy.open(name, "w") as part:
                for piece in pieces(archive, name):
                    part.write(FILLED_CELL.sub(moved, piece))
                    yield
    return file.getvalue(), grid


def open_sheets(content: bytes, asked: Reading) -> Job[tuple[list[str], dict[str, Job[bytes]]]]:
    """All sheets' names, and the text of the one named, or of the visible ones, largest first."""
    name, grid, size, sheets = asked.sheet, None, len(content), []
    with refused_as(say("reading.damaged")):
        if content.startswith(ZIP):
            archive = zipfile.ZipFile(io.BytesIO(content))
            if not any(part.lower().endswith("workbook.xml") for part in archive.namelist()):
                raise Refusal("table_format", say("reading.not_a_workbook"))
            if (size := sum(part.file_size for part in archive.filelist)) > LIMITS.workbook_bytes:
                raise too_big(say("reading.unpacked", limit=size_in_words(LIMITS.workbook_bytes)))
            reserve("workbook", 2 * size)
            content, grid = (yield from packed(archive)) or (content, None)
        book = yield from unsliced(partial(CalamineWorkbook.from_object, io.BytesIO(content)), size)
        if name is not None and name not in book.sheet_names:
            names = listed([quoted(name) for name in book.sheet_names], 20)
            raise Refusal("table_sheet", say("reading.no_sheet", sheet=quoted(name), sheets=names))
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        for each in [name] if name is not None else visible or book.sheet_names:
            load = partial(book.get_sheet_by_name, each, load_merged_cells=True)
            sheets.append((yield from unsliced(load, size)))
        sheets = [s for s in sheets if s.width > 1] or [max(sheets, key=lambda s: s.height)]
    sheets.sort(key=lambda sheet: -sheet.width * sheet.height)
    return book.sheet_names, {sheet.name: text_of(sheet, grid, asked) for sheet in sheets}


def shown(value: object) -> str:
    """A cell as the spreadsheet shows it. END marks a true 1.234, which looks like a thousand."""
    if type(value) is float:
        return text + END if LIKE_THOUSANDS.fullmatch(text := spell(value)) else text
    return str(value).upper() if type(value) is bool else str(value).strip().replace(END, "")


def text_of(sheet: CalamineSheet, grid: Grid | None, asked: Reading) -> Job[bytes]:
    """The sheet with tabs between its cells. Each row of a merged cell gets its value."""
    (_, left), (bottom, right) = sheet.start or (0, 0), sheet.end or (-1, 0)
    check_cells(1, right + 1)
    numbers, places = grid or (range(1, bottom + 2), range(1, right + 2))
    merges, carried = defaultdict[int, list[tuple[int, int]]](list), dict[int, Any]()
    for (top, place), (end, _) in sheet.merged_cell_ranges:
        if place + 1 in places[: right + 1]:
            merges[top + 1].append((places.index(place + 1), end + 1))
    text, turns, rows, done = io.StringIO(), Turns(), sheet.iter_rows(), 0
    writer, in_data = csv.writer(text, delimiter="\t"), False
    for number in numbers[: bottom + 1]:
        with refused_as(say("reading.bad_time", row=number, sheet=quoted(sheet.name))):
            row = [""] * left + next(rows)
        if row.count("") < len(row):
            carried |= {place: (row[place], end) for place, end in merges.get(number, ())}
            in_data = in_data or number > 10 or float in map(type, row)
            for place, (value, end) in carried.items():  # A heading is merged over 2 or 3 rows.
                row[place] = value if number <= end and (in_data or end > 3) else row[place]
            text.write("\n" * (number - done - 1))
            writer.writerow(map(shown, row))
            done = number
        yield from turns.offer()
    data = text.getvalue().encode()  # Beside decimal commas, 1.2340 leaves no doubt.
    return data.replace(b"\0", b"0" if asked.decimal == "," or re.search(rb",\d", data) else b"")
