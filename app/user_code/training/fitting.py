"""Compares each update with a loss's true gradient, and finds the loss that fits best."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from nncore.arrays import Array, Indices
from nncore.follow.blame import same
from nncore.follow.graph import Graph, is_scalar, members
from nncore.tape import NoRule

from .losses import Loss, Meeting, meetings, own_losses, usual_losses
from .optimisers import LONGEST_OPTIMISER, fault_of_update, piled_up, turns_back
from .readings import (
    Reading,
    fits_as_a_whole,
    is_one_term,
    is_over_own_norm,
    is_preconditioned,
    readings_of,
)
from .running import Sources
from .updates import Round, Update

NEGLIGIBLE = 1e-11
LOSS_WORDS = re.compile(r"loss|cost|err|mse|entropy|objective|\b[JLE]\b", re.IGNORECASE)


def is_called_loss(loss: Loss, sources: Sources) -> bool:
    frames = (each for each in loss.graph.tape.stacks[loss.operation][:2] if each.file in sources)
    texts = (f"{each.function} {sources[each.file].lines[each.line - 1]}" for each in frames)
    return loss.name is None and any(map(LOSS_WORDS.search, texts))


def is_in_a_slope(loss: Loss, sources: Sources) -> bool:
    """The 1 of `1 - y**2` is no target."""
    graph, (file, line) = loss.graph, loss.line
    left = graph.parents[loss.operation][0][0]
    written = file in sources and re.search(r"\b1(\.0?)? *-", sources[file].lines[line - 1])
    return bool(written and graph.is_number(left) and graph.values(graph.ids(left)) == 1)


@dataclass(eq=False)
class Fit:
    update: Update
    true: Array
    readings: list[Reading]
    """The nearest to the update first."""
    fault: str | None = "gradient"
    """Else `factor`; one of the update's (`climbs`, `drifts`, `grows`, `turns_back`, `piles_up`);
    or None, when the update is right."""
    reading: Reading | None = None
    culprit: int | None = None
    """The operation at fault, where the test itself shows it."""
    whole: bool = False
    """No one array is the gradient, but the change as a whole fits it."""
    normalised: bool = False
    """Only its scale is off, because it is divided by its own norm."""
    tested: bool = False
    """Its optimiser was tried, in this round or an earlier one."""

    @property
    def idle(self) -> bool:
        """The true gradient is zero, as that of a bias before batch normalisation is."""
        return bool(np.abs(self.true).max() < NEGLIGIBLE)

    @property
    def telling(self) -> bool:
        """Any one number is a multiple of any other."""
        return bool((self.readings or self.whole) and np.count_nonzero(self.true) > 1)


@dataclass
class Comparison:
    loss: Loss
    fits: list[Fit]
    factor: float
    rivals: list["Comparison"] = field(default_factory=list)
    """Those with the losses that were tried, and didn't fit."""

    @property
    def faults(self) -> list[Fit]:
        """A scale that was chosen on purpose would draw the blame from a real mistake."""
        faults = [fit for fit in self.fits if fit.fault]
        return [fit for fit in faults if not fit.normalised] or faults

    @property
    def evidence(self) -> int:
        """Lone numbers tell only by agreeing with each other."""
        return sum(fit.telling for fit in self.fits) or self.agreeing * (self.agreeing > 2)

    @property
    def right(self) -> bool:
        alone = len(self.fits) == self.agreeing == 1 and is_round_number(self.factor)
        return not self.faults and (self.evidence > 0 or self.agreeing > 1 or alone)

    def merit(self) -> tuple[int, ...]:
        """A slip spoils the layers before it, so a tie goes to the loss that fits the last."""
        fitting = [fit.update.use for fit in self.fits if fit.telling or not fit.fault]
        figures = (len(fitting), self.agreeing, max(fitting)) if self.evidence else (0, 0, 0)
        return (*figures, not self.faults)

    @property
    def signed_factor(self) -> float:
        """Negative in a program that adds its gradients to the weights."""
        right = [fit.reading.factor for fit in self.fits if fit.reading and not fit.fault]
        return math.copysign(self.factor, right[0] if right else 1)

    @property
    def agreeing(self) -> int:
        return sum(not fit.fault and not fit.idle for fit in self.fits)


def own_gradient(graph: Graph, update: Update) -> Indices:
    """Where no array fits, the first behind an update that the optimiser didn't make."""
    stacks, ids = graph.tape.stacks, update.new
    home = stacks[update.step][0].function
    products = (
        i for i in members(graph.ancestors[update.step]) if graph.operations[i].kind == "product"
    )
    only_updates = all(stacks[i][0].function != home for i in products) and home != "<module>"
    while True:
        maker, operands = graph.opened(ids)
        inside = graph.line(maker) == graph.line(update.step) or maker >= update.step
        if not operands or not (inside or (only_updates and stacks[maker][0].function == home)):
            return ids
        ids = max(operands, key=lambda e: (not is_scalar(e), graph.behind_ids(e).bit_count()))


def is_round_number(factor: float) -> bool:
    return any(
        math.isclose(k, float(f"{k:.2g}"), rel_tol=2e-5) for k in (factor, 1 / factor)
    ) or math.isclose(2 / factor, np.rint(2 / factor), rel_tol=1e-7)


def is_of_one_output(round: Round, meeting: Meeting, gradients: Array) -> bool:
    """Whether the loss is that of a lone output, which may be one of many steps in time."""
    lone = round.graph.ids(meeting.operation).size == 1
    return meeting.outputs.size == 1 or (lone and np.count_nonzero(gradients[meeting.outputs]) == 1)


