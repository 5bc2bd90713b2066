"""Finds the program's own gradient, by walking back from the new weights to an array that is a
multiple of the true one. That sees through momentum, Adam, clipping and weight decay."""

import math
import re
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from nncore.arrays import Array, Indices
from nncore.follow.blame import TOLERANCE, multiple
from nncore.follow.following import Unknown
from nncore.follow.graph import Graph, Line, bits, is_scalar, members

from .losses import Loss
from .optimisers import LONGEST_OPTIMISER, descends
from .running import Sources
from .updates import SCALINGS, SUMS, Round, Update

ROOTS = (np.sqrt, np.power, np.absolute)
PENALTIES = (np.power, np.square, np.multiply)
RATE_WORDS = re.compile(
    r"rate|(?<![a-z])(lr|lrs|eta|alpha|step)(?![a-z])|moment"
    r"|beta_?\d|beta *[*)]|veloc|clip|max_?norm",
    re.IGNORECASE,
)


def names_a_rate(sources: Sources, line: Line) -> bool:
    file, number = line
    return bool(
        file in sources and RATE_WORDS.search(sources[file].lines[number - 1].split("#")[0])
    )


@dataclass
class Reading:
    """An array that may be the program's gradient."""

    ids: Indices
    factor: float
    free: bool = False
    """Part of the rate may be in it already."""


def scalar_of(graph: Graph, index: int) -> Indices | None:
    """The one number by which an operation scales an array."""
    operation = graph.operations[index]
    scalars = [ids for ids in operation.operands if is_scalar(ids)]
    if operation.function not in SCALINGS or not scalars:
        return None
    return min(scalars, key=lambda ids: graph.behind_ids(ids).bit_count())


def is_averaged(round: Round, index: int) -> bool:
    """Whether a result is added to a share of what an optimiser remembers, as in 0.9·m + 0.1·g."""
    graph = round.graph
    sums = (i for i in graph.readers[index].values() if graph.operations[i].function in SUMS)
    return any(
        scalar_of(graph, maker) is not None and not graph.ancestors[maker] & round.old
        for i in sums
        for makers in graph.parents[i]
        for maker in makers
    )


def readings_of(round: Round, update: Update, true: Array, sources: Sources) -> list[Reading]:
    graph = round.graph

    def in_optimiser(index: int) -> bool:
        line = graph.line(index)
        return (
            line == graph.line(update.step)
            or names_a_rate(sources, line)
            or is_averaged(round, index)
        )

    def is_gradient_scaled(index: int) -> bool:
        scalar = scalar_of(graph, index)
        return scalar is not None and not round.varies(scalar) and not in_optimiser(index)

    readings: list[Reading] = []
    fitting: set[int] = set()
    moving = lambda index: bool(graph.ancestors[index] & round.old)  # noqa: E731
    for ids, path in graph.walk_back(update.new, LONGEST_OPTIMISER, moving):
        if not path or any(each in fitting and is_gradient_scaled(each) for each in path):
            continue
        if not (round.varies(ids) and (factor := multiple(graph.values(ids), true))):
            continue
        maker, operands = graph.opened(ids)
        if operands and graph.operations[maker].function in ROOTS:
            continue  # Where all signs agree, the root of the square passes for the gradient.
        fitting.add(maker)
        readings.append(Reading(ids, factor))
        if maker >= 0 and not operands and in_optimiser(maker):
            readings += [Reading(ids, factor / s, True) for s in scales_on_line(graph, maker)]
    return readings


def is_one_term(round: Round, update: Update, reading: Indices) -> bool:
    """Whether the network's result for another sample or step is added to it, before the update."""
    graph, made = round.graph, round.graph.makers(reading)[-1]
    passes = bits(i for i in members(graph.products & round.fed) if graph.ancestors[i] & round.old)
    for ids, path in graph.walk_back(update.new, LONGEST_OPTIMISER):
        if path and path[-1] > made and graph.operations[path[-1]].function in SUMS:
            behind = graph.behind_ids(ids)
            if (graph.ancestors[path[-1]] & ~behind) >> made & 1 and behind & passes:
                return True
    return False


def is_over_own_norm(round: Round, reading: Indices) -> bool:
    """Then its scale is the author's choice."""
    graph = round.graph
    return any(
        graph.operations[index].function is np.divide
        and is_scalar(norm := graph.operations[index].operands[1])
        and graph.behind_ids(norm) & round.old
        and graph.behind_ids(norm) >> graph.parents[index][0][-1] & 1
        for index in members(graph.behind_ids(reading))[-4:]
    )


def scales_on_line(graph: Graph, index: int) -> list[float]:
    """In `W -= rate * x.T @ d / n`, the rate is inside the product."""
    line, scales = graph.line(index), []
    for each in members(graph.ancestors[index])[-12:]:
        if graph.line(each) == line and (scalar := scalar_of(graph, each)) is not None:
            value = float(graph.values(scalar.flat[0]))
            divides = graph.operations[each].function is np.divide
            scales += [1 / value if divides else value] if value else []
    return [math.prod(some) for n in (1, 2, 3) for some in combinations(scales[:4], n)]


def fits_as_a_whole(loss: Loss, update: Update, true: Array) -> bool:
    """The change is a step down the gradient, with some decay. It may be made in pieces."""
    graph = loss.graph
    weights = graph.values(update.old).ravel()
    reads = graph.readers[graph.makers(update.old)[0]].values()
    penalised = any(
        loss.forward >> i & 1 and graph.operations[i].function in PENALTIES for i in reads
    )
    change = graph.values(update.new).ravel() - weights
    if not (np.isfinite(change).all() and np.isfinite(true).all() and true.size > 1):
        return False
    basis = np.stack([true.ravel(), weights * (true.size > 3 and not penalised)], axis=1)
    (step, decay), *_ = np.linalg.lstsq(basis, change)
    error = np.linalg.norm(basis @ (step, decay) - change)
    return bool(
        step < 0 and -0.5 < decay < 1e-9 and error < TOLERANCE * np.linalg.norm(step * true)
    )


def is_preconditioned(round: Round, update: Update, true: Array) -> bool:
    """A matrix's true gradient is there, and goes through more products, as in Newton's method."""
    graph = round.graph
    if graph.operations[update.use].kind != "product" or np.count_nonzero(true) < 2:
        return False
    behind = [i for i in members(graph.ancestors[update.step])[-80:] if i > update.use]
    products = [i for i in behind if graph.operations[i].kind == "product"]
    unknown = [i for i in behind if isinstance(graph.operations[i].function, Unknown)]
    there = any(
        graph.ids(index).size == true.size
        and any(i > index and graph.ancestors[i] >> index & 1 for i in products + unknown)
        and multiple(graph.values(graph.ids(index)).ravel(), true.ravel())
        for index in products
    )
    return there and descends(graph, update, true)
