"""Finds a program's parameters, by what happens to them.

A parameter becomes itself plus a change that depends on a use of it, and the result is then read
by the instruction that made that use.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from nncore.arrays import Indices
from nncore.follow.graph import Graph, Site, bits, is_scalar

SUMS = (np.add, np.subtract)
SCALINGS = (np.multiply, np.divide)
LIMITS = (np.maximum, np.minimum)
LONGEST_UPDATE, LONGEST_AFTERMATH, MOST_READERS = 5, 14, 30


@dataclass(eq=False)
class Update:
    """One update of a parameter. `old` and `new` are alike in shape."""

    old: Indices
    new: Indices
    operation: int
    step: int
    """The operation that adds the change. Clipping, decay or more changes may come after it."""
    use: int
    reread: int | None
    uses: list[Indices]
    """`old`, unless the parameter is a Python number, which has a new id each time it is used."""

    @property
    def is_number(self) -> bool:
        return self.uses[0] is not self.old


@dataclass
class Round:
    """One update of every parameter."""

    graph: Graph
    updates: list[Update]
    tangled: bool = False
    """Some parameters are trained in turns with others, or began as copies of others."""
    before: "Round | None" = None
    old: int = field(init=False)
    new: int = field(init=False)
    fed: int = field(init=False)
    """The operations that feed an update."""

    def __post_init__(self) -> None:
        used = (ids for update in self.updates for ids in update.uses)
        self.old = bits(maker for ids in used for maker in self.graph.makers(ids))
        self.new = bits(update.step for update in self.updates)
        self.fed = self.graph.behind(update.operation for update in self.updates)

    @cached_property
    def end(self) -> int:
        return max(update.operation for update in self.updates)

    @property
    def confirmed(self) -> bool:
        return any(update.reread for update in self.updates)

    @property
    def has_weights(self) -> bool:
        """Whether it updates a drawn matrix, which a hidden state or a residual stream is not."""
        graph = self.graph
        products = (each for each in self.updates if graph.products >> each.use & 1)
        return any(each.old.ndim == 2 and graph.is_drawn(each.old) for each in products)

    def reach(self, rounds: float) -> int:
        """About the operation at which that many more rounds have ended."""
        again = min((each.reread for each in self.updates if each.reread), default=self.end)
        return again + int(rounds * (self.end - min(each.use for each in self.updates) + 20))

    def varies(self, ids: Indices) -> bool:
        """Whether the numbers depend on a parameter."""
        return bool(self.graph.behind_ids(ids) & self.old)

    def on_old_weights(self, index: int) -> bool:
        ancestors = self.graph.ancestors[index]
        return bool(ancestors & self.old) and not ancestors & self.new


def keeps(graph: Graph, index: int) -> bool:
    """Whether an operation only adds to an array, scales all of it alike or clips it."""
    operation = graph.operations[index]
    if operation.kind != "elementwise" or not all(operation.shape):
        return False
    by_number = operation.function in SCALINGS + LIMITS and any(map(is_scalar, operation.operands))
    return by_number or operation.function in SUMS


def origins(graph: Graph, index: int) -> Iterator[tuple[Indices, int, tuple[int, ...]]]:
    """Arrays that become this result by a change, with the step that adds it, and the path."""
    for old, path in graph.walk_back(graph.ids(index), LONGEST_UPDATE, partial(keeps, graph)):
        if sums := [each for each in path if graph.operations[each].function in SUMS]:
            yield old, sums[-1], path


def update_at(graph: Graph, index: int, trained: int, steps: set[int]) -> Update | None:
    rereads, fed = graph.readers.get(index, {}), graph.ancestors[index]
    sites = [site for site in rereads if graph.site_readers[site][0] < index]
    in_place, new = index in graph.tape.in_place, graph.ids(index)
    if not (in_place or any(fed >> i & 1 for site in sites for i in graph.site_readers[site])):
        return None
    for old, step, path in origins(graph, index):
        makers = graph.makers(old)
        if graph.behind(makers) & trained or step in steps:
            continue

        def leads_here(use: int, path: tuple[int, ...] = path) -> bool:
            # In m += (g - m) * rate, the change comes straight from the use.
            subtracts = graph.operations[use].function is np.subtract
            averages = subtracts and (fed >> use).bit_count() < 5
            return bool(fed >> use & 1) and use not in path and not averages

        if graph.is_number(makers[0]):
            for site in sites if len(path) == 1 and graph.site(index) not in sites else []:
                found = uses_of_number(graph, site, old, fed)
                if uses := [ids for use, ids in found if leads_here(use)]:
                    return Update(old, new, index, step, found[0][0], rereads[site], uses)
            continue
        reads = [each for each in graph.reads_of(old, fed) if leads_here(each[1])]
        for site, use in reads:
            if site in sites:
                return Update(old, new, index, step, use, rereads[site], [old])
        if reads and in_place and keeps_most(graph, path[path.index(step) + 1 :]):
            return continued(graph, Update(old, new, index, step, reads[0][1], None, [old]), reads)
    return None


def keeps_most(graph: Graph, path: tuple[int, ...]) -> bool:
    """Decay leaves most of the weights, where `dW += penalty * W` takes little of them."""
    scalings = (graph.operations[each] for each in path)
    numbers = (ids.flat[0] for each in scalings for ids in each.operands if is_scalar(ids))
    return all(0.8 < graph.values(each) < 1.2 for each in numbers)


def continued(graph: Graph, update: Update, reads: list[tuple[Site, int]]) -> Update:
    """An update may come in pieces, say one for each step in time, and be followed by a
    normalisation. `reads` are the uses of the old weights."""
    sites = dict(reads)
    while readers := graph.readers[update.operation]:
        site, index = min(readers.items(), key=lambda each: each[1])
        piece = index in graph.tape.in_place and keeps(graph, index) and site not in sites
        if not (piece and np.array_equal(graph.operations[index].operands[0], update.new)):
            break
        if graph.behind(graph.parents[index][1]) >> update.step & 1:
            break
        update = replace(update, new=graph.ids(index), operation=index)
    for site in sites:
        for index in graph.readers_after(site, update.operation)[:MOST_READERS]:
            since = graph.behind(graph.parents[index][site[3]]) >> update.operation
            if since & 1 and since.bit_count() <= LONGEST_AFTERMATH:
                return replace(update, reread=index)
    return update


def uses_of_number(graph: Graph, site: Site, old: Indices, fed: int) -> list[tuple[int, Indices]]:
    found = []
    for use in graph.site_readers[site]:
        if fed >> use & 1 and graph.is_number(maker := graph.parents[use][site[3]][0]):
            first = graph.operations[maker].first
            if graph.values(first) == graph.values(old.flat[0]):
                found.append((use, np.full(old.shape, first)))
    return found
