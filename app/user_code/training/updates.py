"""Finds a program's parameters, by what happens to them.

A parameter becomes itself plus a change that depends on a use of it, and the result is then read
by the instruction that made that use.
"""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from nncore.arrays import Indices
from nncore.follow.graph import Graph, bits, is_scalar

SUMS = (np.add, np.subtract)
SCALINGS = (np.multiply, np.divide)
LIMITS = (np.maximum, np.minimum)
LONGEST_UPDATE = 5


@dataclass(eq=False)
class Update:
    """A parameter's first update. `old` and `new` are alike in shape."""

    old: Indices
    new: Indices
    operation: int
    step: int
    """The operation that adds the change. Clipping or decay may come after it."""
    use: int
    reread: int | None
    uses: list[Indices]
    """`old`, unless the parameter is a Python number, which has a new id each time it is used."""


@dataclass
class Round:
    """The first update of every parameter."""

    graph: Graph
    updates: list[Update]
    tangled: bool = False
    """Some parameters are trained in turns with others, or began as copies of others."""
    old: int = field(init=False)
    new: int = field(init=False)
    fed: int = field(init=False)
    """The operations that feed an update."""

    def __post_init__(self) -> None:
        used = (ids for update in self.updates for ids in update.uses)
        self.old = bits(maker for ids in used for maker in self.graph.makers(ids))
        self.new = bits(update.step for update in self.updates)
        self.fed = self.graph.behind(update.operation for update in self.updates)

    @property
    def end(self) -> int:
        return max(update.operation for update in self.updates)

    @property
    def confirmed_at(self) -> int:
        """By this operation, the next round has used every parameter again."""
        again = min(each.reread for each in self.updates if each.reread)
        return again + self.end - min(each.use for each in self.updates) + 20

    def varies(self, ids: Indices) -> bool:
        """Whether the numbers depend on a parameter."""
        return bool(self.graph.behind_ids(ids) & self.old)

    def on_old_weights(self, index: int) -> bool:
        ancestors = self.graph.ancestors[index]
        return bool(ancestors & self.old) and not ancestors & self.new


def keeps(graph: Graph, index: int) -> bool:
    """Whether an operation only adds to an array, scales all of it alike or clips it."""
    operation = graph.operations[index]
    by_number = operation.function in SCALINGS + LIMITS and any(map(is_scalar, operation.operands))
    return by_number or operation.function in SUMS


def update_at(graph: Graph, index: int, trained: int) -> Update | None:
    rereads = graph.readers.get(index, {})
    sites = [site for site in rereads if graph.site_readers[site][0] < index]
    in_place = index in graph.tape.in_place
    if not (sites or in_place):
        return None
    new, fed = graph.ids(index), graph.ancestors[index]
    if not in_place and not any(fed >> graph.site_readers[site][0] & 1 for site in sites):
        return None
    for old, path in graph.walk_back(new, LONGEST_UPDATE, partial(keeps, graph)):
        sums = [each for each in path if graph.operations[each].function in SUMS]
        makers = graph.makers(old)
        if not sums or graph.behind(makers) & trained:
            continue
        step = sums[-1]

        def leads_here(use: int, path: tuple[int, ...] = path) -> bool:
            # In m += (g - m) * rate, the change comes straight from the use.
            averages = (
                graph.operations[use].function is np.subtract and (fed >> use).bit_count() < 5
            )
            return bool(fed >> use & 1) and use not in path and not averages

        first = graph.operations[makers[0]]
        if first.kind == "constant" and first.shape == ():
            for site in sites if len(path) == 1 else []:
                if found := uses_of_number(graph, site, old, fed):
                    uses = [ids for use, ids in found if leads_here(use)]
                    if uses:
                        return Update(old, new, index, step, found[0][0], rereads[site], uses)
            continue
        reads = [each for maker in makers for each in graph.readers[maker].items()]
        for site, use in reads:
            if site in sites and leads_here(use):
                return Update(old, new, index, step, use, rereads[site], [old])
        if in_place and len(path) == 1:
            for _, use in reads:
                if leads_here(use):
                    return Update(old, new, index, step, use, None, [old])
    return None


def uses_of_number(
    graph: Graph, site: tuple[str, int, int, int], old: Indices, fed: int
) -> list[tuple[int, Indices]]:
    found = []
    for use in graph.site_readers[site]:
        if fed >> use & 1:
            maker = graph.parents[use][site[3]][0]
            made = graph.operations[maker]
            same = graph.values(made.first) == graph.values(old.flat[0])
            if made.kind == "constant" and made.shape == () and same:
                found.append((use, np.full(old.shape, made.first)))
    return found


def first_round(graph: Graph) -> Round | None:
    found: list[Update] = []
    trained = 0
    for index, operation in enumerate(graph.operations):
        changes = operation.kind == "elementwise" and operation.function in SUMS + SCALINGS + LIMITS
        if (
            changes
            and index >= graph.start
            and graph.ids(index).size
            and (update := update_at(graph, index, trained))
        ):
            found.append(update)
            if update.reread is not None:
                trained |= 1 << update.step
    # What is made from a parameter is not one: a residual stream, say, or a velocity.
    olds = bits(maker for each in found for maker in graph.makers(each.old))
    found = [
        each
        for each in found
        if not graph.behind_ids(each.old) & olds & ~bits(graph.makers(each.old))
    ]
    everything, found = found, one_for_each_number(found)
    states = [each for each in found if is_state(graph, each, found)]
    updates = [each for each in found if each not in states]
    if not any(each.reread for each in updates):
        return None
    again = min(each.reread for each in updates if each.reread)
    late = [each for each in updates if graph.ancestors[each.operation] >> again & 1]
    in_turns = any(
        graph.is_drawn(each.old) and graph.operations[each.step].function is np.subtract
        for each in states
    )
    copied = any(
        twin.reread
        and twin not in found
        and twin.old.flat[0] in kept.old
        and not graph.ancestors[twin.operation] >> kept.step & 1
        for twin in everything
        for kept in updates
    )
    return Round(graph, [each for each in updates if each not in late], in_turns or copied)


def one_for_each_number(found: list[Update]) -> list[Update]:
    kept: list[Update] = []
    taken: set[int] = set()
    for update in sorted(found, key=lambda each: each.reread is None):
        if int(update.old.flat[0]) not in taken:
            kept.append(update)
            taken.update(update.old.ravel().tolist())
    return sorted(kept, key=lambda each: each.operation)


def is_state(graph: Graph, update: Update, found: list[Update]) -> bool:
    """A hidden state changes, and is read again, on the way to a parameter's first update."""
    return update.reread is not None and any(
        graph.ancestors[other.operation] >> update.reread & 1
        and graph.makers(other.old) != graph.makers(update.old)
        and other.reread is not None
        and other.old.size > 1
        and graph.is_drawn(other.old)
        and graph.ancestors[other.operation] >> update.use & 1
        and not is_only_later(graph, other, update)
        for other in found
    )


def is_only_later(graph: Graph, other: Update, update: Update) -> bool:
    """A row of an embedding may first be used in a later batch, and updated by the same line."""
    return (
        graph.site(other.step) == graph.site(update.step)
        or other.use > update.operation > (graph.site_readers[graph.site(other.step)][0])
    )
