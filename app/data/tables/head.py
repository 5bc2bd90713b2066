"""A file's first rows, and how to tell a row of data from a row of labels among them."""

from collections import Counter
from itertools import pairwise
from typing import TypeVar

from .cells import MISSING, NOT_A_NUMBER, is_date, is_number, is_word, number

HEAD_ROWS = 300
REMARK = ("#", "%", "@", "//", "```")
GOLDEN = 0.618033988749895
Rows = list[list[str]]
T = TypeVar("T")


def spread(items: list[T], most: int) -> list[T]:
    """At most `most` items, from all over. A fixed stride could fall in step with the data."""
    if len(items) <= most:
        return items
    return [items[i] for i in sorted({int(k * GOLDEN % 1 * len(items)) for k in range(most)})]


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def amount(text: str) -> float:
    return number(text, ".") or number(text, ",") or 0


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
        """Whether the row names its columns by rising numbers, far from the values under them."""
        places = sorted(place for place in self.numeric if is_number(cell(row, place)))
        names = [amount(row[place]) for place in places]
        if len(names) < 3 or names != sorted(set(names)) or self.recurs(row):
            return False
        others = [each for each in self.rows if each is not row and self.is_full(each)]
        texts = [cell(each, place) for each in spread(others, 50) for place in places]
        return len(others) > 5 and names[0] > 3 * max(abs(amount(text)) for text in texts)

    def is_data(self, row: list[str]) -> bool:
        return self.is_full(row) and not self.is_labels(row)
