"""Gives each item a column and a lane, and each wire a way that crosses no item."""

from collections import Counter, defaultdict

from .folding import Item


class Lanes:
    """There are at most `most` lanes, since a wide graph is easier to follow than a tall one."""

    def __init__(self, items: list[Item], most: int) -> None:
        self.hung = {item: found for item in items if (found := hung_above(item, items))}
        """The weights or data that are drawn above an item, and take no lane."""
        self.inputs = {
            item: [each for each in item.inputs if each is not self.hung.get(item)]
            for item in items
        }
        self.readers: dict[Item, list[Item]] = defaultdict(list)
        for item, sources in self.inputs.items():
            for source in sources:
                self.readers[source].append(item)
        self.items = [item for item in items if self.readers[item] or not item.given] or items
        self.depth: dict[Item, float] = {}
        """The length of the longest chain that ends at each. The main chain starts at the data."""
        for item in self.items:
            start = -0.5 * item.nodes[0].trained + bool(item.opens)
            self.depth[item] = 1 + max(
                map(self.depth.__getitem__, self.inputs[item]), default=start
            )
        self.column = self.columns(most)
        self.lane: dict[Item, int] = {}
        self.follows: dict[Item, Item] = {}
        """The item that each one's wire runs on to, along its own lane."""
        self.fill_lanes()
        self.tracks = self.lay_tracks()

    def in_order(self) -> list[Item]:
        """Each comes after its inputs, and a short branch just before the item that it joins."""
        order: dict[Item, None] = {}
        waiting = [item for item in reversed(self.items) if not self.readers[item]]
        while waiting:
            missing = [each for each in self.inputs[waiting[-1]] if each not in order]
            if missing:
                waiting.append(max(missing, key=self.depth.__getitem__))
            else:
                order[waiting.pop()] = None
        return list(order)

    def columns(self, most: int) -> dict[Item, int]:
        """Each item is as far right as its readers, and the room, allow."""
        column: dict[Item, int] = {}
        filled: Counter[int] = Counter()
        for item in reversed(self.in_order()):
            k = min((column[each] - 1 for each in self.readers[item]), default=0)
            while filled[k] >= most:
                k -= 1
            column[item] = k
            filled[k] += 1
        first = min(column.values())
        return {item: k - first for item, k in column.items()}

    def fill_lanes(self) -> None:
        """From the right. An item keeps to its next reader's lane, if that is free."""
        taken: set[tuple[int, int]] = set()

        def is_free(lane: int, columns: range) -> bool:
            return taken.isdisjoint((lane, k) for k in columns)

        for item in sorted(self.items, key=lambda each: (-self.column[each], -self.depth[each])):
            k = self.column[item]
            reader = min(self.readers[item], key=self.column.__getitem__, default=None)
            lanes = [lane for lane in range(len(self.items)) if (lane, k) not in taken]
            lane, span = lanes[0], range(k, k + 1)
            if reader:
                own, before = self.lane[reader], range(k, self.column[reader])
                up_to = range(k, before.stop + 1)
                used = {each for each, _ in taken}
                ways = [(own, before), *((each, up_to) for each in lanes[:2] if each in used)]
                ways.append((lane, up_to))
                if way := next((each for each in ways if is_free(*each)), None):
                    (lane, span), self.follows[item] = way, reader
            self.lane[item] = lane
            taken.update((lane, each) for each in span)

    def lay_tracks(self) -> dict[tuple[Item, Item], tuple[int, int]]:
        """Any other wire runs in a track under a lane. Those of one source share a track."""
        tracks: dict[tuple[Item, Item], tuple[int, int]] = {}
        self.used: dict[int, list[set[int]]] = defaultdict(list)
        spans: dict[tuple[Item, int], list[Item]] = defaultdict(list)
        for target in self.items:
            for source in self.inputs[target]:
                if self.follows.get(source) is not target:
                    spans[source, min(self.lane[source], self.lane[target])].append(target)
        for (source, lane), targets in sorted(
            spans.items(), key=lambda each: self.column[each[1][-1]] - self.column[each[0][0]]
        ):
            ends = [self.column[target] for target in targets]
            span, used = set(range(self.column[source] + 1, max(ends) + 1)), self.used[lane]
            track = 1 + max((k for k, taken in enumerate(used) if taken & span), default=-1)
            used += [set()] * (track == len(used))
            used[track] = used[track] | span
            tracks |= {(source, target): (lane, track) for target in targets}
        return tracks


def hung_above(item: Item, items: list[Item]) -> Item | None:
    """An array that forks is drawn once, with its branches, unless it is a matrix of weights."""

    def forks(source: Item) -> bool:
        return sum(source in each.inputs for each in items) > 1

    def can_hang(source: Item) -> bool:
        node = source.nodes[0]
        return source.given and ((node.trained and node.ids.size > 1) or not forks(source))

    able = [source for source in item.inputs if can_hang(source)]
    if not able or (len(item.inputs) == 1 and not forks(able[0])):
        return None
    return max(reversed(able), key=lambda source: source.nodes[0].trained)
