"""Tables saved as workbooks, parsed by calamine."""

import io
import re
import zipfile
import zlib
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from ...errors import Refusal
from ...limits import LIMITS, MB
from ...schema import quoted
from ...spec.table import Mark, Reading
from .bounds import check_cells, size_in_words, too_big
from .cells import spell
from .head import HEAD_ROWS, Head, Rows
from .layout import Layout

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]+)(\d+)["'][^>]*(?<!/)>""")


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, OLD_EXCEL))


def check_archive(content: bytes) -> None:
    """Refuse what would fill the memory, since calamine can't be stopped once it has begun."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        if not any(part.filename.lower().endswith("workbook.xml") for part in parts):
            raise Refusal(
                "table_format",
                "This is an archive or a document, but not an xlsx workbook. "
                "Unpack it, or save the table as CSV or xlsx.",
            )
        if sum(part.file_size for part in parts) > LIMITS.workbook_bytes:
            raise too_big(
                "Unpacked, this workbook is larger than the limit of "
                f"{size_in_words(LIMITS.workbook_bytes)}. Save the sheet as CSV, and open that."
            )
        for part in parts:
            check_extent(archive, part)


def check_extent(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> None:
    """A sheet takes the memory of the rectangle round its cells, however few they are.

    Reading the part to its end also proves that it has the size that it declares.
    """
    rows = columns = 0
    with archive.open(part) as file:
        while piece := file.read(MB) + file.readline(200):
            cells = FILLED_CELL.findall(piece)
            for letters in {letters for letters, _ in cells}:
                columns = max(columns, column_number(letters[:8]))
            rows = max([rows, *(int(row[:12]) for row in {row for _, row in cells})])
            check_cells(rows, columns, "Delete any stray cells far from the table, or save a part.")


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number


def shown(value: Any) -> str:
    """A cell as the spreadsheet shows it."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    return spell(value) if isinstance(value, float) else str(value).strip()


def choose_sheet(book: CalamineWorkbook, name: str | None) -> CalamineSheet:
    """The named sheet, or else the visible one with the most cells."""
    if name is None:
        visible = [
            each for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible
        ]
        sheets = (
            book.get_sheet_by_name(each.name, load_merged_cells=False)
            for each in visible or book.sheets_metadata
        )
        return max(sheets, key=lambda sheet: (sheet.width > 1, sheet.width * sheet.height))
    if name not in book.sheet_names:
        names = ", ".join(map(quoted, book.sheet_names[:20]))
        raise Refusal("table_sheet", f"There is no sheet {quoted(name)}. Choose one of {names}.")
    return book.get_sheet_by_name(name, load_merged_cells=False)


class Workbook:
    def __init__(self, content: bytes, reading: Reading) -> None:
        try:
            if content.startswith(ZIP):
                check_archive(content)
            book = CalamineWorkbook.from_filelike(io.BytesIO(content))
            sheet = choose_sheet(book, reading.sheet)
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
            raise Refusal(
                "table_format",
                "This workbook is damaged, or locked with a password. "
                "Open it in a spreadsheet, and save it again as xlsx or CSV.",
            ) from None
        self.rows = sheet.to_python(skip_empty_area=False, empty_as_none=True)
        self.head = [list(map(shown, row)) for row in self.rows[:HEAD_ROWS]]
        self.reading = Reading(sheet=sheet.name)
        self.sheets = book.sheet_names
        self.notes = []
        if len(self.sheets) > 1:
            self.notes.append(f"Of {len(self.sheets)} sheets, {quoted(sheet.name)} is read.")

    def rows_at(self, numbers: list[int]) -> Rows:
        return [list(map(shown, self.rows[number - 1])) for number in numbers]

    def body(self, head: Head, layout: Layout, decimal: Mark) -> pd.DataFrame:
        """The rows from `layout.first` on. A column holds numbers, or else the cells' text."""
        frame = pd.DataFrame(self.rows[layout.first :], dtype=object)
        frame.index += layout.first + 1
        return pd.DataFrame({index: typed(column, decimal) for index, column in frame.items()})


def typed(column: pd.Series, decimal: Mark) -> pd.Series:
    kind = pd.api.types.infer_dtype(column, skipna=True)
    if kind in ("floating", "integer", "mixed-integer-float", "empty"):
        return column.astype(float)

    def text(value: Any) -> str | None:
        # Among numbers typed as text, a true 1.234 must not pass for a thousand.
        written = shown(value).replace(".", decimal) if type(value) is float else shown(value)
        return written or None

    return column.map(text).astype(object)
