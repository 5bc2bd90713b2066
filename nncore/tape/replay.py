"""A program, bound to arrays: a list of NumPy calls into fixed buffers.

On small arrays a call costs far more than its arithmetic, so each step becomes the cheapest calls
that give its result. With `count`, every result has a leading axis of that length, and so may any
input: that is a stack of networks.
"""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .program import Program, Region, Step, View

Call = Callable[[], object]
Buffer = NDArray[Any]

# Broadcasting or converting an operand makes a ufunc take its slow way, at four times the cost of
# a plain copy. That matters for few numbers, and for short rows.
FEW_NUMBERS, SHORT_ROW = 1024, 16


class Replay:
    """`arrays` are the inputs and outputs, contiguous and in float64. Set `rng` before a draw."""

    def __init__(
        self, program: Program, arrays: Mapping[str, Buffer], count: int | None = None
    ) -> None:
        self.stack = () if count is None else (count,)
        self.sizes = program.sizes
        self.regions: dict[Region, Buffer] = {**arrays, **program.constants}  # type: ignore[dict-item]
        for region, dtype in program.dtypes.items():
            if region not in self.regions:
                stack = () if region in program.draws else self.stack
                self.regions[region] = np.empty((*stack, self.sizes[region]), dtype)
        self.rng: Any = None
        self.calls: list[Call] = []
        self.scratch: dict[tuple[int, tuple[int, ...]], Buffer] = {}
        for step in program.steps:
            operands = [self.array(view) for view in step.operands]
            getattr(self, step.kind)(step, self.array(step.out), *operands)

    def __call__(self) -> None:
        for call in self.calls:
            call()

    def array(self, view: View) -> Buffer:
        region, size = self.regions[view.region], self.sizes[view.region]
        strides = (size if region.size > size else 0,) * len(self.stack) + view.strides
        byte = region.itemsize
        in_bytes = [stride * byte for stride in strides]
        return np.ndarray(
            self.stack + view.shape, region.dtype, region, view.offset * byte, in_bytes
        )

    def add(self, function: Callable[..., object], *arguments: Any, **options: Any) -> None:
        self.calls.append(partial(function, *arguments, **options))

    def draw(self, step: Step, out: Buffer) -> None:
        shared = self.regions[step.out.region]
        self.calls.append(lambda: self.rng.random(out=shared))

    def copy(self, step: Step, out: Buffer, source: Buffer) -> None:
        taken, put = step.picks or (slice(None), slice(None))
        if isinstance(taken, slice):
            self.add(out.__setitem__, (..., put), source[..., taken])
        else:
            self.calls.append(lambda: out.__setitem__((..., put), source[..., taken]))

    def elementwise(self, step: Step, out: Buffer, *operands: Buffer) -> None:
        function = step.function
        plain = [self.conformed(each, place, out) for place, each in enumerate(operands)]
        if function is np.where:
            chosen = operands[0]
            self.calls.append(lambda: np.copyto(out, np.where(chosen, *operands[1:])))
        elif function in (np.maximum, np.minimum):  # These take `out` only by name.
            self.add(function, *plain, out=out)
        else:
            self.add(function, *plain, out)

    def conformed(self, operand: Buffer, place: int, out: Buffer) -> Buffer:
        """One number, or else, where it pays, a contiguous array of floats."""
        dtype = out.dtype if out.dtype == float else operand.dtype
        if not any(operand.strides) and operand.dtype == dtype:
            return operand[(0,) * operand.ndim + (...,)]
        conforms = operand.flags.c_contiguous and operand.dtype == dtype
        if conforms or dtype.kind != "f" or (out.size > FEW_NUMBERS and out.shape[-1] >= SHORT_ROW):
            return operand
        if (place, out.shape) not in self.scratch:
            self.scratch[place, out.shape] = np.empty(out.shape)
        self.add(self.scratch[place, out.shape].__setitem__, ..., operand)
        return self.scratch[place, out.shape]

    def product(self, step: Step, out: Buffer, a: Buffer, b: Buffer) -> None:
        if out.ndim == 2:
            self.add(a.dot, b, out)
        else:
            self.add(np.matmul, a, b, out)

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
            if length <= min(SHORT_ROW, 3 + len(rows) // 12):
                for k in range(1, length):
                    self.add(function, out if k > 1 else rows[:, 0], rows[:, k], out=out)
                return None
            return self.add(function.reduce, rows, 1, None, out)
        if by_columns and function is np.add:
            matrix = a.reshape(*self.stack, length, results)
            out = out.reshape(*self.stack, 1, results)
            return self.product(step, out, np.ones((1, length)), matrix)
        axes = tuple(axis + len(self.stack) for axis in step.axes)
        return self.add(function.reduce, a, axes, None, out, True)
