"""Finds a program's parameters, by what happens to them.

A parameter becomes itself plus a change that depends on a use of it, and the result is then read
by the instruction that made that use.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from nncore.arrays import Indices
from nncore.follow.graph import Graph, Site, bits, is_scalar, name_of

SUMS = (np.add, np.subtract)
SCALINGS = (np.multiply, np.divide)
LIMITS = (np.maximum, np.minimum)
LONGEST_UPDATE, LONGEST_AFTERMATH, MOST_READERS, MOST_MISSES = 5, 14, 30, 24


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
    if not in_place and not any(fed >> graph.site_readers[site][0] & 1 for site in sites):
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
        reads = [each for each in graph.reads_of(old, index) if leads_here(each[1])]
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


def first_round(graph: Graph) -> Round | None:
    found: list[Update] = []
    trained, steps = 0, set[int]()
    misses = Counter[Site]()  # An instruction that has made no update so far won't begin to.
    for index in range(len(graph.parents)):
        site = graph.site(index)
        if misses[site] > MOST_MISSES or not keeps(graph, index):
            continue
        misses[site] += 1
        if update := update_at(graph, index, trained, steps):
            misses[site] = -MOST_MISSES
            steps.add(update.step)
            found.append(update)
            trained |= (update.reread is not None) << update.step
    # What is changed once, on the way to another update, is data or an activation.
    found = [each for each in found if each.reread or not is_on_the_way(graph, each, found)]
    # What is made from a parameter is not one: a residual stream, say, or a velocity.
    olds = bits(maker for each in found for maker in graph.makers(each.old))
    found = [
        each
        for each in found
        if not graph.behind_ids(each.old) & olds & ~bits(graph.makers(each.old))
    ]
    weights = [each for each in found if each.reread and each.old.size > 1]
    weights = [each for each in weights if graph.is_drawn(each.old)]
    states = {each for each in found if is_state(graph, each, weights)}
    found = [each for each in found if each not in states]
    found = [each for each in found if not is_memory(graph, each, found)]
    updates, copied = one_for_each_number(graph, found)
    again = min((each.reread for each in updates if each.reread), default=len(graph.parents))
    rereads = bits(each.reread for each in updates if each.reread)
    late = {each for each in updates if graph.ancestors[each.operation] & rereads}
    updates = [each for each in updates if each not in late]
    if not updates:
        return None
    sites = {graph.site(each.step) for each in updates}
    left_out = [each for each in states if graph.operations[each.step].function is np.subtract]
    left_out += [
        each
        for each in late
        if each.reread and each.use < again and graph.site(each.step) not in sites
    ]
    in_turns = any(
        graph.is_drawn(each.old) and graph.operations[each.use].kind == "product"
        for each in left_out
    )
    fed = graph.behind(each.operation for each in updates)
    in_turns |= any(runs_forward_again(graph, each, fed) for each in updates)
    return Round(graph, updates, in_turns or copied)


def is_on_the_way(graph: Graph, update: Update, found: list[Update]) -> bool:
    early = not graph.ancestors[update.step] & graph.products
    return any(
        other.step > update.operation
        and (early or other.use < update.step)
        and graph.ancestors[other.step] >> update.operation & 1
        for other in found
    )


def runs_forward_again(graph: Graph, update: Update, fed: int) -> bool:
    """Whether the new weights are used just as the old ones were, on the way to another update."""
    use = graph.operations[update.use]
    if use.kind != "product" or update.old.ndim != 2:
        return False
    slot = int(graph.parents[update.use][1] == graph.makers(update.old))
    for site, index in graph.readers[update.operation].items():
        if fed >> index & 1 and site[3] == slot and graph.operations[index].kind == "product":
            old, new = use.operands[slot], graph.operations[index].operands[slot]
            if np.array_equal(old - old.min(), new - new.min()):
                return True
    return False


def is_memory(graph: Graph, update: Update, found: list[Update]) -> bool:
    """An optimiser may keep an average of its own steps, as AdaDelta does."""
    if update.old.size == 1 or graph.values(update.old).any() or graph.is_drawn(update.old):
        return False
    return any(
        name_of(ids) == name_of(update.old)
        for other in found
        if other.use < update.use and other.old.shape == update.old.shape
        for ids, _ in graph.walk_back(other.new, LONGEST_AFTERMATH // 2)
    )


def one_for_each_number(graph: Graph, found: list[Update]) -> tuple[list[Update], bool]:
    """Also whether two parameters began as the very same numbers."""
    kept: list[Update] = []
    copied = False
    owners = np.full(max((int(each.old.max()) + 1 for each in found), default=0), -1, np.int32)
    for update in sorted(found, key=lambda each: each.reread is None):
        if (owner := owners[update.old.flat[0]]) < 0:
            owners[update.old] = len(kept)
            kept.append(update)
        elif update.reread and not graph.ancestors[update.operation] >> kept[owner].step & 1:
            copied = True
    return sorted(kept, key=lambda each: each.operation), copied


def is_state(graph: Graph, update: Update, weights: list[Update]) -> bool:
    """A hidden state changes, and is read again, on the way to a parameter's first update."""
    return update.reread is not None and any(
        other.operation > update.reread
        and graph.ancestors[other.operation] >> update.reread & 1
        and graph.ancestors[other.operation] >> update.use & 1
        and not np.array_equal(other.old, update.old)
        and not is_only_later(graph, other, update)
        for other in weights
    )


def is_only_later(graph: Graph, other: Update, update: Update) -> bool:
    """A row of an embedding may first be used in a later batch, and updated by the same line."""
    return (
        graph.site(other.step) == graph.site(update.step)
        or other.use > update.operation > (graph.site_readers[graph.site(other.step)][0])
    )


def next_round(round: Round) -> Round | None:
    """The same instructions update the same parameters again."""
    graph, updates = round.graph, []
    for update in round.updates:
        reads = list(graph.readers[update.operation].items())
        if not any(site == graph.site(update.use, site[3]) for site, _ in reads):
            return None
        reads.sort(key=lambda each: each[0][:3] != graph.site(update.use)[:3])
        later = graph.readers_after(graph.site(update.operation), update.operation)
        steps = (
            Update(update.new, graph.ids(index), index, step, reads[0][1], None, [update.new])
            for index in later
            if graph.operations[index].shape == update.new.shape
            for old, step, _ in origins(graph, index)
            if name_of(old) == name_of(update.new)
        )
        if not (following := next(steps, None)):
            return None
        updates.append(continued(graph, following, reads[:1]))
    return Round(graph, updates, before=round)


def replacements(graph: Graph) -> Iterator[int]:
    """Operations whose result takes the place of drawn weights in a product, by no update."""
    for site, readers in graph.site_readers.items():
        first = graph.operations[readers[0]]
        if first.kind == "product" and len(readers) > 1 and graph.is_drawn(first.operands[site[3]]):
            for maker in (graph.parents[each][site[3]][-1] for each in readers[1:MOST_READERS]):
                if graph.ancestors[maker] >> readers[0] & 1 and maker > readers[0]:
                    yield maker
