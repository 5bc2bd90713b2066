"""Places a graph, from left to right, in pixels.

An item is its circle, and then a wire with its value above and its gradient below. Weights hang
above the circle that takes them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from .folding import Item
from .lanes import Lanes

Point = tuple[float, float]
RADIUS, GAP, MARGIN = 19, 9, 14
SHORTEST_WIRE, TRACK, CLEARANCE, APART = 16, 13, 9, 20


class Size(NamedTuple):
    """The widths of an item's circle and of its two tiles, and the tiles' heights."""

    circle: float
    value_width: float
    gradient_width: float
    above: float
    below: float


@dataclass
class Place:
    item: Item
    circle: Point
    value: Point
    """The middle of its lower edge."""
    gradient: Point
    """The middle of its upper edge, or of its lower edge if it is `hung`."""
    hung: bool = False


@dataclass
class Wire:
    source: Item
    target: Item | None
    points: list[Point]
    branches: bool = False
    """Whether it leaves another wire, at its first point."""


class Layout(Lanes):
    def __init__(self, items: list[Item], size_of: Callable[[Item], Size], lanes: int) -> None:
        super().__init__(items, lanes)
        self.sizes = {item: size_of(item) for item in items}
        self.measure()

    def measure(self) -> None:
        count, lanes = max(self.column.values(), default=0) + 1, max(self.lane.values()) + 1
        circles, wires = [0.0] * count, [float(SHORTEST_WIRE)] * count
        above, below = [float(RADIUS)] * lanes, [float(RADIUS)] * lanes
        for item in self.items:
            size, k, lane = self.sizes[item], self.column[item], self.lane[item]
            circles[k] = max(circles[k], size.circle)
            wires[k] = max(wires[k], size.value_width, size.gradient_width)
            above[lane] = max(above[lane], size.above + CLEARANCE)
            below[lane] = max(below[lane], size.below + CLEARANCE)
        self.centres: list[float] = []
        self.middles: list[float] = []
        self.ends: list[float] = []
        x, hung_end, room = float(MARGIN), [0.0] * lanes, [0.0] * lanes
        fed = {to for each, to in self.follows.items() if self.lane[each] == self.lane[to]}
        unfed = {self.column[item] for item in self.items if item not in fed} - {0}
        for k in range(count):
            hanging = [
                (self.lane[item], self.sizes[source])
                for item, source in self.hung.items()
                if self.column[item] == k
            ]
            starts = (hung_end[lane] + size.value_width / 2 + GAP for lane, size in hanging)
            x += APART * (k in unfed)
            # A wire may rise to this circle, past the weights of a lower lane.
            centre = max([x + circles[k] / 2, *starts, *hung_end[1:]])
            for lane, size in hanging:
                hung_end[lane] = centre + size.value_width / 2 + GAP + size.gradient_width + GAP
                room[lane] = max(room[lane], size.above + 4)
            self.centres.append(centre)
            self.middles.append(centre + circles[k] / 2 + GAP / 2 + wires[k] / 2)
            self.ends.append(self.middles[-1] + wires[k] / 2 + GAP / 2)
            x = self.ends[-1] + 2 * GAP
        self.width = max([x, *hung_end]) + MARGIN
        self.lines: list[float] = []
        self.hooks: list[float] = []
        self.floors: list[float] = []
        y = MARGIN / 2
        for lane in range(lanes):
            self.hooks.append(y + room[lane])
            self.lines.append(self.hooks[-1] + max(above[lane], 2 * RADIUS * bool(room[lane])))
            self.floors.append(self.lines[-1] + below[lane])
            y = self.floors[-1] + TRACK * len(self.used[lane]) + GAP
        self.height = y

    def circle(self, item: Item) -> Point:
        return self.centres[self.column[item]], self.lines[self.lane[item]]

    def places(self) -> list[Place]:
        places = []
        for item in self.items:
            (x, y), middle = self.circle(item), self.middles[self.column[item]]
            places.append(Place(item, (x, y), (middle, y - CLEARANCE), (middle, y + CLEARANCE)))
            if source := self.hung.get(item):
                size, hook = self.sizes[source], self.hooks[self.lane[item]]
                beside = x + size.value_width / 2 + GAP + size.gradient_width / 2
                places.append(Place(source, (x, hook), (x, hook), (beside, hook), hung=True))
        return places

    def wires(self) -> list[Wire]:
        wires = []
        for item in self.items:
            x, y = self.circle(item)
            if source := self.hung.get(item):
                hook = self.hooks[self.lane[item]]
                wires.append(Wire(source, item, [(x, hook + 3), (x, y - RADIUS)]))
            for source in self.inputs[item]:
                branches = (source, item) in self.tracks
                route = self.branch(source, item) if branches else self.along(source, item)
                wires.append(Wire(source, item, route, branches))
            if item not in self.follows:
                end = self.ends[self.column[item]] + (3 if self.readers[item] else GAP)
                wires.append(Wire(item, None, [self.outlet(item), (end, y)]))
        return wires

    def outlet(self, item: Item) -> Point:
        x, y = self.circle(item)
        if item.given:
            return self.middles[self.column[item]] - self.sizes[item].value_width / 2, y
        return x + self.sizes[item].circle / 2, y

    def along(self, source: Item, target: Item) -> list[Point]:
        start, lane = self.outlet(source), self.lane[source]
        if lane == self.lane[target]:
            return [start, (self.circle(target)[0] - self.sizes[target].circle / 2, start[1])]
        return [start, *self.arrival(target, start[1], lane)]

    def branch(self, source: Item, target: Item) -> list[Point]:
        lane, track = self.tracks[source, target]
        x, y = self.ends[self.column[source]] + 3, self.circle(source)[1]
        level = self.floors[lane] + TRACK * (track + 0.6)
        return [(x, y), (x, level), *self.arrival(target, level, lane + 0.5)]

    def inlet(self, item: Item) -> Point:
        x, y = self.circle(item)
        return x - self.sizes[item].circle / 2, y

    def arrival(self, target: Item, level: float, lane: float) -> list[Point]:
        """From another level: straight into the circle, or beside it if something is in the way."""
        (x, y), own = self.circle(target), self.lane[target]
        side, (left, _) = (1 if level > y else -1), self.inlet(target)
        low, high = sorted([lane, own])
        beside = (each for each in self.items if self.column[each] == self.column[target])
        blocked = any(low < self.lane[each] < high for each in beside)
        if blocked or (side < 0 and target in self.hung):
            corner = left - GAP, y + side * (RADIUS + GAP)
            return [(corner[0], level), corner, (left + 0.3 * RADIUS, y + side * 0.72 * RADIUS)]
        return [(x, level), (x, y + side * RADIUS)]
