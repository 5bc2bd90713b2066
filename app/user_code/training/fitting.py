"""Compares each update with a loss's true gradient.

The program's own gradient is found by walking back from the new weights to an array that is a
multiple of the true one. That sees through momentum, Adam, clipping and weight decay.
"""

import math
import re
from dataclasses import dataclass, field, replace
from itertools import chain, combinations
from typing import Any

import numpy as np

from nncore.arrays import Array, Indices
from nncore.follow.blame import multiple, same
from nncore.follow.graph import Graph, is_scalar, members, name_of
from nncore.tape import NoRule

from .losses import Loss, meetings, own_losses, usual_losses
from .running import Sources
from .updates import SCALINGS, Round, Update

NEGLIGIBLE = 1e-11
LONGEST_OPTIMISER = 14
RATE_WORDS = re.compile(
    r"rate|(?<![a-z])(lr|lrs|eta|alpha|step)(?![a-z])|moment|beta|veloc|clip|norm", re.IGNORECASE
)


@dataclass
class Reading:
    """An array that may be the program's gradient."""

    ids: Indices
    factor: float
    free: bool = False
    """Part of the rate may be in it already."""


@dataclass(eq=False)
class Fit:
    update: Update
    true: Array
    readings: list[Reading]
    """The nearest to the update first."""
    fault: str | None = "gradient"
    """Else `factor`, `climbs`, `drifts` or `grows`; or None, when the update is right."""
    reading: Reading | None = None

    @property
    def idle(self) -> bool:
        """The true gradient is zero, as that of a bias before batch normalisation is."""
        return bool(np.abs(self.true).max() < NEGLIGIBLE)

    @property
    def telling(self) -> bool:
        """Any one number is a multiple of any other."""
        return bool(self.readings and np.count_nonzero(self.true) > 1)


@dataclass
class Comparison:
    loss: Loss
    fits: list[Fit]
    factor: float
    rivals: list["Comparison"] = field(default_factory=list)
    """Those with every loss that was tried."""

    @property
    def faults(self) -> list[Fit]:
        return [fit for fit in self.fits if fit.fault]

    @property
    def evidence(self) -> int:
        return sum(fit.telling for fit in self.fits)

    @property
    def right(self) -> bool:
        return not self.faults and (self.evidence > 0 or self.agreeing > 1)

    @property
    def signed_factor(self) -> float:
        """Negative in a program that adds its gradients to the weights."""
        right = [fit.reading.factor for fit in self.fits if fit.reading and not fit.fault]
        return math.copysign(self.factor, right[0] if right else 1)

    @property
    def agreeing(self) -> int:
        return sum(not fit.fault and not fit.idle for fit in self.fits)


def scalar_of(graph: Graph, index: int) -> Indices | None:
    """The one number by which an operation scales an array."""
    operation = graph.operations[index]
    scalars = [ids for ids in operation.operands if is_scalar(ids)]
    if operation.function not in SCALINGS or not scalars:
        return None
    return min(scalars, key=lambda ids: graph.behind_ids(ids).bit_count())


def readings_of(round: Round, update: Update, true: Array, sources: Sources) -> list[Reading]:
    graph = round.graph

    def in_optimiser(index: int) -> bool:
        file, line = graph.line(index)
        named = file in sources and RATE_WORDS.search(sources[file].lines[line - 1].split("#")[0])
        return bool(named) or (file, line) == graph.line(update.step)

    def is_gradient_scaled(index: int) -> bool:
        scalar = scalar_of(graph, index)
        return scalar is not None and not round.varies(scalar) and not in_optimiser(index)

    readings: list[Reading] = []
    fitting: set[int] = set()
    for ids, path in graph.walk_back(update.new, LONGEST_OPTIMISER):
        if not path or any(each in fitting and is_gradient_scaled(each) for each in path):
            continue
        if not (round.varies(ids) and (factor := multiple(graph.values(ids), true))):
            continue
        maker, operands = graph.opened(ids)
        fitting.add(maker)
        readings.append(Reading(ids, factor))
        if maker >= 0 and not operands and in_optimiser(maker):
            readings += [Reading(ids, factor / s, True) for s in scales_on_line(graph, maker)]
    return readings


def scales_on_line(graph: Graph, index: int) -> list[float]:
    """In `W -= rate * x.T @ d / n`, the rate is inside the product."""
    line, scales = graph.line(index), []
    for each in members(graph.ancestors[index])[-12:]:
        if graph.line(each) == line and (scalar := scalar_of(graph, each)) is not None:
            value = float(graph.values(scalar.flat[0]))
            divides = graph.operations[each].function is np.divide
            scales += [1 / value if divides else value] if value else []
    return [math.prod(some) for n in (1, 2, 3) for some in combinations(scales[:4], n)]


