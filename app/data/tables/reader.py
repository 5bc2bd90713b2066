"""From a file's bytes to typed columns."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import repeat

import numpy as np
import pandas as pd

from ...errors import Refusal
from ...schema import quoted
from ...spec.table import Mark, Reading, Role
from .bounds import check_bytes, check_cells, check_rows
from .cells import evident_mark, is_word, number, tidy
from .columns import Column, Indices, make_column
from .head import REMARK, Head, Rows, cell, spread
from .layout import Layout, find_layout
from .text import TextFile
from .workbook import Workbook, is_workbook

SHOWN_ROWS = 12
SUMMARY = re.compile(
    r"(grand |sub)?(totals?|sum|summe|gesamt|mean|average|合计|总计|合計|итого|всего):?",
    re.IGNORECASE,
)
WITH_UNIT = re.compile(r"[-+]?[\d.,]+ ?([^\W\d_][^\s\d]{0,7}\d?|°[CF])")


@dataclass
class Table:
    reading: Reading  # with every choice filled in
    columns: list[Column]
    row_numbers: Indices  # where each row is in the file, counted from 1
    shown: Rows  # the first data rows as they are written
    top: Rows  # the file's first rows, among which the header is chosen
    sheets: list[str]
    notes: list[str]
    file: TextFile | Workbook
    places: list[int]  # where each column is in the file, counted from 0

    def cells_of(self, rows: Iterable[int]) -> Rows:
        """Each column's cell as it is written, for some of `row_numbers` (not positions)."""
        found = self.file.rows_at([int(row) for row in rows])
        return [[cell(row, place).strip()[:60] for place in self.places] for row in found]

    @property
    def nbytes(self) -> int:
        texts = sum(len(level) + 60 for column in self.columns for level in column.levels)
        return 8 * len(self.row_numbers) * (len(self.columns) + 1) + texts

    def expanded_cells(self, roles: list[Role] | None) -> int:
        """About how many numbers the arrays will hold."""
        pairs = zip(self.columns, roles or repeat("feature"), strict=False)
        width = sum(max(1, len(column.levels)) for column, role in pairs if role != "ignored")
        return len(self.row_numbers) * width


def read_table(content: bytes, reading: Reading) -> Table:
    check_bytes(len(content))
    if not content or content.isspace():
        raise no_rows("The file is empty")
    file = Workbook(content, reading) if is_workbook(content) else TextFile(content, reading)
    if not any(map(any, file.head)):
        raise no_rows("There is nothing in the first rows")
    check_cells(1, max(map(len, file.head)))
    head = Head(file.head, spaced=file.reading.separator == "spaces")
    layout = find_layout(head, reading.header_row)
    if not any(map(any, file.head[layout.first :])):
        raise no_rows("The table has a header, but no rows under it")
    decimal, doubts = choose_decimal(head, reading.decimal, file.reading)
    frame, dropped = data_rows(file.body(head, layout, decimal), layout, file.head)
    check_rows(len(frame))
    check_cells(*frame.shape)
    places = [i for i in frame.columns if cell(layout.names, i) or frame[i].notna().any()]
    if len(frame) == 0:
        raise no_rows("The table has a header, but no rows under it")
    columns = []
    for place, name in zip(places, column_names(layout, places), strict=True):
        columns.append(make_column(name, frame[place], decimal))
        columns[-1].named = bool(cell(layout.names, place))
    first_rows = [file.head[row - 1] for row in frame.index[:SHOWN_ROWS] if row <= len(file.head)]
    return Table(
        file.reading.model_copy(update={"decimal": decimal, "header_row": layout.header_row}),
        columns,
        frame.index.to_numpy(),
        [[cell(row, place)[:60] for place in places] for row in first_rows],
        [[text[:30] for text in row if text][:6] for row in file.head[: layout.first + 5]],
        file.sheets,
        file.notes + layout.notes + doubts + unit_notes(head, layout) + dropped,
        file,
        places,
    )


def no_rows(cause: str) -> Refusal:
    return Refusal("table_empty", f"{cause}. Choose a file with one row for each example.")


