"""Tables whose columns are named as pixels, as the page writes a folder of pictures.

The first column is `class`. The pixels are `ink_1_1`, `ink_1_2`, … by row and column, or the same
for `red`, `green` and `blue` in turn, from 0 to 255. A column `split` may say which rows are for
`train`, and which for `test`.
"""

import re
from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from .columns import Column
from .parsing import Cells

BRIGHTEST = 255
PIXEL = re.compile(r"(ink|red|green|blue)_(\d{1,4})_(\d{1,4})")
CHANNELS = {"ink": ["ink"], "blue": ["red", "green", "blue"]}  # By the last column's name.


def is_pixel(column: Column) -> bool:
    return column.kind == "number" and PIXEL.fullmatch(column.name) is not None


def shape_named_by(names: Sequence[str]) -> tuple[int, int, int] | None:
    """The channels, rows and columns of an image, if these are all of its pixels, in order."""
    last = PIXEL.fullmatch(names[-1]) if names else None
    if not last:
        return None
    channels, height, width = CHANNELS.get(last[1], []), int(last[2]), int(last[3])
    if len(channels) * height * width != len(names):
        return None
    places = product(channels, range(1, height + 1), range(1, width + 1))
    in_order = list(names) == ["{}_{}_{}".format(*each) for each in places]
    return (len(channels), height, width) if in_order else None


def named_shape(columns: Sequence[Column]) -> tuple[int, int, int] | None:
    return shape_named_by([each.name for each in columns]) if all(map(is_pixel, columns)) else None


def is_pictures(header: Sequence[str]) -> bool:
    return header[0] == "class" and bool(shape_named_by(list(filter(PIXEL.fullmatch, header))))


def holds_pictures(columns: Sequence[Column]) -> bool:
    return is_pictures([column.name for column in columns])


def folder_names(name: str, cells: Cells) -> Column:
    """Each is a class as it is written: 01 isn't 1, A isn't a, and NA is no gap."""
    texts = [text.strip() for text in cells.texts]
    used = {texts[code] for code in np.unique(cells.codes)} - {""}
    levels = sorted(used, key=lambda text: text.zfill(20) if text.isdecimal() else text)
    position = {level: float(index) for index, level in enumerate(levels)}
    values = np.array([position.get(text, np.nan) for text in texts])[cells.codes]
    return Column(name, "text" if levels else "empty", values, len(levels), levels)


def given_test_rows(columns: Sequence[Column]) -> NDArray[np.bool_] | None:
    for column in columns:
        divides = column.name == "split" and sorted(column.levels) == ["test", "train"]
        if divides and holds_pictures(columns):
            tested: NDArray[np.bool_] = column.values == column.levels.index("test")
            return tested
    return None
