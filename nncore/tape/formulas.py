"""A tape's arithmetic as formulas for one number, in the syntax of `nncore.explanations`.

Axes that an operation lines up are one axis, and take one letter. An array that has a name gets a
formula of its own, and the others are written out where they are used.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from ..arrays import Indices
from .recording import NoRule, Operation, Tape
from .texts import COMPARISONS, TEXTS, choice

Axis = tuple[Operation, int]
INNER = 2
"""The axis that a product of two matrices adds along."""


class Axes:
    """Which axes of a tape's arrays are the same. Those of length 1 count for nothing."""

    def __init__(self, tape: Tape) -> None:
        self.tape = tape
        self.same: dict[Axis, Axis] = {}
        self.letters: dict[Axis, str] = {}
        for operation in tape.operations:
            if operation.kind == "product" and len(operation.shape) > 2:
                raise NoRule("matmul")
            for side, ids in enumerate(operation.operands):
                places = [(0, INNER), (INNER, 1)][side] if operation.kind == "product" else None
                self.line_up(ids, operation, places)

    def line_up(self, ids: Indices, like: Operation, places: tuple[int, ...] | None = None) -> None:
        """The array `ids` has the axes of `like`, or those of them that are at `places`."""
        source = maker(self.tape, ids)
        if not source.shape:
            return
        grid = np.indices(ids.shape, sparse=True)
        for axis, index in enumerate(np.unravel_index(ids - source.first, source.shape)):
            along = [
                k
                for k, size in enumerate(ids.shape)
                if size == source.shape[axis] and (index == grid[k]).all()
            ]
            if source.shape[axis] > 1:
                if not along:
                    raise NoRule("index")
                self.join((source, axis), (like, places[along[0]] if places else along[0]))

    def join(self, one: Axis, other: Axis) -> None:
        if self.root(one) != self.root(other):
            self.same[self.root(one)] = self.root(other)

    def root(self, axis: Axis) -> Axis:
        while axis in self.same:
            axis = self.same[axis]
        return axis

    def call(self, axis: Axis, letter: str) -> str:
        """Give an axis this letter, unless it has one. Returns the one that it has."""
        return self.letters.setdefault(self.root(axis), letter)

    def letters_of(self, operation: Operation, axes: list[int]) -> str:
        letters = "".join(self.letters.get(self.root((operation, k)), "") for k in axes)
        if len(set(letters)) < len(axes):
            raise NoRule("axes")
        return letters

    def of(self, operation: Operation) -> str:
        return self.letters_of(operation, [k for k, size in enumerate(operation.shape) if size > 1])

    def summed(self, operation: Operation) -> str:
        first = operation.operands[0]
        if operation.kind == "product":
            return self.letters_of(operation, [INNER] if first.shape[1] > 1 else [])
        return self.letters_of(operation, [k for k in operation.axes if first.shape[k] > 1])


def maker(tape: Tape, ids: Indices) -> Operation:
    """The one operation that made all of `ids`."""
    operation = tape.maker_of(int(ids.min()))
    if ids.max() >= operation.ids.stop:
        raise NoRule("concatenate")
    return operation


class Formulas:
    """A sum over the samples, n, is always the whole of a formula, or that over N.

    So its result tells what the samples that a reader isn't shown add up to.
    """

    def __init__(self, axes: Axes, names: Mapping[Operation, str]) -> None:
        self.tape, self.axes, self.names = axes.tape, axes, dict(names)

    def right_side(self, operation: Operation, whole: bool = True) -> str:
        if operation.kind == "constant":
            values = np.unique(self.tape.values[operation.ids])
            if len(values) > 1 or not np.isfinite(values).all():
                raise NoRule("constant")
            return f"{values[0]:.15g}"
        if not operation.operands:
            raise NoRule(operation.kind)
        self.axes.of(operation)  # It refuses an array that has one axis twice, as x·xᵀ has.
        operands = self.operands(operation)
        if operation.function in COMPARISONS:
            return self.choice(operation)
        if operation.kind == "elementwise":
            if operation.function not in TEXTS:
                raise NoRule(operation.function.__name__)
            if operation.function is np.where and self.is_bare_comparison(operands[0]):
                then, otherwise = map(self.term, operands[1:])
                return self.choice(operands[0], then, otherwise)
            mean = whole and operation.function is np.divide and self.names.get(operands[1]) == "N"
            return TEXTS[operation.function].format(*(self.term(each, mean) for each in operands))
        if operation.function not in (np.add, np.matmul):
            raise NoRule(operation.function.__name__)
        text = " * ".join(map(self.term, operands))
        for letter in sorted(self.axes.summed(operation)):
            text = f"sum_{letter}({text})"
        return text

    def is_bare_comparison(self, operation: Operation) -> bool:
        return operation.function in COMPARISONS and operation not in self.names

    def choice(self, comparison: Operation, *outcomes: str) -> str:
        return choice(comparison.function, *map(self.term, self.operands(comparison)), *outcomes)

    def term(self, operation: Operation, in_mean: bool = False) -> str:
        if operation not in self.names and not in_mean and self.adds_samples(operation):
            self.names[operation] = f"S{sum(map(self.adds_samples, self.names)) + 1}"
        return self.names.get(operation) or f"({self.right_side(operation, whole=False)})"

    def adds_samples(self, operation: Operation) -> bool:
        return operation.kind in ("reduction", "product") and "n" in self.axes.summed(operation)

    def operands(self, operation: Operation) -> list[Operation]:
        return [maker(self.tape, ids) for ids in operation.operands]

    def steps(self, operation: Operation, known: set[Operation]) -> Iterator[Operation]:
        """The named arrays on the way from those that are `known` to this one, perhaps repeated."""
        self.right_side(operation)  # It names the sums that need a formula of their own.
        yield from self.named_below(operation, known)

    def named_below(self, operation: Operation, known: set[Operation]) -> Iterator[Operation]:
        for operand in self.operands(operation):
            if operand in known:
                continue
            if operand in self.names:
                yield from self.steps(operand, known)
                yield operand
            else:
                yield from self.named_below(operand, known)
