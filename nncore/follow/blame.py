"""Finds the first wrong line.

A value made on the way back is sound if it is a multiple of a true gradient, or feeds one that is.
Each edge's share and the running sums count as true gradients too.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Indices
from ..tape.gradients import pass_back
from .graph import FEW, Graph, Line, bits, members

TOLERANCE = 2e-4


def multiple(mine: Array, true: Array) -> float | None:
    """How many times `true` is `mine`, if it is a multiple at all."""
    size = np.vdot(true, true)
    factor = np.vdot(mine, true) / size if size else 0
    near = np.linalg.norm(mine - factor * true) <= TOLERANCE * np.linalg.norm(mine)
    return float(factor) if factor and np.isfinite(factor) and near else None


def same(a: float, b: float) -> bool:
    return math.isclose(abs(a), abs(b), rel_tol=10 * TOLERANCE)


class Objective:
    """A loss is known by its gradient `seeds` at some `ids`. `old` is the set of operations that
    made the arrays whose gradients are wanted."""

    split_ties = True
    """Or else each of a maximum's equal winners gets all of its gradient."""

    def __init__(self, graph: Graph, old: int, ids: Indices, seeds: Array) -> None:
        self.graph, self.old, self.ids, self.seeds = graph, old, ids, seeds

    @cached_property
    def forward(self) -> int:
        return self.graph.behind_ids(self.ids)

    def passes(self, gradients: Array) -> Iterator[tuple[Indices, Array]]:
        graph = self.graph
        np.add.at(gradients, self.ids, self.seeds)
        moving = [i for i in members(self.forward) if graph.ancestors[i] & self.old]
        steps = [graph.operations[i] for i in moving if not self.old >> i & 1]
        return pass_back(graph.tape.values, steps, gradients, self.split_ties)

    def gradients(self) -> Array:
        gradients = np.zeros(self.graph.tape.size)
        for _ in self.passes(gradients):
            pass
        return gradients


@dataclass(frozen=True)
class Match:
    factor: float
    """Positive where the true gradient's signs are balanced, as then its sign can't be told."""
    telling: bool


def signature(values: Array) -> tuple[float, ...]:
    """A norm, and four figures that depend on neither the scale nor the order of the numbers."""
    norm = float(np.linalg.norm(values))
    unit = np.ravel(values) / (norm or 1)
    squares = unit * unit
    sizes = np.abs(unit)
    # Where the numbers are alike in size, only the largest tells small changes.
    return norm, *map(float, (sizes.sum(), squares @ squares, squares @ unit, sizes.max(initial=0)))


