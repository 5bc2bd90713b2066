"""A table's data rows, a block at a time: all at once if they are even, or else one by one."""

import csv
import io
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate, chain, islice, pairwise
from struct import Struct

import msgspec
import numpy as np

from nncore.messages import say

from ...errors import Refusal
from ...spec.table import Mark, Separator
from .cells import NOT_A_NUMBER
from .layout import Rows, spread
from .separators import CHARACTERS, split

BLOCK_BYTES = 1 << 17  # It takes a few milliseconds.
SWAP_MARKS = bytes.maketrans(b".,", b",.")
ENDS_A_NUMBER = np.isin(range(256), list(b'0123456789 "'))
END = "\0"  # No text holds it.
Runs = list[tuple[type[object], int]]  # The columns in order: so many of float, so many of object…


def blocks_of(file: io.BytesIO, size: int) -> Iterator[bytes]:
    return iter(lambda: file.read(size) + file.readline(), b"")


def numbers_in(text: bytes) -> np.ndarray:
    """Numbers that each end in a comma. JSON is much the fastest, but has no .5, +5 or 05."""
    try:
        values = msgspec.json.decode(b"[%b0]" % text, type=list[float], strict=False)
        found = np.frombuffer(Struct(f"{len(values)}d").pack(*values))
    except msgspec.DecodeError:
        found = np.loadtxt([text + b"0"], delimiter=",", comments=None, quotechar='"', ndmin=1)
    return found[:-1]


