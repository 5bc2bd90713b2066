"""Finds the first wrong line.

A value made on the way back is sound if it is a multiple of a true gradient, or feeds one that is.
Each edge's share and the running sums count as true gradients too.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nncore.arrays import Array

from .fitting import TOLERANCE, Comparison, Fit, same
from .graph import Line, bits, members
from .updates import SUMS


@dataclass(frozen=True)
class Match:
    factor: float
    """Positive where the true gradient's signs are balanced, as then its sign can't be told."""
    telling: bool


def signature(values: Array) -> tuple[float, float, float, float]:
    """A norm, and three figures that depend on neither the scale nor the order of the numbers."""
    norm = float(np.linalg.norm(values))
    unit = np.ravel(values) / (norm or 1)
    squares = unit * unit
    return norm, float(np.abs(unit).sum()), float(squares @ squares), float(squares @ unit)


class Blame:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.round = comparison, comparison.loss.round
        graph = self.graph = self.round.graph
        self.failing = graph.behind(fit.update.step for fit in comparison.faults)
        self.passing = graph.behind(
            fit.update.step for fit in comparison.fits if not fit.fault and fit.readings
        )
        self.backward = [
            index
            for index in members(self.round.fed & ~comparison.loss.forward)
            if graph.ancestors[index] & self.round.old
        ]

    def true_gradients(self) -> Iterator[Array]:
        loss = self.comparison.loss
        gradients = np.zeros(self.graph.tape.size)
        yield loss.seeds
        for ids, share in loss.passes(gradients):
            if self.round.varies(ids):
                yield share
                yield gradients[np.unique(ids)]
        for index in members(loss.forward):
            if self.graph.ancestors[index] & self.round.old:
                yield gradients[self.graph.operations[index].ids]

    @cached_property
    def matches(self) -> dict[int, Match]:
        table = np.array([signature(each) for each in self.true_gradients()])
        table = table[table[:, 0] > 0]
        found = {}
        for index in self.backward:
            operation = self.graph.operations[index]
            if operation.dtype.kind != "f":
                continue
            norm, *figures = signature(self.graph.values(operation.ids))
            near = np.abs(np.abs(table[:, 1:]) - np.abs(figures)) <= TOLERANCE / 4 * figures[0]
            rows = table[near.all(axis=1)]
            factors = norm / rows[:, 0] * np.where(rows[:, 3] * figures[2] < -1e-9, -1, 1)
            telling = abs(figures[2]) < 0.9999 and abs(figures[0] ** 2 * figures[1] - 1) > 1e-6
            usual = [k for k in factors if any(same(k, u) for u in (1, self.comparison.factor))]
            if norm and (usual or (telling and len(rows))):
                found[index] = Match(float((usual or factors)[0]), telling)
        return found

    @cached_property
    def unsound(self) -> list[int]:
        """The operations that spoil a failing gradient, in order."""
        graph = self.graph
        sound = graph.behind(self.matches) | self.passing
        spoiled = [fit for fit in self.comparison.faults if fit.fault == "gradient"]
        suspects = graph.behind(fit.update.step for fit in spoiled) & ~sound
        return [index for index in self.backward if suspects >> index & 1]

    @cached_property
    def rescaled(self) -> list[int]:
        """Sound operations at a scale that no right gradient passes through."""
        fine = [m.factor for i, m in self.matches.items() if self.passing >> i & 1]
        fine = fine or [abs(self.comparison.factor), 1.0]
        return [
            index
            for index, match in self.matches.items()
            if (self.failing & ~self.passing) >> index & 1
            and not any(same(match.factor, k) and match.factor * k > 0 for k in fine)
        ]

    @cached_property
    def first(self) -> int:
        faults = self.comparison.faults
        if all(fit.fault == "gradient" for fit in faults) and self.unsound:
            return self.unsound[0]
        fit = max(faults, key=lambda each: each.update.use)
        if fit.fault in ("drifts", "grows"):
            return self.first_addition(fit)
        right = [f.reading.factor for f in self.comparison.fits if not f.fault and f.reading]
        if fit.fault == "climbs" and fit.reading and fit.reading.factor * (right or [1])[0] > 0:
            return fit.update.step
        mine = self.graph.ancestors[fit.update.step]
        suspects = self.unsound if fit.fault == "gradient" else self.rescaled
        return next((index for index in suspects if mine >> index & 1), fit.update.step)

    def first_addition(self, fit: Fit) -> int:
        """Where something is first added to a right gradient, as a penalty is."""
        graph = self.graph
        made = graph.makers(fit.reading.ids)[-1] if fit.reading else fit.update.step
        for index in members(graph.ancestors[fit.update.step]):
            operation = graph.operations[index]
            after = index > made and graph.ancestors[index] >> made & 1
            adds = after and operation.function in SUMS
            if adds and all(graph.values(ids).any() for ids in operation.operands):
                return index
        return fit.update.step

    def first_line(self) -> Line:
        """A line that is sound for other callers is not at fault: its caller is, or a function
        that handed on a gradient unchanged."""
        graph, index = self.graph, self.first
        sound = graph.behind(self.matches) | self.passing
        stacks = graph.tape.stacks
        operands = bits(maker for makers in graph.parents[index] for maker in makers)
        for count, ids, stack in reversed(graph.tape.returns):
            makers = graph.makers(ids)
            handed_on = count <= index and len(makers) == 1 and makers[0] in self.matches
            if (
                handed_on
                and operands >> makers[0] & 1
                and stacks[makers[0]][0][::3] != stack[0][::3]
            ):
                return stack[0].file, stack[0].line
        for maker in members(operands):
            # Nothing that is made from this gradient is sound, so a step after it was left out.
            readers = graph.readers[maker].values()
            kinds = {graph.operations[each].kind for each in readers}
            dead_end = maker in self.matches and not any(sound >> each & 1 for each in readers)
            if (
                dead_end
                and graph.operations[maker].kind == "product"
                and "elementwise" not in kinds
            ):
                return graph.line(maker)
        stack = stacks[index]
        same_place = [i for i in self.backward if sound >> i & 1 and stacks[i][0] == stack[0]]
        if same_place and len(stack) > 1 and all(stacks[i][1:2] != stack[1:2] for i in same_place):
            return stack[1].file, stack[1].line
        return stack[0].file, stack[0].line

    def lines(self) -> list[Line]:
        """Where a mend may lie, the likeliest first."""
        stacks = self.graph.tape.stacks
        only = [i for i in self.backward if (self.failing & ~self.passing) >> i & 1]
        order = [self.first, *self.unsound[:12], *self.rescaled[:6], *only]
        order += [i for i in self.backward if self.failing >> i & 1]
        lines = [(frame.file, frame.line) for i in order for frame in stacks[i][:2]]
        return list(dict.fromkeys([self.first_line(), *lines]))
