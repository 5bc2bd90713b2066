"""Where the table sits in a file's first rows: its header, its names and its first data row."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from ..errors import Refusal
from ..model import quoted
from .cells import MISSING, NOT_A_NUMBER, is_date, is_number, is_word, tidy

HEAD_ROWS = 300
Rows = list[list[str]]
T = TypeVar("T")

UNIT = re.compile(r"[(\[].*[)\]]|[-:=_ ]+|.*[/%°²³$€£].*|[a-zµ]{1,3}\d?|[A-Z]|[kMG]?(W|Wh|Pa|Hz)")


def spread(items: list[T], most: int) -> list[T]:
    """At most `most` items, evenly spaced."""
    return items[:: -(-len(items) // most) or 1]


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


@dataclass
class Layout:
    header_row: int  # counted from 1; 0 when there is none
    first: int  # how many rows come before the data
    names: list[str]  # "" where a column has no name
    notes: list[str]


class Head:
    """The first rows, and what the lower ones, which are surely data, are like."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        used = [row for row in rows if any(row)]
        self.sample = spread(used[(len(used) + 1) // 3 :] or used, 15)
        self.usual_fill = sorted(map(filled, self.sample))[len(self.sample) // 2]
        self.width = sorted(map(len, self.sample))[len(self.sample) // 2]
        self.numeric: set[int] = set()
        self.dated: set[int] = set()
        self.words: dict[int, Counter[str]] = {}
        for column in range(self.width):
            texts = [cell(row, column) for row in self.sample]
            texts = [text for text in texts if text not in NOT_A_NUMBER]
            if sum(map(is_number, texts)) > 0.6 * len(texts):
                self.numeric.add(column)
            elif sum(map(is_date, texts)) > 0.6 * len(texts):
                self.dated.add(column)
            elif texts:
                self.words[column] = Counter(cell(row, column) for row in used)

    def is_full(self, row: list[str]) -> bool:
        """Whether the row spans the table, as a title or a remark doesn't."""
        return filled(row) >= max(min(2, self.usual_fill), self.usual_fill / 2)

    def is_labels(self, row: list[str]) -> bool:
        """Whether more of the row's cells are unlike their columns than like them."""
        unlike = like = 0.0
        for column, text in enumerate(row):
            if text in MISSING:
                continue
            if column in self.numeric:
                unlike += is_word(text)
                like += is_number(text)
            elif column in self.dated:
                unlike += not is_date(text)
                like += is_date(text)
            elif seen := self.words.get(column):
                repeats = len(seen) <= 0.6 * seen.total() + 1
                unlike += 0.4 * (seen[text] == 1 and repeats)
                like += 0.5 * (seen[text] > 1)
        return unlike > 0 and unlike >= like

    def is_counting(self, row: list[str]) -> bool:
        """Whether the row names its columns 0, 1, 2… or 2019, 2020, 2021…"""
        values = [int(text) for text in row if text.isdecimal() and len(text) < 6]
        if len(values) < max(3, len(self.numeric) - 1):
            return False
        steps = {after - before for before, after in pairwise(values)}
        return len(steps) == 1 and min(steps) > 0 and (values[0] == 0 or values[0] >= 200)

    def is_data(self, row: list[str]) -> bool:
        return self.is_full(row) and not self.is_labels(row)


def is_units(row: list[str]) -> bool:
    return sum(bool(UNIT.fullmatch(text)) for text in row) > filled(row) / 2


def guess_header(head: Head) -> int:
    """Of the rows of labels above the data, the one that tells the most columns apart."""
    full = [index for index, row in enumerate(head.rows) if head.is_full(row)]
    first_data = next((index for index in full if head.is_data(head.rows[index])), None)
    if first_data is None:
        return full[0] + 1
    # A line such as "Rows, 150" can pass for data, so look past the first one for a wider header.
    labels = [
        index
        for index in full[: full.index(first_data) + 6]
        if index < first_data
        or (head.is_labels(head.rows[index]) and is_wider(head.rows, index, first_data))
    ]
    if not labels or is_wider(head.rows, first_data, labels[-1]):
        counting = [head.is_counting(head.rows[i]) for i in full[full.index(first_data) :][:2]]
        if counting == [True, False]:
            return first_data + 1
    if not labels:
        return 0

    def merit(index: int) -> tuple[int, bool, int]:
        return len(set(head.rows[index]) - {""}), not is_units(head.rows[index]), index

    return max(labels, key=merit) + 1


def is_wider(rows: Rows, one: int, other: int) -> bool:
    return filled(rows[one]) > filled(rows[other])


def first_data_row(head: Head, header_row: int) -> int:
    if header_row == 0:
        return next(
            index
            for index, row in enumerate(head.rows)
            if head.is_full(row) or (len(row) == head.width and any(map(is_number, row)))
        )
    first = header_row
    for index, row in enumerate(head.rows[header_row : header_row + 3], header_row):
        numbers = any(is_number(cell(row, column)) for column in head.numeric)
        words = any(is_word(cell(row, column)) for column in head.numeric)
        rule = "---" in "".join(row) and not "".join(row).strip("-:+=")
        if rule or (words and not numbers):
            first = index + 1
        elif any(row):
            break
    return first


def header_names(head: Head, header_row: int) -> list[str]:
    names = [tidy(text) for text in head.rows[header_row - 1]]
    if names[:1] == ["#"] and len(names) == head.width + 1:  # numpy.savetxt's "# x y"
        return names[1:]
    if names and names[0].startswith("# "):
        names[0] = names[0][2:]
    firsts = [cell(row, 0) for row in head.sample]
    last_is_used = any(cell(row, head.width - 1) for row in head.sample)
    if len(names) == head.width - 1 and last_is_used and len(set(firsts)) == len(firsts):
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
