"""One number's working, read from the ids on a tape, however the code moved its arrays about.

A working is a tree that ends at numbers which have a name. The terms of a sum stay together, as
arrays of ids, so a sum of 10,000 products is as small a tree as one of two.
"""

from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from ..arrays import Array, Indices
from .gradients import gradients_of, passed_back
from .reach import read_by
from .recording import Operation, Recorded, Tape
from .texts import TEXTS, text_of


class Numbers(NamedTuple):
    """One number, or one for each term of a sum. A slope is that of the number with its id."""

    ids: Indices
    values: Array
    role: Literal["value", "gradient", "slope"] = "value"


class Applied(NamedTuple):
    """`text` is a formula, with {0} and {1} for its operands."""

    text: str
    operands: tuple["Tree", ...]


class Gathered(NamedTuple):
    """The sum, the largest or the smallest of some terms. `terms` are their values."""

    function: str
    body: "Tree"
    terms: Array


Tree: TypeAlias = float | Numbers | Applied | Gathered
Naming: TypeAlias = Callable[[int], str | None]

GATHERING: dict[Any, str] = {np.add: "sum", np.matmul: "sum", np.maximum: "max", np.minimum: "min"}
TIMES = TEXTS[np.multiply]


def working_of(tape: Tape, number: int, name_of: Naming) -> Tree:
    """How the number with this id was made. If no formula made it, that is the number itself."""
    return Reader(tape, name_of).working(number)


class Reader:
    def __init__(self, tape: Tape, name_of: Naming) -> None:
        self.tape, self.name_of = tape, name_of
        self.firsts = np.array([operation.first for operation in tape.operations])

    def working(self, number: int) -> Tree:
        operation = self.tape.maker_of(number)
        function = GATHERING.get(operation.function)
        if function and operation.kind != "elementwise":
            return self.gathered(operation, number)
        if not function:
            return self.opened(np.array([number]), alone=True)
        parts = list(self.run_of(operation.function, number))
        if function == "sum":  # A buffer of zeros that the code added into is no term.
            parts = [each for each in parts if not self.is_constant(each, 0)] or parts[:1]
        else:  # Nor is a border that can never win.
            parts = [each for each in parts if not self.is_constant(each, np.inf)]
        # Where several sums are added up, as col2im does, the terms are those of them all.
        makers = [self.tape.maker_of(each) for each in parts]
        sums = len(parts) > 2 or (len(parts) == 2 and makers[0] is makers[1])
        trees = [
            self.gathered(maker, each)
            if maker.kind == "product" and (sums or len(parts) == 1)
            else self.term(np.array([each]), alone=True)
            for each, maker in zip(parts, makers, strict=True)
        ]
        return self.joined(operation.function, trees, self.tape.values[parts])

    def is_constant(self, number: int, size: float) -> bool:
        constant = self.tape.maker_of(number).kind == "constant"
        return constant and abs(self.tape.values[number]) == size

    def run_of(self, function: Any, number: int) -> Iterator[int]:
        """The operands of a + b + c, or of max(max(a, b), c), in their order."""
        waiting = [number]
        while waiting:
            each = waiting.pop()
            operation = self.tape.maker_of(each)
            continues = operation.kind == "elementwise" and operation.function is function
            if continues and (each == number or not self.name_of(each)):
                waiting += [int(ids.flat[each - operation.first]) for ids in operation.operands][
                    ::-1
                ]
            else:
                yield each

    def joined(self, function: Any, trees: list[Tree], values: Array) -> Tree:
        """Parts of one form become the terms of one sum."""
        name = GATHERING[function]
        groups: dict[object, list[int]] = {}
        for k, tree in enumerate(trees):
            groups.setdefault(self.form_of(tree), []).append(k)
        parts: list[Tree] = []
        for places in groups.values():
            alike = [trees[k] for k in places]
            if isinstance(alike[0], Gathered) and alike[0].function == name:
                parts.append(concatenated(alike))
            elif len(alike) > (2 if name == "sum" else 1) and not has_sum(alike[0]):
                parts.append(Gathered(name, concatenated(alike), values[places]))
            else:
                parts += alike
        return chained(TEXTS[function], parts)

    def form_of(self, tree: Tree) -> object:
        match tree:
            case Numbers(ids, _, role):
                return role, self.name_of(self.typical(ids))
            case Applied(text, operands):
                return text, *map(self.form_of, operands)
            case Gathered(function, body, _):
                return function, self.form_of(body)
        return tree

    def gathered(self, operation: Operation, number: int) -> Gathered:
        if operation.kind == "product":
            return self.products(operation, np.array([number]))
        place = np.unravel_index(number - operation.first, operation.shape)
        along = tuple(slice(None) if k in operation.axes else at for k, at in enumerate(place))
        ids = operation.operands[0][along].ravel()
        makers, which = self.makers(ids)
        made = np.array([each.kind != "constant" for each in makers])[which]
        if operation.function is np.add and made.any():  # Zeros that fill up a row are no terms.
            ids = ids[made | (self.tape.values[ids] != 0)]
        (inner, *others), _ = self.makers(ids)
        if (
            operation.function is np.add
            and inner.kind == "product"
            and not others
            and not self.name_of(int(ids[0]))
        ):
            return self.products(inner, ids)
        return Gathered(GATHERING[operation.function], self.term(ids), self.tape.values[ids])

    def products(self, operation: Operation, ids: Indices) -> Gathered:
        """The terms of these cells of a product of matrices, as one sum."""
        *stack, rows, columns = np.unravel_index(ids - operation.first, operation.shape)
        left, right = operation.operands
        a, b = left[(*stack, rows)].ravel(), right.mT[(*stack, columns)].ravel()
        terms = self.tape.values[a] * self.tape.values[b]
        return Gathered("sum", Applied(TIMES, (self.term(a), self.term(b))), terms)

    def makers(self, ids: Indices) -> tuple[list[Operation], Indices]:
        """The operations that made these ids, and which of them made each."""
        found, which = np.unique(np.searchsorted(self.firsts, ids, "right"), return_inverse=True)
        return [self.tape.operations[k - 1] for k in found], which

    def typical(self, ids: Indices) -> int:
        """One that is not padding, if there is one."""
        makers, which = self.makers(ids)
        real = next((k for k, each in enumerate(makers) if each.kind != "constant"), 0)
        return int(ids[np.argmax(which == real)])

    def term(self, ids: Indices, alone: bool = False) -> Tree:
        """`alone` says that it lies in no sum, and so may be one."""
        number, values = self.typical(ids), self.tape.values[ids]
        if self.name_of(number):
            return Numbers(ids, values)
        if self.tape.maker_of(number).kind == "constant" and (values == values[0]).all():
            return float(values[0])
        return self.working(number) if alone else self.opened(ids)

    def opened(self, ids: Indices, alone: bool = False) -> Tree:
        """The formula that made them, if one function made them all, value by value."""
        makers, which = self.makers(ids)
        function = makers[0].function
        alike = all(each.kind == "elementwise" and each.function is function for each in makers)
        text = text_of(function) if alike else None
        if not text:
            return Numbers(ids, self.tape.values[ids])
        operands = np.empty((len(makers[0].operands), len(ids)), int)
        for k, maker in enumerate(makers):
            places = ids[which == k] - maker.first
            operands[:, which == k] = [each.flat[places] for each in maker.operands]
        return Applied(text, tuple(self.term(each, alone) for each in operands))