def change_for(graph: Graph, update: Update, reading: Indices, gradient: Any, weights: Any) -> Any:
    """What the update would add, if the gradient and the weights had these values."""
    known = {name_of(reading): gradient, name_of(update.old): weights}

    def value(ids: Indices, depth: int) -> Any:
        if name_of(ids) not in known:
            maker, operands = graph.opened(ids) if depth else (-1, [])
            operation = graph.operations[maker]
            if operands and not (is_scalar(ids) and ids.size > 1):
                result = operation.function(*(value(each, depth - 1) for each in operands))
            else:
                noise = operation.kind == "draw" and maker > update.use
                memory = operation.kind == "elementwise" and 0 <= maker < graph.start
                result = graph.values(ids).astype(operation.dtype) * (not (noise or memory))
            known[name_of(ids)] = result
        return known[name_of(ids)]

    return value(update.new, LONGEST_OPTIMISER + 2) - weights


def fault_of_update(graph: Graph, fit: Fit, reading: Reading) -> str | None:
    """Any optimiser rests with no gradient, goes against one, and lets weights decay at most."""
    update, mine = fit.update, graph.values(reading.ids)
    weights = graph.values(update.old)
    zero = np.zeros(weights.shape)

    def change(gradient: Array, weights: Array) -> Array:
        return np.asarray(change_for(graph, update, reading.ids, gradient, weights) + zero)

    step, double, back = (change(mine * k, zero) for k in (1, 2, -1))
    size, moving = np.abs(step).max(), np.abs(fit.true) > 1e-6 * np.abs(fit.true).max()
    rest = np.nan_to_num(change(zero, zero))
    if not size > 0 or np.abs(rest).max() > 1e-6 * size or not np.isfinite(step).all():
        return "drifts"
    if (np.abs(double) < 0.99 * np.abs(step))[moving].any() or (step * back > 0)[moving].any():
        return "drifts"
    if (step * fit.true > 0)[moving].any():
        return "climbs"
    decay = np.nan_to_num(change(zero, weights))
    if (decay * weights > 1e-12 * weights**2).any():
        return "grows"
    return "drifts" if (decay * weights < -0.99 * weights**2).any() else None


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
        ids = max(operands, key=lambda each: graph.behind_ids(each).bit_count())


def is_round_number(factor: float) -> bool:
    return any(math.isclose(k, float(f"{k:.2g}"), rel_tol=2e-5) for k in (factor, 1 / factor))


def compare(loss: Loss, sources: Sources) -> Comparison:
    round, gradients = loss.round, loss.gradients()
    graph, fits = round.graph, []
    for update in round.updates:
        true = np.asarray(sum(gradients[ids] for ids in update.uses))
        fits.append(Fit(update, true, readings_of(round, update, true, sources)))
    if any(meeting.outputs.size == 1 for meeting in meetings(round)[:1]):
        # With one output of one sample, any mistake in the first step back is a common factor.
        for fit in fits:
            fit.readings = [each for each in fit.readings if is_round_number(each.factor)]
    # A slip spoils the layers before it, so a tie goes to the factor of the last layer.
    last_first = sorted(fits, key=lambda fit: (not fit.telling, -fit.update.use))
    factors = [each.factor for fit in last_first[:8] for each in reversed(fit.readings)]
    factor = max(
        factors,
        key=lambda k: (sum(any(same(r.factor, k) for r in f.readings) for f in fits), same(k, 1)),
        default=1.0,
    )
    for fit in fits:
        agreeing = [each for each in fit.readings if same(each.factor, factor)]
        if fit.idle:
            walk = graph.walk_back(fit.update.new, LONGEST_OPTIMISER)
            small = (ids for ids, _ in walk if np.abs(graph.values(ids)).max() < 100 * NEGLIGIBLE)
            fit.fault = None if any(map(round.varies, small)) else "gradient"
        elif agreeing:
            tried = [(fault_of_update(graph, fit, each), each) for each in reversed(agreeing)]
            # The deepest array shows all of the optimiser, but a lone number fits by chance.
            fit.fault, fit.reading = (
                tried[0] if fit.telling else min(tried, key=lambda t: bool(t[0]))
            )
        elif fit.telling:
            fit.fault, fit.reading = "factor", fit.readings[-1]
    return Comparison(loss, fits, factor)


def best_comparison(round: Round, sources: Sources, like: Loss | None = None) -> Comparison | None:
    """It raises `NoRule` if nothing is right, and some loss couldn't be followed. `like` is the
    loss that an earlier run was found to have."""
    tried, unknown = [], None
    for loss in chain(own_losses(round), usual_losses(round)):
        if like and (loss.name, loss.line) != (like.name, like.line):
            continue
        try:
            comparison = compare(loss, sources)
        except NoRule as error:
            unknown = error
            continue
        if comparison.right:
            return comparison
        tried.append(comparison)
    best = max(
        tried, key=lambda each: (each.evidence, each.evidence and each.agreeing), default=None
    )
    if unknown and not (best and best.evidence):
        raise unknown
    return best and replace(best, rivals=tried)
