"""Gathers updates into rounds. Hidden states and an optimiser's memory change in the same way as
parameters do, and are told apart here."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from nncore.follow.graph import Graph, Site, bits, name_of

from .updates import (
    LONGEST_AFTERMATH,
    MOST_READERS,
    Round,
    Update,
    continued,
    keeps,
    origins,
    update_at,
)

MOST_MISSES = 24


def first_round(graph: Graph, start: int = 0) -> Round | None:
    found: list[Update] = []
    trained, steps = 0, set[int]()
    seen: dict[tuple[Site, tuple[int, int]], Update] = {}
    misses = Counter[Site]()  # An instruction that has made no update so far won't begin to.
    for index in range(start, len(graph.parents)):
        site = graph.site(index)
        if misses[site] > MOST_MISSES or not keeps(graph, index):
            continue
        misses[site] += 1
        update = update_at(graph, index, trained, steps)
        # Data that passes through a residual layer is changed anew in every round.
        if update and seen.setdefault((site, name_of(update.old)), update) is update:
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
    starts = {graph.site(each.reread): each.reread for each in reversed(updates) if each.reread}
    rereads = bits(
        i for site, first in starts.items() for i in graph.readers_after(site, first - 1)
    )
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
    a_part = other.old.size < graph.ids(graph.makers(other.old)[0]).size
    later = other.use > update.operation
    return graph.site(other.step) == graph.site(update.step) or (later and a_part)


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
