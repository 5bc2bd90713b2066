"""An array as the page shows it: a window on its last two axes, with a label and a verdict."""

import math
from dataclasses import dataclass

import numpy as np

from nncore.arrays import Array
from nncore.messages import say

from .labels import gradient_label, label_of
from .nodes import Node
from .replies import ArrayWindow, Cell, GradientVerdict
from .walk import Mark, Walk

CHARACTER, LINE = 6.9, 16
"""The width of a letter and the height of a line, in a tile's label."""
LARGEST_CELL, WIDEST, TALLEST, NUMBER_WIDTH = 13, 64, 48, 46
MOST_COLUMNS, FEWEST_ROWS = 32, 6


@dataclass(frozen=True)
class Shown:
    """A node's value, or its true gradient."""

    node: Node
    gradient: bool = False


def as_matrix(shape: tuple[int, ...]) -> tuple[int, ...]:
    return (1, 1, *shape)[-2:]


def tile_cells(shape: tuple[int, ...]) -> tuple[int, int]:
    """A picture is shown whole, and a long batch by its first rows."""
    rows, columns = as_matrix(shape)
    columns = min(columns, MOST_COLUMNS)
    return min(rows, max(FEWEST_ROWS, columns)), columns


def tile_size(shape: tuple[int, ...]) -> tuple[float, float]:
    if math.prod(shape) == 1:
        return NUMBER_WIDTH, LINE + 4
    rows, columns = tile_cells(shape)
    across = max(2, min(LARGEST_CELL, WIDEST // columns))
    return columns * across, rows * max(2, min(LARGEST_CELL, TALLEST // rows, 2 * across))


def scaled(scale: float, label: str) -> str:
    if math.isclose(abs(scale), 1, rel_tol=1e-6):
        return label if scale > 0 else f"−{label}"
    return f"{scale:.4g} × {label}".replace("-", "−", scale < 0)


def verdict_of(mark: Mark, walk: Walk) -> GradientVerdict:
    true = scaled(mark.scale, gradient_label(mark.of, walk.nodes.tape))
    kind = "wrong" if not mark.right else "right_in_part" if mark.edges else "right"
    return {"right": mark.right, "text": say(f"graph.verdict_{kind}", true=true)}


def window_of(
    walk: Walk,
    shown: Shown,
    numbers: Array | None,
    cells: tuple[int, int],
    around: list[int] | None = None,
) -> ArrayWindow:
    """At most so many rows and columns of `numbers`, which hold the cell `around`."""
    node, tape = shown.node, walk.nodes.tape
    shape = node.ids.shape
    index = [0, 0, *(around or [0] * len(shape))]
    top, left = (
        max(0, min(at - at % most, size - most))
        for at, most, size in zip(index[-2:], cells, as_matrix(shape), strict=True)
    )
    corner = [*index[:-2], top, left][2:]
    if numbers is not None:
        sheet = np.reshape(numbers[tuple(corner[:-2])], as_matrix(shape))
        numbers = sheet[top : top + cells[0], left : left + cells[1]]
    mark = None if shown.gradient else walk.marks.get(node)
    return {
        "label": gradient_label(node, tape) if shown.gradient else label_of(node, tape),
        "shape": list(shape),
        "corner": Cell(array=node.number, gradient=shown.gradient, index=corner),
        "values": None if numbers is None else np.where(np.isfinite(numbers), numbers, 0),
        "overflows": numbers is not None and not np.isfinite(numbers).all(),
        "is_gradient": shown.gradient or mark is not None,
        "verdict": verdict_of(mark, walk) if mark else None,
    }


def room_for(window: ArrayWindow) -> tuple[float, float]:
    """The width and height of a tile with its label, and its verdict if it has one."""
    shape, verdict = tuple(window["shape"]), window["verdict"]
    width, height = tile_size(shape)
    sizes = 0.8 * len("×".join(map(str, shape))) + 1 if math.prod(shape) > 1 else 0
    sizes *= not window["corner"].gradient  # Its value, just above, gives the shape.
    words = max(len(window["label"]) + sizes, 0.85 * (len(verdict["text"]) + 2) if verdict else 0)
    return max(width, CHARACTER * words), height + LINE * (1 + bool(verdict)) + 2
