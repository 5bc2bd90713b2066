"""The losses that a program may be descending: those that it computes, and the usual ones."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nncore.arrays import Array, Indices
from nncore.follow.blame import Objective
from nncore.follow.graph import Graph, Line, Site, bits, is_scalar, members

from .updates import LIMITS, SCALINGS, Round

MOST_SCALARS, MOST_MEETINGS = 10, 4


@dataclass(eq=False)
class Loss(Objective):
    """The program's own loss has no `name`."""

    round: Round
    name: str | None
    operation: int
    ids: Indices
    seeds: Array
    split_ties: bool = True

    def __post_init__(self) -> None:
        self.graph, self.old = self.round.graph, self.round.old

    @property
    def line(self) -> Line:
        return self.round.graph.line(self.operation)

    def has_tie(self) -> bool:
        """At a maximum. A softmax is the same whatever it subtracts, and a ReLU stops its zeros."""
        graph = self.graph
        for index in members(self.forward):
            operation, readers = graph.operations[index], graph.readers[index].values()
            if operation.kind == "reduction" and operation.function in LIMITS:
                best = graph.values(graph.ids(index))
                winners = (graph.values(operation.operands[0]) == best) & (best != 0)
                shifts = any(graph.operations[each].function is np.subtract for each in readers)
                if not shifts and winners.sum(operation.axes).max() > 1:
                    return True
        return False

    def is_like(self, other: "Loss") -> bool:
        """Of another round, or of another run. An edit moves the instructions after it."""
        functions = (each.graph.operations[each.operation].function for each in (self, other))
        return (self.name, self.line) == (other.name, other.line) and len(set(functions)) == 1


@dataclass
class Meeting:
    """Where an output meets its targets. With no `targets`, the outputs are the true classes'."""

    operation: int
    outputs: Indices
    targets: Indices | None
    subtracts: bool


def own_losses(round: Round) -> list[Loss]:
    """Scalars that depend on the weights, and the sums of those that one instruction makes."""
    graph = round.graph
    scalars = [
        index
        for index, operation in enumerate(graph.operations)
        if operation.ids.stop - operation.first == 1
        and operation.dtype.kind == "f"
        and not round.fed >> index & 1
        and round.on_old_weights(index)
    ]
    # A penalty on the weights is no loss by itself.
    through = graph.products & bits(each.use for each in round.updates) and graph.products
    by_site: dict[Site, list[int]] = defaultdict(list)
    for index in terms_of_totals(graph, scalars):
        if through and not graph.ancestors[index] & through:
            continue
        by_site[graph.site(index)].append(index)
    groups = []
    trained_on = bits(i for i in members(round.fed & ~round.old) if graph.ancestors[i] & round.old)
    for indices in sorted(by_site.values(), key=lambda each: -each[-1]):
        inner = graph.behind(p for i in indices for slot in graph.parents[i] for p in slot)
        last = [index for index in indices if not inner >> index & 1]
        # The network may also be scored on other data, before it is trained.
        last = [index for index in last if graph.ancestors[index] & trained_on] or last
        groups += [last, last[:1]] if len(last) > 1 else [last]
    # The terms of a loss may be printed side by side, and never added.
    inner = graph.behind(p for i in scalars for slot in graph.parents[i] for p in slot)
    tops = [index for index in scalars if not inner >> index & 1]
    groups = groups[:MOST_SCALARS] + [tops] * (1 < len(set(map(graph.site, tops))) < 4)
    return [
        Loss(round, None, group[-1], graph.firsts[group], np.ones(len(group))) for group in groups
    ]


def terms_of_totals(graph: Graph, scalars: list[int]) -> list[int]:
    """Those that feed no other, and their terms, but not what is yet to be negated or squared."""
    inner = graph.behind(maker for i in scalars for slot in graph.parents[i] for maker in slot)
    kept = {index for index in scalars if not inner >> index & 1}
    for index in reversed(scalars):
        operation = graph.operations[index]
        scales = operation.function in SCALINGS and graph.values(operation.operands).min() > 0
        if index in kept and (scales or operation.function in (np.add, np.sqrt, np.exp)):
            kept.update(maker for slot in graph.parents[index] for maker in slot)
    return [index for index in scalars if index in kept]


