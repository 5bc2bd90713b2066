"""Where the table sits in a file's first rows: its header, its names and its first data row."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from nncore.messages import say

from ...errors import Refusal
from ...schema import quoted
from .cells import MISSING, NOT_A_NUMBER, is_date, is_number, is_word, tidy, value_of

HEAD_ROWS = 300
REMARK = ("#", "%", "@", "//", "```")
GOLDEN = 0.618033988749895
YEAR = re.compile(r"(19|20)\d\d")
Rows = list[list[str]]
UNIT = re.compile(r"[(\[].*[)\]]|[-:=_ ]+|.*[/%°²³$€£].*|[a-zµ]{1,3}\d?|[A-Z]|[kMG]?(W|Wh|Pa|Hz)")
WITH_UNIT = re.compile(r"[-+]?[\d.,]+ ?([^\W\d_][^\s\d]{0,7}\d?|°[CF])")
T = TypeVar("T")


def spread(items: Sequence[T], most: int) -> list[T]:
    """At most `most` items, from all over. A fixed stride could fall in step with the data."""
    if len(items) <= most:
        return list(items)
    return [items[i] for i in sorted({int(k * GOLDEN % 1 * len(items)) for k in range(most)})]


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


class Head:
    """The first rows, and what the lower ones, which are surely data, are like."""

    def __init__(self, rows: Rows, spaced: bool) -> None:
        """Where cells are `spaced`, the words of a title look like cells too."""
        self.rows, self.spaced = rows, spaced
        used = [row for row in rows if any(row)]
        unremarked = [row for row in used if not row[0].startswith(REMARK)]
        used = unremarked if len(unremarked) > 3 else used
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
        spans = filled(row) >= max(min(2, self.usual_fill), self.usual_fill / 2)
        return spans and not self.is_tally(row)

    def is_tally(self, row: list[str]) -> bool:
        """scikit-learn's first line counts the rows and the features, then lists the classes."""
        counts = cell(row, 1) == str(self.width - 1) and row[0].isdecimal()
        all_numbers = len(self.numeric) == self.width
        return counts and all_numbers and len(row) > 3 and all(map(is_word, row[2:]))

    def could_be_header(self, row: list[str]) -> bool:
        """Whether the row has a name for each column. That of the row names may be missing."""
        extra = len(row) - (row[:1] == ["#"] and self.spaced) - self.width
        if extra == -1 and not cell(row, 0).startswith(REMARK):
            firsts = [each[0] for each in self.sample]
            return self.is_full(row) and len(set(firsts)) == len(firsts) and self.width > 2
        return self.is_full(row) and (extra == 0 or (extra > 0 and not self.spaced))

    def recurs(self, row: list[str]) -> bool:
        """Whether one of the row's words comes again in its column."""
        return any(seen[cell(row, i)] > 1 for i, seen in self.words.items() if cell(row, i))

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

    def is_scale(self, row: list[str]) -> bool:
        """Whether the row names its columns by numbers that are unlike the values under them."""
        places = sorted(place for place in self.numeric if is_number(cell(row, place)))
        names = [value_of(row[place]) for place in places]
        others = [each for each in self.rows if each != row and self.is_full(each)]
        if not names or len(set(names)) < len(names) or len(others) < 4:
            return False
        under = [[cell(each, place) for place in places] for each in spread(others, 50)]
        largest = max(0, *(abs(value_of(text)) for texts in under for text in texts))
        if all(YEAR.fullmatch(row[place]) for place in places):
            dated = sum(all(map(YEAR.fullmatch, texts)) for texts in under) > len(under) / 4
            return not dated and (len(names) > 1 or (largest < 1000 and not self.recurs(row)))
        rising = len(names) > 2 and names == sorted(names) and not self.recurs(row)
        return rising and len(others) > 5 and names[0] > 3 * largest


@dataclass
class Layout:
    header_row: int  # counted from 1; 0 when there is none
    first: int  # how many rows come before the data
    names: list[str]  # "" where a column has no name
    notes: list[str]


def guess_header(head: Head) -> int:
    """Of the rows of labels above the data, the one that tells the most columns apart."""
    if any(cell(row, 0).lower() == "@data" for row in head.rows):  # Weka's ARFF has no such row.
        return 0
    full = [index for index, row in enumerate(head.rows) if head.is_full(row)]
    first_data = next((index for index in full if not head.is_labels(head.rows[index])), None)
    if first_data is None:
        return full[0] + 1 if full else 0
    wide = [filled(row) for row in head.rows]
    # A line such as "Rows, 150" can pass for data, so look past the first one for a wider header.
    near = full[: full.index(first_data) + 6]
    wider = [i for i in near if wide[i] > wide[first_data] and head.is_labels(head.rows[i])]
    labels = [index for index in near if index < first_data or index in wider]
    labels = [index for index in labels if head.could_be_header(head.rows[index])]
    if not labels or wide[first_data] > wide[labels[-1]]:
        counting = [head.is_counting(head.rows[i]) for i in full[full.index(first_data) :][:2]]
        if counting == [True, False] or head.is_scale(head.rows[first_data]):
            return first_data + 1
    if not labels:
        row = head.rows[first_data - 1] if first_data else []
        if head.is_full(row) and not head.spaced and not row[0].startswith(REMARK):
            # Too few names right above the data mean that values were split, or else a title.
            counts = {"row": first_data, "names": len(row), "width": head.width}
            raise Refusal("table_uneven", say("reading.too_few_names", **counts))
        return 0

    def merit(index: int) -> tuple[int, ...]:
        row = head.rows[index]
        units = sum(bool(UNIT.fullmatch(text)) for text in row) > wide[index] / 2
        return len(set(row) - {""}), not head.recurs(row), -sum(map(is_number, row)), -units, index

    return max(labels, key=merit) + 1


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
        message = say("reading.bad_header", row=header_row, rows=len(head.rows))
        raise Refusal("table_header", message)
    first, notes = first_data_row(head, header_row), []
    skipped = [i for i in range(first) if i + 1 != header_row and any(head.rows[i])]
    if skipped:
        text = quoted(" ".join(filter(None, head.rows[skipped[0]])))
        notes = [say("reading.left_out_above", count=len(skipped), row=skipped[0] + 1, text=text)]
    names = header_names(head, header_row) if header_row else []
    for place, seen in list(head.words.items())[:100]:
        units = Counter(match[1] for text in seen if (match := WITH_UNIT.fullmatch(text)))
        name = quoted(cell(names, place) or column_name(place))
        common = [quoted(unit) for unit in units if units[unit] > max(4, len(seen) / 2)]
        notes += [say("reading.unit", column=name, unit=unit) for unit in common]
    return Layout(header_row, first, names, notes)


def column_name(place: int) -> str:
    """For a column with no header. A saved run refers to it by this, so no language changes it."""
    return f"Column {place + 1}"
