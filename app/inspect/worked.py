"""Workings from a tape, as equations that the page fills and prints like any others."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, NotRequired

import numpy as np
from typing_extensions import TypedDict

from nncore.arrays import Array, Indices
from nncore.tape import Tape, working
from nncore.tape.working import Applied, Gathered, Numbers, working_of

from ..wire import WireArray
from .formulas import Equation, Tree, filled_in
from .recorded import Phase
from .variables import symbol_of

MOST_STEPS = 12


class NamedArray(NamedTuple):
    ids: Indices
    per_sample: bool = False
    """Whether its first axis counts the samples."""
    step: bool = False
    """Whether one of its numbers gets a line of its own, before the line that uses it."""
    phase: Phase | None = None
    """For an array that lies inside a layer: the pass that makes it."""


class WorkedTerms(TypedDict):
    """One number of an array, or one for each term of a sum."""

    array: str
    """Empty if the code gave it no name."""
    cells: list[int]
    """Where each lies in the flattened sample, or array. −1 is padding."""
    values: WireArray
    axis: str
    """The sum that they are the terms of. Along n they are each sample's share of a sum."""
    role: Literal["value", "gradient", "slope"]
    total: NotRequired[float]


class WorkedArray(TypedDict):
    shape: list[int]
    """Without the samples."""
    symbol: str
    phase: Phase | None


class WorkedCell(TypedDict):
    equations: list[Equation]
    """The last is the cell's own. In them `["sum_n", the chosen sample's part, every share]`."""
    terms: dict[str, WorkedTerms]
    arrays: dict[str, WorkedArray]


class Sheet:
    """The lines that work out one number. Where arrays share a number, the first names it."""

    def __init__(self, tape: Tape, arrays: Mapping[str, NamedArray], sample: int = 0) -> None:
        self.tape, self.arrays, self.sample = tape, arrays, sample
        self.names = ["", *arrays]
        self.owners, self.places = np.zeros((2, tape.size), np.int32)
        for owner, name in reversed(list(enumerate(arrays, start=1))):
            ids = arrays[name].ids.ravel()
            self.owners[ids], self.places[ids] = owner, np.arange(ids.size)
        for operation in tape.operations:
            if operation.kind == "constant":
                self.owners[operation.ids] = 0
        self.reply = WorkedCell(equations=[], terms={}, arrays={})
        self.done: set[int] = set()
        self.opened: list[str] = []
        """The arrays whose lines are being written. Their earlier steps in time get none."""
        self.sums = 0

    def name_of(self, number: int) -> str:
        return self.names[int(self.owners[number])]

    def tree_of(self, name: str, place: int) -> working.Tree:
        """`place` is in the whole array, flattened. A number that was only moved is its source."""
        ids = self.arrays[name].ids.flat[[place]]
        if self.name_of(ids[0]) not in (name, ""):
            return Numbers(ids, self.tape.values[ids])
        if not self.tape.maker_of(ids[0]).operands:
            return float(self.tape.values[ids[0]])
        return working_of(self.tape, int(ids[0]), self.name_of)

    def add(self, name: str, place: int, tree: working.Tree | None = None) -> None:
        """A line for this number, after those of its steps."""
        ids = self.arrays[name].ids.flat[[place]]
        self.done.add(int(ids[0]))
        self.opened.append(name)
        right = self.written(self.tree_of(name, place) if tree is None else tree)
        self.opened.pop()
        target = self.kept(name, np.array([place]), self.tape.values[ids])
        self.reply["equations"].append({"target": target, "tree": right})

    def add_other_samples(self, shares: Array, total: float) -> None:
        """The last line is only one sample's share of its result."""
        last = self.reply["equations"][-1]
        last["tree"] = ["sum_n", last["tree"], self.kept_shares(shares, total)]
        self.reply["terms"][last["target"]]["values"] = np.array([total])

    def written(self, tree: working.Tree, axis: str = "", chosen: Any = ...) -> Tree:
        """Within the sum `axis`, only the `chosen` terms are written."""
        match tree:
            case Numbers(ids, values, role):
                return self.term(Numbers(ids[chosen], values[chosen], role), axis)
            case Applied(text, operands):
                return filled_in(text, [self.written(each, axis, chosen) for each in operands])
            case Gathered():
                return self.gathered(tree)
        return tree

    def gathered(self, tree: Gathered) -> Tree:
        self.sums += 1
        axis, samples = f"k{self.sums}", self.samples_of(tree.body)
        if tree.function != "sum" or samples is None or (samples == self.sample).all():
            return [f"{tree.function}_{axis}", self.written(tree.body, axis)]
        shares = self.kept_shares(np.bincount(samples, tree.terms).astype(float), tree.terms.sum())
        if self.sample not in samples:
            return ["sum_n", shares]
        return [
            "sum_n",
            [f"sum_{axis}", self.written(tree.body, axis, samples == self.sample)],
            shares,
        ]

    def samples_of(self, tree: working.Tree) -> Indices | None:
        """The sample that each of a sum's terms belongs to, if they belong to samples."""
        if isinstance(tree, Applied):
            found = map(self.samples_of, tree.operands)
            return next((each for each in found if each is not None), None)
        if not isinstance(tree, Numbers) or np.ptp(self.owners[tree.ids]):
            return None
        array = self.arrays.get(self.name_of(tree.ids[0]))
        return self.places[tree.ids] // array.ids[0].size if array and array.per_sample else None

    def term(self, numbers: Numbers, axis: str) -> str:
        owners = self.owners[numbers.ids]
        name, number = self.names[owners.max()], int(numbers.ids[0])
        places = np.where((owners == owners.max()) & (owners > 0), self.places[numbers.ids], -1)
        is_step = name and self.arrays[name].step and (numbers.ids == number).all()
        if (
            is_step
            and name not in self.opened
            and number not in self.done
            and len(self.done) < MOST_STEPS
        ):
            self.add(name, places[0])
        return self.kept(name, places, numbers.values, axis, numbers.role)

    def kept(
        self, name: str, places: Indices, values: Array, axis: str = "", role: Any = "value"
    ) -> str:
        if name:
            ids, per_sample, _, phase = self.arrays[name]
            ids = ids[0] if per_sample else ids
            places = np.where(places < 0, -1, places % ids.size)
            self.reply["arrays"][name] = WorkedArray(
                shape=list(ids.shape), symbol=symbol_of(name), phase=phase
            )
        key = f"t{len(self.reply['terms'])}_{name}"
        terms = WorkedTerms(array=name, cells=places.tolist(), values=values, axis=axis, role=role)
        self.reply["terms"][key] = terms
        return key

    def kept_shares(self, shares: Array, total: float) -> str:
        key = self.kept("", np.array([], int), shares, "n")
        self.reply["terms"][key]["total"] = float(total)
        return key