def choose_decimal(head: Head, chosen: Mark | None, file: Reading) -> tuple[Mark, list[str]]:
    """The mark that settles a number such as 1,234, and a note if the file itself doesn't."""
    texts = [text for row in head.sample for text in row[:100]]
    evident = evident_mark(spread(texts, 100))
    if evident is None:
        texts = [text for row in head.rows for text in row[:100]]
        evident = evident_mark(texts)
    # Between commas, a decimal comma needs quotes, so few programs write one.
    commas = any("," in text and not is_word(text) for text in texts)
    mark = chosen or evident or ("," if commas and file.separator == "semicolon" else ".")
    if evident is None and (commas or file.separator == "semicolon"):
        for text in texts:
            as_point, as_comma = number(text, "."), number(text, ",")
            if as_point is not None and as_comma is not None and as_point != as_comma:
                taken, other = (as_point, as_comma) if mark == "." else (as_comma, as_point)
                return mark, [
                    f"{quoted(text)} could mean {taken:.12g} or {other:.12g}. It is read as "
                    f"{taken:.12g}: change the decimal mark if that is wrong."
                ]
    return mark, []


def unit_notes(head: Head, layout: Layout) -> list[str]:
    """Amounts such as "12 kg" are read as text, which their owner would not expect."""
    notes = []
    for place, seen in head.words.items():
        units = Counter(match[1] for text in seen if (match := WITH_UNIT.fullmatch(text)))
        for unit, count in units.most_common(1):
            if count > max(4, len(seen) / 2):
                name = cell(layout.names, place) or f"Column {place + 1}"
                notes.append(
                    f"{quoted(name)} is read as text, since its numbers are followed by "
                    f"{quoted(unit)}. To use them as amounts, move the unit to the header."
                )
    return notes[:20]


def data_rows(frame: pd.DataFrame, layout: Layout, head: Rows) -> tuple[pd.DataFrame, list[str]]:
    """Leave out empty rows, repeats of the header, and the totals and remarks at the foot."""
    notes = []
    keep = ~empty_rows(frame)
    if layout.header_row and (repeats := header_repeats(frame, head[layout.header_row - 1])).any():
        notes.append(f"Row {frame.index[repeats][0]:,} repeats the header, and is left out.")
        keep &= ~repeats
    for index in keep.nonzero()[0][:0:-1][:20]:
        row = frame.iloc[index].dropna()
        if not is_footer(row, frame):
            break
        keep[index] = False
        notes.append(f"Left out below the data: row {row.name:,} ({quoted(str(row.iloc[0]))}).")
    return (frame if keep.all() else frame[keep]), notes


def empty_rows(frame: pd.DataFrame) -> np.ndarray:
    """Columns of numbers go first, as they leave few rows whose text needs a look."""
    empty = np.ones(len(frame), dtype=bool)
    for _, cells in sorted(frame.items(), key=lambda item: item[1].dtype.kind == "O"):
        if cells.dtype.kind == "O":
            left = cells[empty]
            spaces = [text for text in left.dropna().unique() if not str(text).strip()]
            empty[empty] = (left.isna() | left.isin(spaces)).to_numpy()
        else:
            empty &= cells.isna().to_numpy()
        if not empty.any():
            break
    return empty


def header_repeats(frame: pd.DataFrame, header: list[str]) -> np.ndarray:
    """Files that were joined end to end keep each part's header."""
    named = [place for place in frame.columns if cell(header, place)]
    if not named or any(frame[place].dtype.kind != "O" for place in named):
        return np.zeros(len(frame), dtype=bool)
    same = np.ones(len(frame), dtype=bool)
    for place in named:
        same &= (frame[place] == header[place]).to_numpy(dtype=bool)
    return same


def is_footer(row: pd.Series, frame: pd.DataFrame) -> bool:
    """A row of totals, a remark, or a lone text that is nowhere else in its column."""
    first = row.iloc[0]
    if not isinstance(first, str) or not is_word(tidy(first)):
        return False
    if len(row) == 1 < frame.shape[1] and first.startswith(REMARK):
        return True
    if len(row) > 1 and not SUMMARY.fullmatch(tidy(first)):
        return False
    return frame.shape[1] > 1 and int((frame[row.index[0]] == first).sum()) == 1


def column_names(layout: Layout, places: list[int]) -> list[str]:
    """A different name for every column."""
    names: dict[str, None] = {}
    for position, place in enumerate(places, 1):
        name = cell(layout.names, place)[:200] or f"Column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)
