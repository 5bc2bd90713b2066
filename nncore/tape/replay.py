"""A program, bound to arrays: a list of NumPy calls into fixed buffers.

On small arrays a call costs far more than its arithmetic, so each step becomes the cheapest calls
that give its result. With `count`, any input may have a leading axis of that length, and then so
has every result that depends on it: that is a stack of networks.
"""

import math
from collections.abc import Callable, Hashable, Mapping
from functools import partial
from operator import setitem
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..staggering import collides, staggered
from .program import Program, Region, Step, View

Call = Callable[[], object]
Buffer = NDArray[Any]

# Broadcasting or converting an operand makes a ufunc take its slow way, at four times the cost of
# a plain copy. That matters for few numbers, and for short rows.
FEW_NUMBERS, SHORT_ROW = 16_384, 16
TINY = 512
FEW_COLUMNS, MANY_ROWS = 3, 128
EXTREMES = {np.maximum: "argmax", np.minimum: "argmin"}


class Replay:
    """`arrays` are the inputs and outputs, contiguous and in float64. Set `rng` before a draw."""

    def __init__(
        self, program: Program, arrays: Mapping[str, Buffer], count: int | None = None
    ) -> None:
        self.count, self.sizes = count or 1, program.sizes
        self.regions: dict[Region, Buffer] = {**arrays, **program.constants}  # type: ignore[dict-item]
        self.constants = program.constants
        self.rng: Any = None
        self.calls: list[Call] = []
        self.scratch: dict[Hashable, Buffer] = {}
        self.draw(program.draws)
        for step in program.steps:
            region = step.out.region
            self.stack = (self.count,) if self.count > 1 and self.is_stacked(step) else ()
            operands = [self.array(view) for view in step.operands]
            if isinstance(region, int):
                shape = (*self.stack, self.sizes[region])
                self.regions[region] = self.buffer(region, shape, program.dtypes[region])
            getattr(self, step.kind)(step, self.array(step.out), *operands)

    def __call__(self) -> None:
        for call in self.calls:
            call()

    def is_stacked(self, step: Step) -> bool:
        """A copy may fill only part of a region, whose other parts differ between networks."""
        temporary = isinstance(step.out.region, int)
        regions = (view.region for view in (step.operands if temporary else [step.out]))
        return (temporary and step.kind == "copy") or any(
            self.regions[region].size > self.sizes[region] for region in regions
        )

    def buffer(self, name: Hashable, shape: tuple[int, ...], dtype: DTypeLike = float) -> Buffer:
        if (name, shape) not in self.scratch:
            self.scratch[name, shape] = np.empty(shape, dtype)
        return self.scratch[name, shape]

    def array(self, view: View) -> Buffer:
        """Equal views are one object, which spares a ufunc its test for overlap."""
        name, offset, shape, strides = view
        region, size = self.regions[name], self.sizes[name]
        if self.stack:
            shape, strides = self.stack + shape, (size if region.size > size else 0, *strides)
        key = (id(region), offset, shape, strides)
        if key not in self.scratch:
            in_bytes = [stride * region.itemsize for stride in strides]
            start = offset * region.itemsize
            self.scratch[key] = np.ndarray(shape, region.dtype, region, start, in_bytes)
        return self.scratch[key]

    def add(self, function: Callable[..., object], *arguments: Any) -> None:
        self.calls.append(partial(function, *arguments))

    def fill(self, out: Buffer, source: Buffer) -> None:
        """A copy pays for each row, so many short ones go each as one item, or by columns."""
        length = out.shape[-1] if source.ndim > 1 else 0
        if 1 < length < SHORT_ROW and out.size >= MANY_ROWS * length and out.dtype == source.dtype:
            if source.strides[-2:] == (0, out.itemsize):
                row = np.dtype((np.void, length * out.itemsize))
                out, source = out.view(row), source.view(row)
            elif length <= FEW_COLUMNS and not source.strides[-1]:
                for k in range(length):
                    self.add(setitem, out[..., k], ..., source[..., k])
                return
        self.add(setitem, out, ..., source)

    def draw(self, regions: list[int]) -> None:
        """One call gives the numbers that a call for each region in turn would."""
        if regions:
            ends = np.cumsum([self.sizes[region] for region in regions])
            drawn = np.empty(ends[-1])
            self.regions.update(zip(regions, np.split(drawn, ends[:-1]), strict=True))
            self.calls.append(lambda: self.rng.random(out=drawn))

    def copy(self, step: Step, out: Buffer, source: Buffer) -> None:
        if step.picks is None:
            self.add(setitem, out, ..., source)
            return
        taken, put = step.picks
        if isinstance(taken, slice):
            self.add(setitem, out, (..., put), source[..., taken])
        else:
            self.calls.append(lambda: out.__setitem__((..., put), source[..., taken]))

    def elementwise(self, step: Step, out: Buffer, *operands: Buffer) -> None:
        function = step.function
        if function is np.where:
            return self.choice(out, *operands)
        plain = [
            self.constant(view, out)
            if out.size <= TINY and self.is_number(view)
            else self.conformed(each, place, out)
            for place, (view, each) in enumerate(zip(step.operands, operands, strict=True))
        ]
        if function in EXTREMES:
            return self.extreme(function, out, *plain)
        return self.add(function, *plain, out)

    def is_number(self, view: View) -> bool:
        return view.region in self.constants and self.sizes[view.region] == 1

    def constant(self, view: View, out: Buffer) -> Buffer:
        """A ufunc begins sooner if all its operands have one shape."""
        number = self.regions[view.region]
        key = (number.tobytes(), out.shape)
        if key not in self.scratch:
            self.scratch[key] = np.full(out.shape, number[0])
        return self.scratch[key]

    def extreme(self, function: Any, out: Buffer, a: Buffer, b: Buffer) -> None:
        self.calls.append(lambda: function(a, b, out=out))  # These take `out` only by name.

    def choice(self, out: Buffer, chosen: Buffer, yes: Buffer, no: Buffer) -> None:
        if chosen.dtype == bool and yes.dtype == out.dtype and not any(yes.strides + no.strides):
            self.fill(out, self.conformed(no, 0, out))
            self.add(np.putmask, out, chosen, self.conformed(yes, 0, out))
        else:
            self.calls.append(lambda: np.copyto(out, np.where(chosen, yes, no)))

    def conformed(self, operand: Buffer, place: int, out: Buffer) -> Buffer:
        """One number, or else, where it pays, a contiguous array of floats."""
        dtype = out.dtype if out.dtype == float else operand.dtype
        if not any(operand.strides) and operand.dtype == dtype:
            return operand[(0,) * operand.ndim + (...,)]
        conforms = operand.flags.c_contiguous and operand.dtype == dtype
        if conforms or dtype.kind != "f" or (out.size > FEW_NUMBERS and out.shape[-1] >= SHORT_ROW):
            return operand
        copy = self.buffer(("operand", place), out.shape)
        self.fill(copy, operand)
        return copy

    def product(self, step: Step, out: Buffer, a: Buffer, b: Buffer) -> None:
        if collides(b) and out.shape[-2] > 1:
            self.calls.append(lambda: np.matmul(a, staggered(b), out))
        elif out.ndim == 2:
            self.add(a.dot, b, out)
        else:
            self.add(np.matmul, a, b, out)

    def row_extremes(self, function: Any, out: Buffer, rows: Buffer) -> None:
        """NumPy's `reduce` is slow to begin each row, so this goes by columns, or by places."""
        count, length = rows.shape
        if length <= FEW_COLUMNS:
            for k in range(1, length):
                self.extreme(function, out, out if k > 1 else rows[:, 0], rows[:, k])
        else:
            places = self.buffer("places", (count,), np.intp)
            self.add(getattr(rows, EXTREMES[function]), 1, places)
            self.add(np.add, places, np.arange(0, rows.size, length), places)
            self.add(rows.take, places, None, out, "clip")

    def reduction(self, step: Step, out: Buffer, a: Buffer) -> None:
        function, rank = step.function, len(step.out.shape)
        length, results = a.size // out.size, math.prod(step.out.shape)
        simple = a.flags.c_contiguous and a.dtype == out.dtype == float and length > 1
        by_rows = simple and step.axes == tuple(range(rank - len(step.axes), rank))
        by_columns = simple and step.axes == tuple(range(len(step.axes)))
        if by_rows and out.flags.c_contiguous:
            rows, out = a.reshape(-1, length), out.reshape(-1)
            if function is np.add:
                return self.add(rows.dot, np.ones(length), out)
            if function in EXTREMES:
                return self.row_extremes(function, out, rows)
        if by_columns and function is np.add:
            matrix = a.reshape(*self.stack, length, results)
            out = out.reshape(*self.stack, 1, results)
            return self.product(step, out, np.ones((1, length)), matrix)
        axes = tuple(axis + len(self.stack) for axis in step.axes)
        return self.add(function.reduce, a, axes, None, out, True)