class Suspects:
    """Among the `backward` operations. The others that it is given end in a gradient: a `failing`
    one, which is `spoiled` unless only its scale is off, or a `passing` one. Right gradients are
    `factor` times the true ones."""

    def __init__(
        self,
        loss: Objective,
        backward: list[int],
        failing: list[int],
        spoiled: list[int],
        passing: list[int],
        factor: float,
    ) -> None:
        self.loss, self.graph, self.backward, self.factor = loss, loss.graph, backward, factor
        self.failing, self.spoiled = self.graph.behind(failing), self.graph.behind(spoiled)
        self.passing, self.last = self.graph.behind(passing), max(failing, default=0)

    def true_gradients(self) -> Iterator[Array]:
        loss = self.loss
        gradients = np.zeros(self.graph.tape.size)
        yield loss.seeds
        for ids, share in loss.passes(gradients):
            if self.graph.behind_ids(ids) & loss.old:
                yield share
                yield gradients[np.unique(ids)]
        for index in members(loss.forward):
            if self.graph.ancestors[index] & loss.old:
                yield gradients[self.graph.operations[index].ids]

    @cached_property
    def matches(self) -> dict[int, Match]:
        signatures, small = [], defaultdict(list)
        for each in self.true_gradients():
            signatures.append(signature(each))
            if each.size <= FEW and signatures[-1][0]:
                small[each.size].append(np.sort(np.abs(each), None) / signatures[-1][0])
        table = np.array(signatures)
        sorted_sizes = {size: np.array(each) for size, each in small.items()}
        table = table[table[:, 0] > 0]
        table, found = table[table[:, 1].argsort(kind="stable")], {}
        for index in self.backward:
            operation = self.graph.operations[index]
            if operation.dtype.kind != "f":
                continue
            norm, *figures = signature(self.graph.values(operation.ids))
            margin = TOLERANCE / 4 * figures[0]
            rows = table[
                slice(*table[:, 1].searchsorted([figures[0] - margin, figures[0] + margin]))
            ]
            rows = rows[(np.abs(np.abs(rows[:, 1:]) - np.abs(figures)) <= margin).all(axis=1)]
            factors = norm / rows[:, 0] * np.where(rows[:, 3] * figures[2] < -1e-9, -1, 1)
            telling = abs(figures[2]) < 0.9999 and abs(figures[0] ** 2 * figures[1] - 1) > 1e-6
            factors = np.sort(factors)[::-1] if len(factors) < 50 else factors
            usual = [k for k in factors[:50] if same(k, 1) or same(k, self.factor)]
            sizes = np.abs(self.graph.values(operation.ids))
            if telling and len(rows) and not usual and sizes.size in sorted_sizes:
                # A few numbers can have a true gradient's figures by chance.
                errors = np.linalg.norm(sorted_sizes[sizes.size] - np.sort(sizes) / norm, axis=1)
                if errors.min() > TOLERANCE:
                    continue
            if norm and (usual or (telling and len(rows))):
                found[index] = Match(float(max(usual, default=factors[0])), telling)
        return found

    @cached_property
    def unsound(self) -> list[int]:
        """The operations that spoil a failing gradient, in order."""
        graph = self.graph
        sound = graph.behind(self.matches) | self.passing
        suspects = self.spoiled & ~sound
        return [index for index in self.backward if suspects >> index & 1]

    @cached_property
    def rescaled(self) -> list[int]:
        """Sound operations at a scale that no right gradient passes through."""
        fine = [m.factor for i, m in self.matches.items() if self.passing >> i & 1]
        fine = fine or [abs(self.factor), 1.0]
        return [
            index
            for index, match in self.matches.items()
            if (self.failing & ~self.passing) >> index & 1
            and not any(same(match.factor, k) and match.factor * k > 0 for k in fine)
        ]

    @cached_property
    def first(self) -> int:
        return next(iter(self.unsound or self.rescaled), self.last)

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
            telling = graph.operations[maker].kind == "product" or len(readers) > 1
            if dead_end and telling and "elementwise" not in kinds:
                return self.handed_out(maker) or graph.line(maker)
        stack = stacks[index]
        fine = [i for i in members(sound | self.loss.forward) if stacks[i][0] == stack[0]]
        depth = 0
        while depth + 1 < len(stack) and any(
            stacks[i][: depth + 1] == stack[: depth + 1] for i in fine
        ):
            depth += 1
        return stack[depth if depth < 3 and all(stacks[i] != stack for i in fine) else 0][:2]

    def handed_out(self, index: int) -> Line | None:
        """The call that got this gradient from a layer that only multiplies and adds. Such a layer
        has no step to leave out, so its caller has left out a layer."""
        graph, stacks = self.graph, self.graph.tape.stacks
        owner, dot, _ = stacks[index][0].function.partition(".")
        own = {
            graph.operations[i].function
            for i in members(self.loss.forward)
            if graph.ancestors[i] & self.loss.old & ~(1 << i)
            and any(frame.function.startswith(owner + dot) for frame in stacks[i])
        }
        linear = dot and own and own <= {np.matmul, np.add}
        return stacks[index][1][:2] if linear and len(stacks[index]) > 1 else None

    def lines(self) -> list[Line]:
        """Where a mend may lie, the likeliest first."""
        stacks = self.graph.tape.stacks
        only = [i for i in self.backward if (self.failing & ~self.passing) >> i & 1]
        order = [self.first, *self.unsound[:12], *self.rescaled[:6], *only]
        order += [i for i in self.backward if self.failing >> i & 1]
        lines = [(frame.file, frame.line) for i in order for frame in stacks[i][:2]]
        return list(dict.fromkeys([self.first_line(), *lines]))
