"""Mistakes that aren't in a derivative, and arrays that the updates don't account for."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

import numpy as np

from nncore.follow.graph import Graph, Site, bits, members

from .fitting import Comparison
from .losses import is_softmax, meetings
from .updates import Round, Update

MOST_ARRAYS = 24
"""That one instruction reads, of which a loop over pixels reads thousands."""


def read_too_late(round: Round) -> Iterator[tuple[Update, int]]:
    """Updates whose result is multiplied into another parameter's gradient, and where."""
    graph = round.graph
    for update in round.updates:
        for reader in sorted(graph.readers[update.operation].values()):
            operation = graph.operations[reader]
            multiplies = operation.kind == "product" or operation.function is np.multiply
            spoils = any(
                graph.ancestors[other.step] >> reader & 1
                and graph.makers(other.old) != graph.makers(update.old)
                for other in round.updates
            )
            if multiplies and spoils and reader != update.reread:
                yield update, reader
                break


def crossed_broadcast(graph: Graph) -> int | None:
    """Where each of N outputs meets all N targets."""
    for index, operation in enumerate(graph.operations[: len(graph.parents)]):
        shape = operation.shape
        if (
            operation.function in (np.subtract, np.divide)
            and len(shape) == 2
            and 1 < shape[0] == shape[1]
        ):
            spread = sorted(
                ids.strides.index(0) for ids in operation.operands if ids.strides.count(0) == 1
            )
            computed = [
                bool(graph.behind(makers) & graph.products) for makers in graph.parents[index]
            ]
            if spread == [0, 1] and sum(computed) == 1:
                return index
    return None


def row_by_similarity(comparison: Comparison) -> int | None:
    """Where the backward pass multiplies a table by its own rows, and only picks an index by the
    result. A row's largest product is with itself only while no other grows long enough."""
    round = comparison.loss.round
    graph, back = round.graph, round.fed & ~comparison.loss.forward
    for index in members(graph.products & ~round.fed & ~comparison.loss.forward):
        rows, table = sorted(graph.operations[index].operands, key=np.size)
        own = rows.size < table.size and not bits(chain(*graph.parents[index])) & ~round.old
        if own and not graph.readers[index] and (graph.products & back) >> index:
            return index
    return None


def overflow_in(round: Round) -> int | None:
    """The first operation that makes an infinity or a NaN of finite numbers."""
    graph = round.graph
    for index in members(round.fed):
        operation = graph.operations[index]
        if (
            graph.ancestors[index] & round.old
            and not np.isfinite(graph.values(operation.ids)).all()
        ):
            finite = all(np.isfinite(graph.values(ids)).all() for ids in operation.operands)
            return index if finite else None
    return None


def softmax_across_batch(round: Round) -> int | None:
    """Each sample has one true class, so each sum of the softmax should hold just one."""
    graph = round.graph
    for meeting in meetings(round)[:1]:
        maker, operands = graph.opened(meeting.outputs)
        if not operands or not is_softmax(graph, meeting.outputs):
            continue
        _, sums = np.unique(operands[1], return_inverse=True)
        if meeting.targets is None:
            batch = sum(length > 1 for length in graph.operations[maker].shape) > 1
            if batch and len(np.unique(meeting.outputs)) == sums.size > sums.max() + 1:
                return maker
        else:
            t = graph.values(meeting.targets)
            one_hot = t.ndim == 2 and any(np.allclose(t.sum(axis), 1) for axis in (0, 1))
            if one_hot and not np.allclose(np.bincount(sums.ravel(), t.ravel()), 1):
                return maker
    return None


def fixed_operands(comparison: Comparison) -> Iterator[tuple[int, int]]:
    """Operations of the forward pass, each with an operand that no parameter affects."""
    round = comparison.loss.round
    graph, counts = round.graph, Counter[Site]()
    for index in members(comparison.loss.forward & round.fed):
        operation = graph.operations[index]
        combines = operation.function in (np.matmul, np.add, np.multiply)
        # The first layer's product has nothing trained behind it, if its weights are replaced.
        in_network = operation.kind == "product" or graph.ancestors[index] & round.old
        if combines and operation.kind != "reduction" and in_network:
            for slot, ids in enumerate(operation.operands):
                if ids.size and not round.varies(ids):
                    counts[graph.site(index, slot)] += 1
                    if counts[graph.site(index, slot)] <= MOST_ARRAYS:
                        yield index, slot


def unaccounted(comparison: Comparison) -> tuple[list[int], list[int]]:
    """Arrays that look like weights, but are among no updates: the operations that replace some in
    another way, and those that use the ones that never change."""
    round = comparison.loss.round
    graph, forward = round.graph, comparison.loss.forward
    sites = {graph.site(index) for index in members(forward) if graph.ancestors[index] & round.old}
    replaced, frozen = [], []
    for index, slot in fixed_operands(comparison):
        operation = graph.operations[index]
        ids, other = operation.operands[slot], operation.operands[1 - slot]
        later = graph.readers_after(graph.site(index, slot), round.end)[:MOST_ARRAYS]
        again = [graph.operations[each].operands[slot] for each in later]
        again = [each for each in again if each.shape == ids.shape]
        if any(np.array_equal(each, ids) for each in again):
            after_weights = round.varies(other) and not round.old >> graph.makers(other)[0] & 1
            is_array = graph.operations[graph.makers(ids)[0]].shape
            weights = is_array and (graph.is_drawn(ids) or not graph.values(ids).any())
            shortcut = operation.function is np.add and len(np.unique(ids)) == ids.size > 1
            if after_weights and weights and not shortcut and operation.function is not np.multiply:
                frozen.append(index)
            continue
        for maker in (makers[-1] for makers in map(graph.makers, again)):
            explained = round.new & graph.ancestors[maker] or graph.site(maker) in sites
            if graph.ancestors[maker] & round.old and not explained:
                replaced.append(maker)
    return replaced, frozen
