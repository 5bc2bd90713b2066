"""From blocks of rows to each column's numbers and texts."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jobs import Job, Turns
from ...limits import LIMITS
from ...memory import reserve
from ...spec.table import Mark
from .body import BLOCK_BYTES, END, Body, blocks_of
from .bounds import check_cells
from .cells import number, value_of

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool]
SHAPE = bytes.maketrans(b"23456789", b"11111111")


class Form(NamedTuple):
    """How a column is parsed. With no decimal `mark`, it is text."""

    mark: Mark | None = None
    plain: bool = False
    exponents: bool = False


@dataclass
class Cells:
    """One column. A cell is a number in `values`, or else the one of `texts` that `codes` gives."""

    values: Floats
    codes: NDArray[np.int32]
    texts: list[str]  # The first is "", which the numbers have too.
    mark: Mark | None

    def where(self, test: Callable[[str], object]) -> Mask:
        return np.fromiter(map(test, self.texts), bool).take(self.codes)


class Shapes(dict[bytes, float]):
    """Reads many numbers at once. "($2,345.60)" has the shape "($1,111.10)", which is judged once.

    A shape gives the sign to put on its bare digits, NaN for no number, or 0 if digits won't do.
    """

    def __init__(self, mark: Mark, exponents: bool) -> None:
        self.mark = mark
        kept = f"{END}0123456789{mark}{'eE+-' * exponents}".encode()
        self.rules = bytes.maketrans(b",\0", b". "), bytes(set(range(256)) - set(kept))

    def digits(self, text: bytes) -> str:
        return text.replace(b". ", b"").translate(*self.rules).decode()

    def __missing__(self, shape: bytes) -> float:
        value, size = value_of(shape.decode(), self.mark), number(self.digits(shape), ".")
        if size is not None and abs(size) == abs(value):
            return self.setdefault(shape, 1 if size == value else -1)
        return self.setdefault(shape, value if math.isnan(value) else 0)

    def read(self, texts: np.ndarray) -> Floats:
        joined = END.join(texts.ravel().tolist()).encode()
        shapes = joined.translate(SHAPE).split(END.encode())
        values = np.fromiter(map(self.__getitem__, shapes), float, texts.size).reshape(texts.shape)
        regular, odd = np.abs(values) == 1, values == 0
        if regular.any():
            joined = joined if regular.all() else END.join(texts[regular].tolist()).encode()
            values[regular] *= np.loadtxt([self.digits(joined)])
        known = {text: value_of(text, self.mark) for text in set(texts[odd])}
        values[odd] = [known[text] for text in texts[odd]]
        return values


def parse(body: Body, forms: list[Form]) -> Job[tuple[Indices, list[Cells]]]:
    """The rows' numbers in the file, and the columns. Neighbours of one form go together."""
    runs = [(form, len(list(same))) for form, same in groupby(forms)]
    shapes = {form: Shapes(form.mark, form.exponents) for form in forms if form.mark}
    blocks = blocks_of(body.file_at(body.starts[0][1]), BLOCK_BYTES)
    lines = sum(int(np.count_nonzero(np.frombuffer(b, np.uint8) == ord("\n"))) for b in blocks)
    most = min(LIMITS.table_rows, LIMITS.table_cells // len(forms))  # and a few that are left out
    size = len(forms), 1 + min(lines, len(body.data) - lines, most + most // 100 + 20)
    reserve("table", 12 * math.prod(size))
    values, codes, numbers = np.empty(size), np.zeros(size, np.int32), np.empty(size[1], np.intp)
    texts = [defaultdict(count(1).__next__, {"": 0}) for _ in forms]
    end, turns = 0, Turns()
    for block, parts in body.blocks([(float if form.plain else object, n) for form, n in runs]):
        rows, end, left = slice(end, end + len(block)), end + len(block), 0
        if end > size[1]:
            check_cells(end, len(forms))
        numbers[rows] = block
        for (form, width), cells in zip(runs, parts, strict=True):
            found = values[left : left + width, rows]
            if cells.dtype != object:
                found[:] = cells.T
            elif len(block):
                found[:] = shapes[form].read(cells.T) if form.mark else np.nan
                for place, words in enumerate(np.isnan(found), left):
                    coded = map(texts[place].__getitem__, cells[words, place - left].tolist())
                    codes[place, rows][words] = np.fromiter(coded, np.int32)
            left += width
        yield from turns.offer()
    columns = zip(values[:, :end], codes[:, :end], texts, forms, strict=True)
    return numbers[:end], [Cells(v, c, list(t), form.mark) for v, c, t, form in columns]
