"""From a file's bytes to typed columns."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice, repeat

from nncore.messages import say

from ...errors import Refusal
from ...jobs import Job, Turns
from ...schema import quoted
from ...spec.table import Mark, Reading, Role
from .body import Body, split_rows
from .bounds import check_cells
from .cells import evident_mark, number
from .columns import Column, Indices, form_of, make_column
from .extra_rows import data_rows
from .layout import Head, Rows, cell, column_name, find_layout, spread
from .parsing import Form, parse
from .pixels import folder_names, is_pictures
from .text import first_lines, open_text
from .workbook import WORKBOOKS, open_sheets

Columns = tuple[Indices, dict[int, Column], list[str]]  # rows' numbers, columns by place, and notes


@dataclass
class Table:
    reading: Reading  # with every choice filled in
    columns: list[Column]
    row_numbers: Indices  # where each row is in the file, counted from 1
    top: Rows  # the file's first rows, among which the header is chosen
    sheets: list[str]
    notes: list[str]
    body: Body
    places: list[int]  # where each column is in the file, counted from 0

    def cells_of(self, rows: Iterable[int]) -> Rows:
        """Each column's cell as it is written, for some of `row_numbers` (not positions)."""
        found = map(self.body.row, rows)
        return [[cell(row, place).strip()[:60] for place in self.places] for row in found]

    @property
    def nbytes(self) -> int:
        texts = sum(len(level) + 60 for column in self.columns for level in column.levels)
        return 8 * len(self.row_numbers) * (len(self.columns) + 1) + texts + len(self.body.data)

    def expanded_cells(self, roles: list[Role] | None) -> int:
        """About how many numbers the arrays will hold."""
        pairs = zip(self.columns, roles or repeat("feature"), strict=False)
        width = sum(max(1, len(column.levels)) for column, role in pairs if role != "ignored")
        return len(self.row_numbers) * width


def read_table(content: bytes, reading: Reading) -> Job[Table]:
    if not content or content.isspace():
        raise Refusal("table_empty", say("reading.empty_file"))
    if not content.startswith(WORKBOOKS):
        return (yield from table_in(*(yield from open_text(content, reading)), reading))
    (names, sheets), refusals = (yield from open_sheets(content, reading)), list[Refusal]()
    for name, text in sheets.items():
        notes = [say("reading.larger_sheet_refused", cause=each.message) for each in refusals[:1]]
        notes += [say("reading.sheet", sheets=len(names), sheet=quoted(name))] * (len(names) > 1)
        try:
            table = yield from table_in((yield from text), Reading(sheet=name), notes, reading)
            return replace(table, sheets=names)
        except Refusal as refusal:
            if refusal.code == "busy":
                raise
            refusals.append(refusal)
    raise refusals[0]


def table_in(data: bytes, file: Reading, notes: list[str], asked: Reading) -> Job[Table]:
    separator = "tab" if file.separator is None or file.separator == "aligned" else file.separator
    stream, top, offsets = io.BytesIO(data), Rows(), [0]
    for row, _ in islice(split_rows(stream, separator, 1), len(first_lines(data))):
        top.append([text.strip() for text in row])
        offsets.append(stream.tell())
    if not any(map(any, top)):
        raise Refusal("table_empty", say("reading.empty_top"))
    check_cells(1, max(map(len, top)))
    head = Head(top, spaced=separator == "spaces")
    layout = find_layout(head, asked.header_row)
    decimal, doubts = choose_decimal(head, asked.decimal, file)
    used, width = head.width, max(head.width, len(layout.names))
    while used > 1 and not any(cell(row, used - 1) for row in [layout.names, *head.sample]):
        used -= 1
    start = layout.first + 1, offsets[layout.first]
    body = Body(data, separator, [start], width, used, "." if separator == "comma" else decimal)
    rows, columns, left_out = yield from columns_in(body, layout.names, decimal)
    if not len(rows):
        raise Refusal("table_empty", say("reading.only_header"))
    check_cells(len(rows), len(columns))
    # A short row is padded, which is right only if the cells that it lacks are the last.
    if short := body.short and sorted(body.short.intersection(rows.tolist())):
        if separator == "spaces":
            raise Refusal("table_uneven", say("reading.short_spaced", row=min(short), width=width))
        doubts.append(say("reading.short_rows", count=len(short), row=min(short)))
    reading = file.model_copy(update={"decimal": decimal, "header_row": layout.header_row})
    top = [[text[:30] for text in row if text][:6] for row in top[: layout.first + 5]]
    notes = notes + layout.notes + doubts + left_out
    return Table(reading, [*columns.values()], rows, top, [], notes, body, [*columns])


def columns_in(body: Body, header: list[str], decimal: Mark) -> Job[Columns]:
    sample, forms, turns = body.sample(), list[Form](), Turns()
    header = [cell(header, place) for place in range(body.width)]
    for place in range(body.width):
        forms.append(form_of([cell(row, place) for row in sample], decimal, body.decimal))
        yield from turns.offer()
    if pictures := is_pictures(header):
        forms[0] = Form()
    written = {cell(row, i) for i, form in enumerate(forms) if form.mark for row in sample}
    while True:
        rows, parsed = yield from parse(body, tried := forms.copy())
        keep, notes = yield from data_rows(parsed, header, rows)
        rows, found, names = rows[keep], dict[int, Column](), set[str]()
        for place, cells in enumerate(parsed):
            if not keep.all():
                cells.values, cells.codes = cells.values[keep], cells.codes[keep]
            name = header[place][:200] or column_name(len(found))
            while name in names:
                name = f"{name} ({len(found) + 1})"
            column = (
                folder_names(name, cells)
                if pictures and not place
                else make_column(name, cells, rows, na_is_gap="NA" in written)
            )
            if column is None:  # Its numbers are categories, so the file must be read again.
                forms[place] = Form()
            elif header[place] or column.kind != "empty":
                found[place], column.named = column, bool(header[place])
                names.add(name)
            yield from turns.offer()
        if forms == tried:
            return rows, found, notes


def choose_decimal(head: Head, chosen: Mark | None, file: Reading) -> tuple[Mark, list[str]]:
    """The mark that settles a number such as 1,234, and a note if the file itself doesn't."""
    evident = evident_mark(spread([text for row in head.sample for text in row[:100]], 100))
    texts = [text for row in head.rows for text in row[:100] if "," in text or "." in text]
    if evident := evident or evident_mark(texts):
        return chosen or evident, []
    # Programs that write semicolons do so because the comma is their decimal mark.
    mark = chosen or ("," if file.separator == "semicolon" else ".")
    for text in texts:
        taken, other = number(text, mark), number(text, "," if mark == "." else ".")
        doubtful = "," in text or file.separator in ("semicolon", "tab")
        if doubtful and taken is not None and other is not None and taken != other:
            values = {"taken": f"{taken:.12g}", "other": f"{other:.12g}"}
            return mark, [say("reading.doubtful_mark", text=quoted(text), **values)]
    return chosen or ".", []
