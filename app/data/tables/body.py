"""A table's data rows, split a block at a time: by `np.loadtxt` if it can, or else by `csv`."""

import csv
import io
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from struct import pack

import msgspec
import numpy as np

from nncore.messages import say

from ...errors import Refusal
from ...spec.table import Mark, Separator
from .layout import Rows, spread
from .separators import CHARACTERS, split

BLOCK_BYTES = 1 << 17  # It takes a few milliseconds.
SWAP_MARKS = bytes.maketrans(b".,", b",.")
WHOLE_NUMBERS = b"0123456789-,;\t\r\n "
END, NAN = "\0", "\x1fnan"  # No text holds these. To `np.loadtxt`, \x1f is a space.
Runs = list[tuple[type[object], int]]  # The columns in order: so many of float, so many of object…


def blocks_of(file: io.BytesIO, size: int) -> Iterator[bytes]:
    return iter(lambda: file.read(size) + file.readline(), b"")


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
    decimal: Mark  # that of the numbers which `np.loadtxt` can take
    gap: str | None = None  # how those columns write a gap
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

    def load_long(self, block: bytes, runs: Runs) -> list[np.ndarray] | None:
        """`load` for numbers of many digits, which parse five times as fast when taken as JSON."""
        plain = np.repeat([kind is float for kind, _ in runs], [count for _, count in runs])
        if plain.mean() < 0.5 or block.find(b"\n") < 10 * self.width:
            return None
        data = np.frombuffer(block.replace(b"\r", b"").removesuffix(b"\n") + b"\n", np.uint8)
        between, breaks = CHARACTERS[self.separator], data == ord("\n")
        ends, lines = np.flatnonzero(breaks | (data == ord(between))), np.flatnonzero(breaks)
        if not np.array_equal(ends[self.width - 1 :: self.width], lines):
            return None
        numeric = np.tile(plain, len(lines)).repeat(np.diff(ends, prepend=-1))
        to_json = bytes.maketrans(f".,{self.decimal}{between}\n".encode(), b"??.,,")
        words = data[~numeric].tobytes().decode().replace("\n", between) + END
        with suppress(ValueError, msgspec.DecodeError, csv.Error):
            text = b"[%b]" % data[numeric].tobytes().translate(to_json)[:-1]
            values = msgspec.json.decode(text, type=list[float])
            numbers = np.frombuffer(pack(f"{len(values)}d", *values)).reshape(len(lines), -1)
            texts = np.array(next(split([words], self.separator))[:-1], object)
            pools = {float: iter(numbers.T), object: iter(texts.reshape(len(lines), sum(~plain)).T)}
            return [np.column_stack([*islice(pools[kind], count)]) for kind, count in runs]
        return None

    def load(self, block: bytes, runs: Runs) -> list[np.ndarray] | None:
        """None unless each line is one whole row, with plain numbers where they are expected."""
        if self.gap is None and (long := self.load_long(block, runs)):
            return long
        if b'"' in block and (b' "' in block or block[:-1].rpartition(b"\n")[2].count(b'"') % 2):
            return None
        between, numeric = CHARACTERS[self.separator], any(kind is float for kind, _ in runs)
        # Decimal commas and gaps are respelled in the whole block, and then put back in its texts.
        swap, gap = SWAP_MARKS if self.decimal == "," else None, self.gap if numeric else None
        text = "\n" + (block.translate(swap) if swap else block).decode().removesuffix("\n") + "\n"
        places = [f"{between}{{}}{after}" for after in (between, between, "\n", "\r")]
        for place in () if gap is None else ["{}"] if gap else [*places, f"\n{{}}{between}"]:
            text = text.replace(place.format(gap), place.format(NAN))
        lines, spacer = text.split("\n")[1:-1], None if between == " " else between
        whole = gap is None and b"." not in block and not block.translate(None, WHOLE_NUMBERS)
        fields = [("", "i8" if whole and not swap and k is float else k, (n,)) for k, n in runs]
        try:
            rows = np.loadtxt(lines, fields, None, spacer, quotechar='"', ndmin=1)
        except ValueError:
            return None
        parts = [rows[name] for name in rows.dtype.names or ()]
        for part in parts:
            if part.dtype == object and (swap or gap is not None):
                text = END.join(part.flat).replace(NAN, gap or "")
                part.flat[:] = text.encode().translate(swap).decode().split(END)
        return parts if len(rows) == len(lines) else None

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