def compare(loss: Loss, sources: Sources, before: Comparison | None = None) -> Comparison:
    round, gradients = loss.round, loss.gradients()
    fits = []
    for update in round.updates:
        true = np.asarray(sum(gradients[ids] for ids in update.uses))
        sites = {round.graph.site(each) for each in (update.step, update.operation)}
        in_pieces = update.step != update.operation and len(sites) == 1
        readings = [] if in_pieces else readings_of(round, update, true, sources)
        fits.append(Fit(update, true, readings))
    if any(is_of_one_output(round, each, gradients) for each in meetings(round)[:1]):
        # With one output of one sample, any mistake in the first step back is a common factor.
        for fit in fits:
            fit.readings = [each for each in fit.readings if is_round_number(each.factor)]
    # A slip spoils the layers before it, so a tie goes to the factor of the last layer.
    last_first = sorted(fits, key=lambda fit: (not fit.telling, -fit.update.use))
    factors = [each.factor for fit in last_first[:8] for each in reversed(fit.readings)]
    # A lone number is a multiple of anything, unless another agrees.
    factors = [
        k
        for k in factors
        if is_round_number(k)
        or sum((1 + f.telling) * any(same(r.factor, k) for r in f.readings) for f in fits) > 1
    ]
    factor = max(
        factors,
        key=lambda k: (sum(any(same(r.factor, k) for r in f.readings) for f in fits), same(k, 1)),
        default=1.0,
    )
    for fit, earlier in zip(fits, before.fits if before else [None] * len(fits), strict=True):
        fit.tested = bool(earlier and earlier.tested)
        judge_fit(loss, fit, factor)
        if earlier and earlier.reading and fit.fault in (None, "gradient"):
            judge_memory(round, fit, earlier, earlier.reading)
    return Comparison(loss, fits, factor)


def judge_fit(loss: Loss, fit: Fit, factor: float) -> None:
    round, graph, update = loss.round, loss.graph, fit.update
    agreeing = [each for each in fit.readings if same(each.factor, factor)]
    if update.is_number and update.new.size > 1:
        fit.fault = None  # A bias of 0 becomes an array, which the next round checks.
    elif fit.idle:
        walk = graph.walk_back(update.new, LONGEST_OPTIMISER)
        small = (ids for ids, _ in walk if np.abs(graph.values(ids)).max() < 100 * NEGLIGIBLE)
        fit.fault = None if any(map(round.varies, small)) else "gradient"
    elif agreeing and fit.tested:
        finite = np.isfinite(graph.values(update.new)).all()
        fit.fault, fit.reading = None if finite else "drifts", agreeing[-1]
    elif agreeing:
        # The deepest array shows all of the optimiser, but a lone number fits by chance.
        for each in agreeing[-1:] if fit.telling else agreeing:
            fit.fault, fit.reading = fault_of_update(round, update, each.ids, fit.true), each
            if not fit.fault:
                break
        if fit.fault == "drifts" and is_one_term(round, update, agreeing[-1].ids):
            fit.fault, fit.reading = "gradient", None
            return
        fit.tested = fit.fault != "rests"  # A rate may warm up from 0.
        fit.fault = fit.fault if fit.tested else None
    elif fit.telling:
        fit.fault, fit.reading = "factor", fit.readings[-1]
        fit.normalised = is_over_own_norm(round, fit.reading.ids)
    elif fits_as_a_whole(loss, update, fit.true) or is_preconditioned(round, update, fit.true):
        fit.fault, fit.whole = None, True


def judge_memory(round: Round, fit: Fit, earlier: Fit, reading: Reading) -> None:
    """What an update keeps from the one before it shows only in the second round."""
    culprits = (piled_up(round, fit.update, each.ids) for each in earlier.readings or [reading])
    if (culprit := next(filter(None, culprits), None)) is not None:
        fit.fault, fit.culprit = "piles_up", culprit
    elif fit.reading and fit.telling and round.before and not round.before.before:
        backwards = turns_back(round, fit.update, fit.reading.ids, earlier.true)
        fit.fault = "turns_back" if backwards else fit.fault


def with_either_ties(loss: Loss) -> Iterator[Loss]:
    yield loss
    if loss.has_tie():
        yield replace(loss, split_ties=False)


def best_comparison(
    round: Round, sources: Sources, like: Loss | None = None, before: Comparison | None = None
) -> Comparison | None:
    """It raises `NoRule` if nothing is right, and some loss couldn't be followed. `like` is the
    loss that an earlier run was found to have, and `before` is of the round before."""
    tried: list[Comparison] = []
    unknown = None
    own = sorted(own_losses(round), key=lambda each: not is_called_loss(each, sources))
    usual = (each for each in usual_losses(round) if not is_in_a_slope(each, sources))
    losses = (each for each in chain(own, usual) if before or not like or each.is_like(like))
    for loss in chain.from_iterable(map(with_either_ties, losses)):
        try:
            comparison = compare(loss, sources, before)
        except NoRule as error:
            unknown = error
            continue
        if comparison.right:
            return replace(comparison, rivals=tried)
        tried.append(comparison)
    if before and before.evidence:
        tried = [each for each in tried if each.loss.is_like(before.loss)]
    best = max(tried, key=Comparison.merit, default=None)
    if unknown and not (best and best.evidence):
        raise unknown
    return best and replace(best, rivals=tried)
