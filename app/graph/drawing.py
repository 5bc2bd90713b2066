"""The graph at one step: what has been worked out so far, and where each part goes."""

from collections import defaultdict
from collections.abc import Collection
from typing import Literal

from nncore.arrays import Array
from nncore.messages import say

from .folding import Item
from .labels import label_of, symbol_of
from .layout import RADIUS, Layout, Place, Point, Size, Wire
from .nodes import Node
from .replies import ArrayWindow, Circle, Drawing, DrawnWire, Tile
from .tiles import Shown, room_for, tile_cells, tile_size, window_of
from .walk import Mark, Walk

CIRCLE_CHARACTER = 7.8


class Drawer:
    def __init__(self, walk: Walk, step: int) -> None:
        self.walk, self.step, self.tape = walk, step, walk.nodes.tape
        self.marks: dict[Node, list[Mark]] = defaultdict(list)
        for mark in walk.marks.values():
            self.marks[mark.of].append(mark)
        self.returned = {
            edge.reader
            for mark in walk.marks.values()
            if self.is_known(mark.node)
            for edge in mark.edges or walk.edges_of(mark.of, step)
        }
        self.returned |= {node for node, at in walk.returned_at.items() if at <= step}
        for node in reversed(
            walk.drawn
        ):  # A gradient that got to a node has passed those after it.
            self.spread(node)

    def spread(self, node: Node) -> None:
        waiting = [node] if node in self.returned and not self.walk.each_operation else []
        while waiting:
            for edge in self.walk.edges_of(waiting.pop(), self.step):
                if edge.reader and edge.reader not in self.returned:
                    self.returned.add(edge.reader)
                    waiting.append(edge.reader)

    def is_known(self, node: Node) -> bool:
        return self.walk.known_at.get(node, 0) <= self.step

    def window(self, shown: Shown, numbers: Array | None) -> ArrayWindow:
        return window_of(self.walk, shown, numbers, tile_cells(shown.node.ids.shape))

    def of_node(self, node: Node) -> ArrayWindow:
        return self.window(Shown(node), self.tape.values[node.ids] if self.is_known(node) else None)

    def value(self, item: Item) -> ArrayWindow | None:
        node = item.result
        if node is None:
            return None
        is_end = not self.walk.folding.readers[node]
        wanted = node.name or node.given or is_end or node in self.marks or self.walk.each_operation
        return self.of_node(node) if wanted else None

    def gradients(self, item: Item) -> list[ArrayWindow]:
        """All that may come under its wire, with the one for this step last."""
        node, walk = item.result, self.walk
        if node and walk.each_operation and walk.gradients and node in walk.gradients.edges:
            edges = walk.edges_of(node, self.step)
            return [
                self.window(Shown(node, True), walk.gradients.of(node, edges) if edges else None)
            ]
        marks = self.marks.get(node, []) if node else []
        known = [mark for mark in marks if self.is_known(mark.node)]
        whole = [mark for mark in known if not mark.edges]
        now = [mark for mark in known if walk.known_at.get(mark.node) == self.step]
        chosen = now[-1:] or whole[-1:] or known[-1:] or marks[:1]
        return [self.of_node(mark.node) for mark in (*marks[:1], *marks[-2:], *chosen)]

    def label(self, item: Item) -> str:
        return item.label or symbol_of(item.nodes[0], self.tape)

    def draw(self, focus: Node | None, opened: Collection[int], lanes: int) -> Drawing:
        items = self.walk.folding.items(focus, opened)
        values = {item: self.value(item) for item in items}
        gradients = {item: self.gradients(item) for item in items}

        def size_of(item: Item) -> Size:
            value, circle = values[item], 0.0
            if not item.given:
                circle = max(2 * RADIUS, CIRCLE_CHARACTER * len(self.label(item)) + 14)
            above = room_for(value) if value else (0, 0)
            below = [
                max(each) for each in zip((0, 0), *map(room_for, gradients[item]), strict=True)
            ]
            return Size(circle + 14 * bool(item.opens), above[0], below[0], above[1], below[1])

        layout = Layout(items, size_of, lanes)
        places, tiles = layout.places(), []
        for place in places:
            if value := values[place.item]:
                tiles.append(tile_at(value, place.value, above=True))
            for gradient in gradients[place.item][-1:]:
                tiles.append(tile_at(gradient, place.gradient, above=place.hung))
        return {
            "width": layout.width,
            "height": layout.height,
            "circles": [
                self.circle(place, layout.sizes[place.item].circle)
                for place in places
                if not place.item.given
            ],
            "tiles": tiles,
            "wires": list(map(self.wire, layout.wires())),
            "focus": next((each.circle for each in places if focus in each.item.nodes), None),
        }

    def circle(self, place: Place, width: float) -> Circle:
        item, through = place.item, self.walk.steps[self.step].through
        state: Literal["done", "ahead"] = "done" if self.is_known(item.nodes[0]) else "ahead"
        if item.opens:
            about = say("graph.about_box", label=item.label, count=len(item.nodes))
        else:
            about = say("graph.about_circle", name=label_of(item.nodes[0], self.tape))
        return {
            "x": place.circle[0],
            "y": place.circle[1],
            "width": width,
            "label": self.label(item),
            "about": about,
            "opens": item.opens,
            "step": self.walk.known_at.get(item.nodes[0], 0),
            "state": "current" if set(through) & set(item.nodes) else state,
        }

    def wire(self, wire: Wire) -> DrawnWire:
        source = wire.source.nodes[-1]
        if wire.target:
            backward = not self.returned.isdisjoint(wire.target.nodes)
        else:
            backward = None in self.returned and not self.walk.folding.readers[source]
        has_gradient = self.walk.gradients and source in self.walk.gradients.edges
        return {
            "points": wire.points,
            "branches": wire.branches,
            "ends": bool(wire.target or not self.walk.folding.readers[source]),
            "forward": self.is_known(source),
            "backward": bool(backward and has_gradient),
        }


def tile_at(window: ArrayWindow, point: Point, above: bool) -> Tile:
    width, height = tile_size(tuple(window["shape"]))
    return {
        **window,
        "x": point[0],
        "y": point[1],
        "above": above,
        "width": width,
        "height": height,
    }