def meetings(round: Round) -> list[Meeting]:
    graph = round.graph
    by_site: dict[Site, list[Meeting]] = defaultdict(list)
    for index in members(round.fed):
        operation = graph.operations[index]
        if operation.function not in (np.subtract, np.divide) or not round.on_old_weights(index):
            continue
        left, right = operation.operands
        if round.varies(left) == round.varies(right):
            continue
        outputs, targets = (left, right) if round.varies(left) else (right, left)
        subtracts = operation.function is np.subtract
        remembered = round.before and round.before.varies(targets)
        like_weights = any(update.old.shape == targets.shape for update in round.updates)
        if like_weights and targets.size > 1 and (remembered or not graph.values(targets).any()):
            continue  # An optimiser's average, as in m += (g - m) * rate.
        number = graph.is_number(graph.makers(targets)[0])
        if outputs is left and not subtracts:
            continue
        is_one = is_scalar(targets) and abs(graph.values(targets.flat[0])) == 1
        if is_one and (outputs is left or not subtracts) and is_softmax(graph, outputs):
            by_site[graph.site(index)].append(Meeting(index, outputs, None, subtracts))
        elif not is_scalar(targets) or (targets.size == 1 and (subtracts or not number)):
            by_site[graph.site(index)].append(Meeting(index, outputs, targets, subtracts))
    return [joined(group) for group in by_site.values()][:MOST_MEETINGS]


def joined(group: list[Meeting]) -> Meeting:
    """One instruction may meet a target for each sample, or for each step in time."""
    if len(group) == 1:
        return group[0]
    targets = [each.targets.ravel() for each in group if each.targets is not None]
    return Meeting(
        group[0].operation,
        np.concatenate([each.outputs.ravel() for each in group]),
        np.concatenate(targets) if len(targets) == len(group) else None,
        group[0].subtracts,
    )


def is_softmax(graph: Graph, ids: Indices) -> bool:
    maker, operands = graph.opened(ids.ravel()[:1])
    if graph.operations[maker].function is not np.divide or not operands:
        return False
    below = (graph.opened(each)[0] for each, _ in graph.walk_back(operands[1], 1))
    return graph.operations[graph.opened(operands[0])[0]].function is np.exp and any(
        graph.operations[each].kind == "reduction" for each in below
    )


def is_normalised(graph: Graph, ids: Indices) -> bool:
    """Whether a softmax made these probabilities, however it is written."""
    walk = graph.walk_back(ids.ravel()[:1], 6)
    makers = (graph.operations[graph.opened(each)[0]] for each, _ in walk)
    # Python's own `sum` leaves no reduction on the tape.
    whole = any(np.allclose(graph.values(ids).sum(axis), 1) for axis in range(ids.ndim))
    return whole or is_softmax(graph, ids) or any(each.kind == "reduction" for each in makers)


def from_own_delta(round: Round) -> Loss | None:
    """Whatever the loss is, the last layer's gradient is its input times the loss's own."""
    graph = round.graph
    products = [each for each in round.updates if graph.operations[each.use].kind == "product"]
    if not products:
        return None
    update = max(products, key=lambda each: each.use)
    slot = int(graph.parents[update.use][1] == graph.makers(update.old))
    given = graph.parents[update.use][1 - slot]
    for index in reversed(members(graph.ancestors[update.step])):
        if graph.operations[index].kind == "product" and given in graph.parents[index]:
            other = 1 - graph.parents[index].index(given)
            delta = graph.values(graph.operations[index].operands[other])
            delta, outputs = delta if other == slot else delta.mT, graph.ids(update.use)
            if index > update.use and delta.shape == outputs.shape:
                return Loss(round, "own", update.use, outputs, delta)
    return None


def usual_losses(round: Round) -> Iterator[Loss]:
    graph = round.graph
    for meeting in meetings(round):
        y = graph.values(meeting.outputs)
        seeds = {}
        if meeting.targets is None:
            seeds["cross_entropy"] = -1 / y
        else:
            t = graph.values(meeting.targets)
            if meeting.subtracts:
                seeds |= {"squared_error": y - t, "absolute_error": np.sign(y - t)}
            if y.min() >= 0 and y.max() <= 1:
                seeds["binary_cross_entropy"] = (y - t) / (y * (1 - y))
                if y.size > 1 and is_normalised(graph, meeting.outputs):
                    seeds["cross_entropy"] = -t / y
        for name, seed in seeds.items():
            yield Loss(round, name, meeting.operation, meeting.outputs, np.nan_to_num(seed))