def has_sum(tree: Tree) -> bool:
    nested = isinstance(tree, Applied) and any(map(has_sum, tree.operands))
    return nested or isinstance(tree, Gathered)


def concatenated(trees: list[Any]) -> Tree:
    """Trees of one form as one tree, with the numbers of them all."""
    first = trees[0]
    if isinstance(first, float):
        return first
    fields = list(zip(*trees, strict=True))
    if isinstance(first, Numbers):
        return Numbers(np.concatenate(fields[0]), np.concatenate(fields[1]), first.role)
    if isinstance(first, Gathered):
        return Gathered(first.function, concatenated(list(fields[1])), np.concatenate(fields[2]))
    return Applied(first.text, tuple(map(concatenated, map(list, zip(*fields[1], strict=True)))))


def chained(text: str, parts: list[Tree]) -> Tree:
    tree = parts[0]
    for part in parts[1:]:
        tree = Applied(text, (tree, part))
    return tree


def readers(
    tape: Tape, operation: Operation, side: int, places: tuple[Indices, ...]
) -> tuple[Indices, Numbers]:
    """The results that an operand's `places` went into, and the slope of each."""
    made = np.arange(operation.ids.start, operation.ids.stop).reshape(operation.shape)
    if operation.kind == "product":
        *stack, row, column = places
        other = operation.operands[1 - side]
        results = made.mT[(*stack, column)] if side else made[(*stack, row)]
        factors = (other.mT[(*stack, row)] if side else other[(*stack, column)]).ravel()
        return results.ravel(), Numbers(factors, tape.values[factors])
    operands = [tape.values[ids] for ids in operation.operands]
    slopes = passed_back(operation, tape.values[made], np.ones(made.shape), operands)[side]
    results = np.atleast_1d(np.broadcast_to(made, np.shape(slopes)))[places]
    if operation.function is np.multiply:
        factors = np.atleast_1d(operation.operands[1 - side])[places]
        return results, Numbers(factors, tape.values[factors])
    return results, Numbers(results, np.atleast_1d(slopes)[places].astype(float), "slope")


def linear_working(tape: Tape, number: int, ids: Indices, y: Indices) -> tuple[Tree, Indices]:
    """What a backward pass made from `ids`, the gradients of y: each that it read, times a slope.

    The places in `ids` of those that it read come with it.
    """
    places = np.flatnonzero(read_by(tape, np.array(number))[ids])
    read = ids.flat[places]
    slopes = gradients_of(Recorded(tape, number, np.dtype(float)))[read]
    body = Applied(
        TIMES, (Numbers(read, tape.values[read]), Numbers(y.flat[places], slopes, "slope"))
    )
    return Gathered("sum", body, tape.values[read] * slopes) if len(read) else 0.0, places
