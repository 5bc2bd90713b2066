"""The first wrong line of a program, which may also be in an update."""

from functools import cached_property

import numpy as np

from nncore.follow.blame import Suspects
from nncore.follow.graph import Graph, Line, bits, members

from .fitting import Comparison, Fit
from .losses import meetings
from .optimisers import unscaled
from .updates import SUMS


def norms_in(graph: Graph, backward: list[int]) -> int:
    """Norms of finished gradients. A right gradient that is clipped by one vouches for no other."""
    products = graph.products & bits(backward)
    finished = bits(backward) & ~graph.behind(members(products))
    return bits(
        index
        for index in members(finished)
        if graph.operations[index].function in (np.sqrt, np.power)
        and graph.ids(index).size == 1
        and (graph.ancestors[index] & products).bit_count() > 1
    )


def ends_of(graph: Graph, fit: Fit) -> list[int]:
    """Where a right gradient ends: at its update, unless a norm of all gradients comes between."""
    if not fit.readings:
        return []
    own = graph.makers(unscaled(graph, fit.readings[-1].ids))
    others = graph.ancestors[fit.update.step] & ~graph.behind(own) & graph.products
    return own if others else [fit.update.step]


class Blame(Suspects):
    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.round = comparison, comparison.loss.round
        graph, faults = self.round.graph, comparison.faults
        back = members(self.round.fed & ~comparison.loss.forward)
        back = [index for index in back if graph.ancestors[index] & self.round.old]
        norms = norms_in(graph, back) if any(fit.fault == "gradient" for fit in faults) else 0
        super().__init__(
            comparison.loss,
            backward=[index for index in back if not graph.ancestors[index] & norms],
            failing=[fit.update.step for fit in faults],
            spoiled=[fit.update.step for fit in faults if fit.fault == "gradient"],
            passing=[i for fit in comparison.fits if not fit.fault for i in ends_of(graph, fit)],
            factor=comparison.factor,
        )

    @cached_property
    def first(self) -> int:
        faults = self.comparison.faults
        if all(fit.fault == "gradient" for fit in faults) and self.unsound:
            return self.unsound[0]
        fit = max(faults, key=lambda each: each.update.use)
        if fit.culprit:
            return fit.culprit
        if fit.fault in ("drifts", "grows", "turns_back"):
            return self.first_addition(fit)
        right = [f.reading.factor for f in self.comparison.fits if not f.fault and f.reading]
        if fit.fault == "climbs" and fit.reading and fit.reading.factor * (right or [1])[0] > 0:
            return fit.update.step
        mine = self.graph.ancestors[fit.update.step]
        suspects = self.unsound if fit.fault == "gradient" else self.rescaled
        return next((index for index in suspects if mine >> index & 1), fit.update.step)

    def lines(self) -> list[Line]:
        """Where a gradient has the wrong sign, turning the update round would only hide that."""
        lines, updates = super().lines(), {self.graph.line(u.step) for u in self.round.updates}
        # A slope that comes out as 1 leaves its gradient looking sound.
        before = [i for i in self.backward if i < self.first and not self.passing >> i & 1][-3:]
        if not meetings(self.round):  # The error itself may be wrong, and be printed as the loss.
            before += members(self.round.fed & self.loss.forward)[-1:]
        near = [*self.overwriting()[:2], *self.handed_in(), *map(self.graph.line, reversed(before))]
        lines = list(dict.fromkeys([*lines[:1], *near, *lines]))
        fit = max(self.comparison.faults, key=lambda each: each.update.use)
        if fit.reading and fit.fault in ("drifts", "grows", "turns_back"):
            made, behind = (
                self.graph.makers(fit.reading.ids)[-1],
                self.graph.ancestors[fit.update.step],
            )
            own = [self.graph.line(i) for i in members(behind & ~self.passing) if i > made]
            lines = list(dict.fromkeys(own + lines))
        readings = [fit.reading for fit in self.comparison.faults if fit.fault == "climbs"]
        if any(each and each.factor * self.comparison.signed_factor < 0 for each in readings):
            lines.sort(key=updates.__contains__)
        return lines

    def handed_in(self) -> list[Line]:
        """A term of the first wrong sum may look sound because it is some other true gradient."""
        graph = self.graph
        if graph.operations[self.first].function is not np.add:
            return []
        terms = (makers[-1] for makers in graph.parents[self.first] if makers)
        return [graph.line(each) for each in terms if each in self.matches]

    def overwriting(self) -> list[Line]:
        """Where a sum of gradients is dropped unread, the next line may have overwritten it."""
        graph, sound = self.graph, bits(self.matches)
        dropped = (
            index
            for index in range(min(self.matches, default=self.first), self.first)
            if graph.operations[index].function in SUMS
            and graph.ancestors[index] & sound
            and not graph.readers[index]
        )
        return list(dict.fromkeys(graph.line(index + 1) for index in dropped))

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
