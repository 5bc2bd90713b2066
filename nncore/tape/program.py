"""A tape as a straight-line program: only what its outputs need, with a place for every result.

Numbers live in flat regions: one for each input and output, and a few that results take turns in.
An operand's ids nearly always step evenly through one result, and then it is a view of that
result's region, whatever moves made it.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, Indices
from .recording import NoRule, Operation, Recorded, Tape

Region = str | int
BYTES_PER_STEP = 1000


class View(NamedTuple):
    """`offset` and `strides` count numbers."""

    region: Region
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]


class Step(NamedTuple):
    """An operation, or a `copy`: of all its operand, or from places `picks[0]` to `picks[1]`."""

    kind: str
    function: Any
    operands: list[View]
    out: View
    axes: tuple[int, ...] = ()
    picks: tuple[Indices | slice, Indices | slice] | None = None


@dataclass(eq=False)
class Program:
    steps: list[Step] = field(default_factory=list)
    sizes: dict[Region, int] = field(default_factory=dict)
    shapes: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """Of the outputs."""
    dtypes: dict[int, np.dtype[Any]] = field(default_factory=dict)
    """Of the regions that results take turns in."""
    constants: dict[int, Array] = field(default_factory=dict)
    draws: list[int] = field(default_factory=list)

    @cached_property
    def nbytes(self) -> int:
        """About how much memory it holds."""
        picks = [step.picks[side] for step in self.steps if step.picks for side in (0, 1)]
        arrays = [*self.constants.values(), *(p for p in picks if isinstance(p, np.ndarray))]
        return BYTES_PER_STEP * len(self.steps) + sum(array.nbytes for array in arrays)


class SimplifyingTape(Tape):
    """It notes a cheaper operation, or none, where that gives the very same bits."""

    def elementwise(self, function: Any, *arguments: Any) -> Recorded:
        first, last = arguments[0], arguments[-1]
        if isinstance(first, Recorded) and first.dtype == float and isinstance(last, int | float):
            if function in (np.multiply, np.divide) and last == 1:
                return first.moved(first.ids.copy())
            if function is np.power and last == 2:
                return super().elementwise(np.square, first)
        return super().elementwise(function, *arguments)

    def one_hot(self, array: Recorded, index: Any) -> Recorded | None:
        """To move the rows that an index names would freeze it. A product takes it as an input."""
        if not (isinstance(index, Recorded) and index.dtype.kind == "i" and array.ndim == 2):
            return None
        marks: Any = index[..., np.newaxis] == np.arange(len(array))
        return self.elementwise(np.add, marks, 0.0)


def program_of(
    tape: Tape, inputs: Mapping[str, Operation], outputs: Mapping[str, Recorded]
) -> Program:
    """An output that has the name of an input replaces it, as an update replaces the weights."""
    if tape.looked:
        raise NoRule("if")
    return Planner(tape, inputs, outputs).program


def whole(region: Region, offset: int, shape: tuple[int, ...]) -> View:
    strides = tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
    return View(region, offset, shape, strides)


def even_strides(ids: Indices) -> tuple[int, ...] | None:
    corner = int(ids.flat[0])
    strides = tuple(
        int(ids[(0,) * axis + (1,)].flat[0]) - corner if length > 1 else 0
        for axis, length in enumerate(ids.shape)
    )
    places: Any = np.indices(ids.shape, sparse=True)
    return strides if (ids == sum(map(mul, strides, places), corner)).all() else None


def as_slice(places: Indices) -> Indices | slice:
    rising = len(places) == 1 or even_strides(places) == (1,)
    return slice(int(places[0]), int(places[-1]) + 1) if rising else places


def as_blocks(picks: Indices) -> Indices | None:
    """Both rows of `picks` in one shape along whose axes each steps evenly, if there is one."""
    shape: tuple[int, ...] = ()
    starts = picks
    while starts.shape[1] > 1:
        steps = np.diff(starts)
        breaks = np.flatnonzero((steps != steps[:, :1]).any(axis=0))
        length = int(breaks[0]) + 1 if breaks.size else starts.shape[1]
        if starts.shape[1] % length:
            return None
        shape, starts = (length, *shape), starts[:, ::length]
    blocks = picks.reshape(2, *(shape or (1,)))
    return None if None in map(even_strides, blocks) else blocks


class Planner:
    def __init__(
        self, tape: Tape, inputs: Mapping[str, Operation], outputs: Mapping[str, Recorded]
    ) -> None:
        self.tape, self.program = tape, Program()
        self.places = {made: whole(name, 0, made.shape) for name, made in inputs.items()}
        self.program.sizes |= {name: math.prod(made.shape) for name, made in inputs.items()}
        self.program.sizes |= {name: array.size for name, array in outputs.items()}
        self.program.shapes = {name: array.shape for name, array in outputs.items()}
        self.gathered: dict[bytes, int] = {}
        self.spare: dict[tuple[int, np.dtype[Any]], list[int]] = defaultdict(list)

        # What each output holds, in parts by the operation that made them.
        parts = [
            (name, maker, picks)
            for name, array in outputs.items()
            for maker, picks in self.parts_of(array.ids)
            if maker is not inputs.get(name) or not np.array_equal(*picks)
        ]
        needed, last_read = self.needed_by({maker for _, maker, _ in parts})
        homes = {
            maker: (name, int(picks[1][0]))
            for name, maker, picks in parts
            if maker.operands and self.can_write(maker, picks, last_read.get(inputs.get(name)))
        }
        kept = {maker for _, maker, _ in parts}
        for operation in needed:
            self.perform(operation, homes.get(operation))
            for source in self.sources_of(operation):
                if last_read[source] is operation and source.operands and source not in kept:
                    self.release(self.places[source].region)
        for name, maker, picks in parts:
            if homes.get(maker) != (name, int(picks[1][0])):
                self.copy(maker, whole(name, 0, (self.program.sizes[name],)), picks)

    def makers_of(self, ids: Indices) -> list[Operation]:
        if not ids.size:
            return []
        first = self.tape.maker_of(int(ids.min()))
        if ids.max() < first.ids.stop:
            return [first]
        operations = self.tape.operations
        numbers = np.searchsorted([each.first for each in operations], ids.ravel(), "right") - 1
        return [operations[number] for number in np.flatnonzero(np.bincount(numbers))]

    def sources_of(self, operation: Operation) -> dict[Operation, None]:
        return {maker: None for ids in operation.operands for maker in self.makers_of(ids)}

    def parts_of(self, ids: Indices) -> list[tuple[Operation, tuple[Indices, Indices]]]:
        """Each maker, with the places of its numbers in its own result, and in `ids`."""
        flat, parts = ids.ravel(), []
        for maker in self.makers_of(ids):
            here = np.flatnonzero((flat >= maker.first) & (flat < maker.ids.stop))
            parts.append((maker, (flat[here] - maker.first, here)))
        return parts

    def needed_by(self, makers: set[Operation]) -> tuple[list[Operation], dict[Any, Operation]]:
        """The operations that lead to these, and the last of them to read each result."""
        needed, last_read = [], dict[Any, Operation]()
        for operation in reversed(self.tape.operations):
            # A draw that is left out would shift the later ones.
            if operation in makers or operation in last_read or operation.kind == "draw":
                needed.append(operation)
                last_read = dict.fromkeys(self.sources_of(operation), operation) | last_read
        return needed[::-1], last_read

    @staticmethod
    def can_write(
        maker: Operation, picks: tuple[Indices, Indices], last_reader: Operation | None
    ) -> bool:
        """Whether a result can go straight into an output, over an input that is done with."""
        own, there = map(as_slice, picks)
        all_of_it = isinstance(own, slice) and len(picks[0]) == math.prod(maker.shape)
        in_place = last_reader is maker and maker.kind == "elementwise"
        done_with = last_reader is None or last_reader.first < maker.first or in_place
        return all_of_it and isinstance(there, slice) and done_with and maker.dtype == float

    def region(self, size: int, dtype: np.dtype[Any], fresh: bool = False) -> int:
        """One that was just let go of is still in the processor's cache."""
        if self.spare[size, dtype] and not fresh:
            return self.spare[size, dtype].pop()
        region = len(self.program.dtypes)
        self.program.sizes[region], self.program.dtypes[region] = size, dtype
        return region

    def release(self, region: Region) -> None:
        if isinstance(region, int):
            self.spare[self.program.sizes[region], self.program.dtypes[region]].append(region)

    def perform(self, operation: Operation, home: tuple[str, int] | None) -> None:
        kind, shape, size = operation.kind, operation.shape, math.prod(operation.shape)
        if kind == "input":
            return
        dtype = operation.dtype if operation.dtype.kind == "b" else np.dtype(float)
        operands = [self.view_of(ids) for ids in operation.operands]
        region, offset = home or (self.region(size, dtype, fresh=not operands), 0)
        self.places[operation] = out = whole(region, offset, shape)
        if kind == "constant":
            self.program.constants[int(region)] = self.tape.values[operation.ids].astype(dtype)
            return
        if kind == "draw":
            self.program.draws.append(int(region))
            return
        self.program.steps.append(Step(kind, operation.function, operands, out, operation.axes))

    def view_of(self, ids: Indices) -> View:
        makers, strides = self.makers_of(ids), even_strides(ids)
        if len(makers) == 1 and strides is not None:
            region, offset, *_ = self.places[makers[0]]
            return View(region, offset + int(ids.flat[0]) - makers[0].first, ids.shape, strides)
        # They are gathered in the order in which they lie, so a matrix serves its transpose too.
        order = np.argsort(np.negative(ids.strides), kind="stable")
        laid = ids.transpose(order)
        if (key := laid.tobytes()) not in self.gathered:
            self.gathered[key] = region = self.region(ids.size, np.dtype(float))
            for maker, picks in self.parts_of(laid):
                self.copy(maker, whole(region, 0, (ids.size,)), picks)
        view = whole(self.gathered[key], 0, laid.shape)
        strides = tuple(view.strides[axis] for axis in np.argsort(order))
        return view._replace(shape=ids.shape, strides=strides)

    def copy(self, maker: Operation, out: View, picks: tuple[Indices, Indices]) -> None:
        region, offset, shape, _ = self.places[maker]
        source = whole(region, offset, (math.prod(shape),))
        if (blocks := as_blocks(np.array(picks))) is None:
            sliced = as_slice(picks[0]), as_slice(picks[1])
            self.program.steps.append(Step("copy", None, [source], out, picks=sliced))
            return
        source, out = (
            View(view.region, view.offset + int(each.flat[0]), each.shape, even_strides(each) or ())
            for view, each in zip((source, out), blocks, strict=True)
        )
        self.program.steps.append(Step("copy", None, [source], out))