def bytes_of(cells: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The position of each byte of `cells`, given where every cell ends."""
    lengths = ends[cells] - np.where(cells, ends[cells - 1], -1)
    shifts = np.repeat(ends[cells] + 1 - lengths.cumsum(), lengths)
    return np.asarray(shifts + np.arange(len(shifts)))


def split_rows(file: io.BytesIO, separator: Separator, row: int) -> Iterator[tuple[list[str], int]]:
    """Each row's cells and count of lines. A cell may span lines, but not swallow whole rows."""
    reader, done = split(chain(map(bytes.decode, file), [END]), separator), 0
    with suppress(csv.Error):
        for cells in reader:
            if cells == [END]:
                return
            lines, done = reader.line_num - done, reader.line_num
            if lines > 1:
                held = {text.count(CHARACTERS[separator]) / (lines - 1) for text in cells}
                if END in cells[-1] or (separator != "spaces" and 1 < len(cells) - 1 in held):
                    break
            yield cells, lines
            row += 1
    raise Refusal("table_uneven", say("reading.unclosed_quote", row=row))


@dataclass
class Body:
    data: bytes  # in UTF-8
    separator: Separator
    starts: list[tuple[int, int]]  # Rows' numbers and bytes. From each to the next, rows are lines.
    width: int
    used: int  # Cells past this many are only trailing separators.
    decimal: Mark  # that of the plain numbers
    short: set[int] = field(default_factory=set)  # the rows that had too few cells

    def file_at(self, offset: int) -> io.BytesIO:
        file = io.BytesIO(self.data)
        file.seek(offset)
        return file

    def row(self, number: int) -> list[str]:
        first, offset = self.starts[bisect_right(self.starts, (number, len(self.data))) - 1]
        lines = islice(self.file_at(offset), number - first, None)
        return next(split(map(bytes.decode, lines), self.separator), [])

    def sample(self) -> Rows:
        """The first rows, and lines from all over, by which the columns are judged."""
        file, most = self.file_at(self.starts[0][1]), min(100, 5 + 20_000 // self.width)
        lines, rows = list(islice(file, most)), Rows()
        offsets = spread(range(file.tell(), len(self.data)), most)
        for offset in sorted({self.data.find(b"\n", at - 1) + 1 for at in offsets} - {0}):
            lines.append(self.file_at(offset).readline(BLOCK_BYTES))
        for line in lines:
            with suppress(csv.Error):
                rows += split([line.decode(errors="ignore")], self.separator)
        return [row for row in rows if len(row) >= self.used] or rows

    def blocks(self, runs: Runs) -> Iterator[tuple[np.ndarray, list[np.ndarray]]]:
        """The rows' numbers and their cells. Where numbers aren't plain, they come as text."""
        self.starts, as_text = self.starts[:1], Runs((object, count) for _, count in runs)
        file, edges = self.file_at(self.starts[0][1]), np.cumsum([count for _, count in runs])
        for block in blocks_of(file, BLOCK_BYTES + 100 * self.width):
            first, offset = self.starts[-1]
            if not block.strip(b" \t\r\n" + CHARACTERS[self.separator].encode()):
                self.starts.append((first + block.count(b"\n"), file.tell()))
            elif parts := self.load(block, runs) or self.load(block, as_text):
                self.starts.append((first + len(parts[0]), file.tell()))
                yield np.arange(first, first + len(parts[0])), parts
            else:
                found = dict(self.evened(file, offset, first))
                cells = np.array(list(found.values()), object).reshape(-1, self.width)
                yield np.fromiter(found, np.intp), np.hsplit(cells, edges[:-1])

    def cell_ends(self, data: np.ndarray) -> np.ndarray | None:
        """Where each cell's separator or line break is. None unless each line is one whole row."""
        breaks, quotes = data == ord("\n"), data == ord('"')
        marks = breaks | (data == ord(CHARACTERS[self.separator]))
        if self.separator == "spaces":
            marks |= data == ord("\t")
            marks &= ~np.roll(marks, 1)
        quoted = np.logical_xor.accumulate(quotes) if quotes.any() else quotes
        ends, lines = np.flatnonzero(marks & ~quoted), np.flatnonzero(breaks)
        even = np.searchsorted(ends, lines, "right") == self.width * np.arange(1, len(lines) + 1)
        return ends if even.all() and not quoted[lines].any() else None

    def load(self, block: bytes, runs: Runs) -> list[np.ndarray] | None:
        """All numbers in one call, and all words in another. None if a row or a number is odd."""
        block = block.replace(b"\r", b"").removesuffix(b"\n") + b"\n"
        data = np.frombuffer(block, np.uint8)
        if (ends := self.cell_ends(data)) is None:
            return None
        counts = [count for _, count in runs]
        plain = np.repeat([kind is float for kind, _ in runs], counts)
        numeric = ENDS_A_NUMBER.take(data.take(ends - 1)).reshape(-1, self.width) & plain
        in_words = bytes_of(others := np.flatnonzero(~numeric), ends)
        words = data.take(in_words).tobytes().decode().replace("\n", CHARACTERS[self.separator])
        pointed = block.translate(SWAP_MARKS) if self.decimal == "," else block
        digits = np.frombuffer(pointed, np.uint8, ends[-1] + 1).copy()
        digits[ends], digits[in_words] = ord(","), ord(" ")  # Only the numbers are left.
        values, gaps = np.full(numeric.shape, np.nan), plain[others % self.width]
        with suppress(ValueError, csv.Error):
            texts = np.array(next(split([words + END], self.separator))[:-1], object)
            if len(texts) == len(others) and NOT_A_NUMBER.issuperset(texts[gaps]):
                values[numeric] = numbers_in(digits.tobytes()).reshape(numeric.size - len(others))
                texts, column = texts[~gaps].reshape(len(values), -1), np.cumsum(~plain) - 1
                spans = pairwise(accumulate(counts, initial=0))
                return [values[:, a:b] if plain[a] else texts[:, column[a:b]] for a, b in spans]
        return None

    def evened(self, file: io.BytesIO, at: int, first: int) -> Iterator[tuple[int, list[str]]]:
        """The rows from byte `at` to where `file` is, all of one width."""
        end, _ = file.tell(), file.seek(at)
        for row, (cells, lines) in enumerate(split_rows(file, self.separator, first), first):
            if len(cells) > self.width and "".join(cells[self.used :]).strip():
                raise Refusal("table_uneven", say("reading.long_row", row=row, width=self.used))
            if 1 < len(cells) < self.used:
                self.short.add(row)
            if any(cells):
                yield row, (cells + [""] * (self.width - len(cells)))[: self.width]
            if lines > 1 or file.tell() >= end:
                self.starts.append((row + 1, file.tell()))
            if file.tell() >= end:
                return
