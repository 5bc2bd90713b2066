"""Where the table sits in a file's first rows: its header, its names and its first data row."""

import re
from dataclasses import dataclass

from ...errors import Refusal
from ...schema import quoted
from .cells import is_number, is_word, tidy
from .head import REMARK, Head, Rows, cell, filled

UNIT = re.compile(r"[(\[].*[)\]]|[-:=_ ]+|.*[/%°²³$€£].*|[a-zµ]{1,3}\d?|[A-Z]|[kMG]?(W|Wh|Pa|Hz)")


@dataclass
class Layout:
    header_row: int  # counted from 1; 0 when there is none
    first: int  # how many rows come before the data
    names: list[str]  # "" where a column has no name
    notes: list[str]


def is_units(row: list[str]) -> bool:
    return sum(bool(UNIT.fullmatch(text)) for text in row) > filled(row) / 2


def guess_header(head: Head) -> int:
    """Of the rows of labels above the data, the one that tells the most columns apart."""
    if any(cell(row, 0).lower() == "@data" for row in head.rows):  # Weka's ARFF has no such row.
        return 0
    full = [index for index, row in enumerate(head.rows) if head.is_full(row)]
    first_data = next((index for index in full if head.is_data(head.rows[index])), None)
    if first_data is None:
        return full[0] + 1 if full else 0
    # A line such as "Rows, 150" can pass for data, so look past the first one for a wider header.
    labels = [
        index
        for index in full[: full.index(first_data) + 6]
        if index < first_data
        or (head.is_labels(head.rows[index]) and is_wider(head.rows, index, first_data))
    ]
    labels = [index for index in labels if head.could_be_header(head.rows[index])]
    if not labels or is_wider(head.rows, first_data, labels[-1]):
        counting = [head.is_counting(head.rows[i]) for i in full[full.index(first_data) :][:2]]
        if counting == [True, False] or head.is_scale(head.rows[first_data]):
            return first_data + 1
    if not labels:
        check_row_above(head, first_data)
        return 0

    def merit(index: int) -> tuple[int, bool, bool, int]:
        row = head.rows[index]
        return len(set(row) - {""}), not head.recurs(row), not is_units(row), index

    return max(labels, key=merit) + 1


def check_row_above(head: Head, first_data: int) -> None:
    """Too few names right above the data mean that values were split, or else a title."""
    row = head.rows[first_data - 1] if first_data else []
    if head.is_full(row) and not head.spaced and not row[0].startswith(REMARK):
        raise Refusal(
            "table_uneven",
            f"Row {first_data} has {len(row)} names, but the rows under it have {head.width} "
            "cells. If values hold the separator, as 1,5 can, put them in quotation marks. "
            "If that row is a title, choose no header (header row 0).",
        )


def is_wider(rows: Rows, one: int, other: int) -> bool:
    return filled(rows[one]) > filled(rows[other])


def starts_table(head: Head, row: list[str]) -> bool:
    """In a table with no header. A row of labels counts, since the user may know better."""
    if row and row[0].startswith(REMARK) and not head.sample[0][0].startswith(REMARK):
        return False
    if head.is_labels(row):
        return head.could_be_header(row) and len(row) >= head.width
    return head.is_full(row) or (len(row) == head.width and any(map(is_number, row)))


def first_data_row(head: Head, header_row: int) -> int:
    if header_row == 0:
        return next((i for i, row in enumerate(head.rows) if starts_table(head, row)), 0)
    first = header_row
    for index, row in enumerate(head.rows[header_row : header_row + 3], header_row):
        numbers = any(is_number(cell(row, column)) for column in head.numeric)
        words = any(is_word(cell(row, column)) for column in head.numeric)
        rule = "---" in "".join(row) and not "".join(row).strip("-:+=")
        if rule or (words and not numbers and not head.recurs(row)):
            first = index + 1
        elif any(row):
            break
    return first


def header_names(head: Head, header_row: int) -> list[str]:
    names = [tidy(text) for text in head.rows[header_row - 1]]
    names = [re.sub(r"^'(.+)'$", r"\1", name) for name in names]  # Weka quotes them so.
    if names[:1] == ["#"] and len(names) == head.width + 1:  # numpy.savetxt's "# x y"
        return names[1:]
    if names and names[0].startswith("# "):
        names[0] = names[0][2:]
    last_is_used = any(cell(row, head.width - 1) for row in head.sample)
    if len(names) == head.width - 1 and last_is_used and head.could_be_header(names):
        return ["", *names]  # R and pandas print row names under no heading
    # A heading that is merged over two rows has its text in the upper one.
    above = head.rows[header_row - 2] if header_row > 1 else []
    if filled(above) > 1:
        return [name or tidy(cell(above, column)) for column, name in enumerate(names)]
    return names


def find_layout(head: Head, header_row: int | None) -> Layout:
    if header_row is None:
        header_row = guess_header(head)
    if header_row > len(head.rows) or (header_row and not any(head.rows[header_row - 1])):
        raise Refusal(
            "table_header",
            f"Row {header_row} can't be the header. Choose a row with text in it, "
            f"among the first {len(head.rows)}.",
        )
    first = first_data_row(head, header_row)
    skipped = [i for i in range(first) if i + 1 != header_row and any(head.rows[i])]
    notes = []
    if skipped:
        text = quoted(" ".join(filter(None, head.rows[skipped[0]])))
        more = f" and {len(skipped) - 1} more" if len(skipped) > 1 else ""
        notes.append(f"Left out above the data: row {skipped[0] + 1} ({text}){more}.")
    names = header_names(head, header_row) if header_row else []
    return Layout(header_row, first, names, notes)
