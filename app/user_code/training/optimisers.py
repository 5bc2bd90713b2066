"""What an update does with its gradient, found by working it out again on other numbers.

Any optimiser rests when there is no gradient, steps against one, and lets weights decay at most.
"""

from typing import Any

import numpy as np

from nncore.arrays import Array, Indices
from nncore.follow.graph import Graph, is_scalar, members, name_of

from .updates import SCALINGS, SUMS, Round, Update

LONGEST_OPTIMISER = 16


class Opaque(Exception):
    """The step mixes the gradient's numbers, as Newton's method does."""


def change_for(
    round: Round,
    update: Update,
    reading: Indices,
    gradient: Any,
    weights: Any,
    remember: bool = False,
) -> Any:
    """What the update would add, if the gradient `reading` and the weights had these values."""
    graph, made = round.graph, round.graph.makers(reading)[-1]
    known = {name_of(reading): gradient, name_of(update.old): weights}

    def value(ids: Indices, depth: int, added: bool = False, linear: bool = True) -> Any:
        if name_of(ids) not in known:
            maker, operands = graph.opened(ids) if depth else (-1, [])
            operation, number = graph.operations[maker], is_scalar(ids) and ids.size > 1
            if operands and not number and round.varies(ids):
                adds = linear and operation.function in SUMS
                linear = adds or (linear and operation.function in SCALINGS)
                result = operation.function(*(value(e, depth - 1, adds, linear) for e in operands))
            elif not number and graph.behind_ids(ids) >> made & 1:
                raise Opaque
            else:
                noise = graph.is_drawn(ids) and maker > update.use and not round.varies(ids)
                memory = round.before and round.before.varies(ids) and not round.varies(ids)
                result = graph.values(ids).astype(operation.dtype if maker >= 0 else float)
                # A velocity may start from some small number, in place of 0.
                memory = memory or (added and ids.size > 1 and not np.ptp(result))
                result = result * (number or remember or not (noise or memory))
            known[name_of(ids)] = result
        return known[name_of(ids)]

    return value(update.new, LONGEST_OPTIMISER + 2) - weights + np.zeros(update.new.shape)


def unscaled(graph: Graph, ids: Indices) -> Indices:
    """The array that these are a multiple of. Adam reads that twice, once for each average."""
    while ids.size > 1 and len(operands := graph.opened(ids)[1]) == 2:
        function = graph.operations[graph.opened(ids)[0]].function
        if function in SCALINGS:
            others = [each for each in operands if not is_scalar(each)]
        else:
            others = [each for each in operands if function not in SUMS or graph.values(each).any()]
        if len(others) != 1 or (function is np.divide and others[0] is operands[1]):
            break
        ids = others[0]
    return ids


def descends(graph: Graph, update: Update, true: Array) -> bool:
    return bool(np.vdot(graph.values(update.new) - graph.values(update.old), true) < 0)


def stays_finite(graph: Graph, update: Update) -> bool:
    return all(np.isfinite(graph.values(ids)).all() for ids, _ in graph.walk_back(update.new, 6))


def fault_of_update(round: Round, update: Update, reading: Indices, true: Array) -> str | None:
    reading = unscaled(round.graph, reading)
    mine, weights = round.graph.values(reading), round.graph.values(update.old)
    zero = np.zeros(weights.shape)
    try:
        step, double, back, rest = (
            change_for(round, update, reading, mine * k, zero) for k in (1, 2, -1, 0)
        )
    except Opaque:
        return None if descends(round.graph, update, true) else "climbs"
    size, moving = np.abs(step).max(), np.abs(true) > 1e-6 * np.abs(true).max()
    if np.array_equal(round.graph.values(update.new), weights) and stays_finite(
        round.graph, update
    ):
        return "rests"
    if not size > 0 or np.abs(np.nan_to_num(rest)).max() > 1e-6 * size or not size < np.inf:
        return "drifts"
    growth = np.abs(double[moving & (step != 0)] / step[moving & (step != 0)])
    if ((growth < 0.99) | (growth > 2.01)).any() or (step * back > 0)[moving].any():
        return "drifts"
    if (step * true > 0)[moving].any():
        return "climbs"
    decay = np.vdot(np.nan_to_num(change_for(round, update, reading, zero, weights)), weights)
    if decay > 1e-12 * np.vdot(weights, weights):
        return "grows"
    return "drifts" if decay < -0.99 * np.vdot(weights, weights) else None


def turns_back(round: Round, update: Update, reading: Indices, earlier: Array) -> bool:
    """Whether what is remembered of an `earlier` gradient now goes uphill."""
    zero = np.zeros(earlier.shape)
    try:
        rest = change_for(round, update, unscaled(round.graph, reading), zero, zero, remember=True)
    except Opaque:
        return False
    return bool(np.vdot(rest, earlier) > 0.3 * np.linalg.norm(rest) * np.linalg.norm(earlier))


def piled_up(round: Round, update: Update, earlier: Indices) -> int | None:
    """The operation that adds onto the whole of an `earlier` gradient, which was never cleared."""
    graph = round.graph
    makers = graph.makers(earlier)
    readers = {reader for maker in makers for reader in graph.readers[maker].values()}
    for index in sorted(readers & set(members(graph.ancestors[update.step]))):
        operation = graph.operations[index]
        if operation.function in SUMS and index in graph.tape.in_place and index > update.use:
            total, added = operation.operands
            walk = graph.walk_back(added, 4, lambda each: bool(graph.ancestors[each] & round.old))
            decays = any(name_of(ids) == name_of(total) for ids, _ in walk)
            if set(graph.parents[index][0]) <= set(makers) and round.varies(added) and not decays:
                return index
    return None
