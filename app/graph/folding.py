"""Chooses what is drawn. Turns of a loop and calls of a function may each fold into a box."""

from collections import defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field

from nncore.messages import say

from .lines import Scope
from .nodes import Node

MANY_TURNS = 8
MANY_NODES = 70
OPENED_AT_ONCE = 4


@dataclass(eq=False)
class Item:
    """One node, or a box of several."""

    nodes: list[Node]
    label: str = ""
    """A box's."""
    opens: list[int] = field(default_factory=list)
    """The scopes that a click on a box opens."""
    result: Node | None = None
    inputs: list["Item"] = field(default_factory=list)

    @property
    def given(self) -> bool:
        return not self.opens and self.nodes[0].given


def scopes_of(node: Node) -> tuple[Scope, ...]:
    return node.visit.scopes if node.visit and not node.given else ()


class Folding:
    def __init__(self, drawn: list[Node]) -> None:
        self.drawn = [node for node in drawn if not node.is_constant]
        self.members: dict[Scope, list[Node]] = defaultdict(list)
        self.readers: dict[Node, list[Node]] = defaultdict(list)
        for node in self.drawn:
            for scope in scopes_of(node):
                self.members[scope].append(node)
            for source in [] if node.given else node.inputs:
                self.readers[source].append(node)
        turns: dict[int, list[Scope]] = defaultdict(list)
        for scope in self.members:
            if scope.kind == "turn":
                turns[scope.loop].append(scope)
        self.loops = {loop: each for loop, each in turns.items() if self.repeats_itself(each)}
        calls = [scope for scope in self.members if scope.kind == "call"]
        self.helpers = set(filter(self.is_helper, calls))

    def repeats_itself(self, turns: list[Scope]) -> bool:
        """A loop over time or samples keeps to the same weights, as one over layers doesn't."""
        if len(turns) < 2 or len(turns) > MANY_TURNS:
            return len(turns) > 1
        one, other = (self.members[turn] for turn in turns[-2:])
        weights = [{s for node in each for s in node.inputs if s.trained} for each in (one, other)]
        return weights[0] == weights[1] and len(one) == len(other) > 1

    def results(self, nodes: list[Node]) -> list[Node]:
        inside = set(nodes)
        return [node for node in nodes if not inside.issuperset(self.readers[node] or [None])]

    def is_helper(self, call: Scope) -> bool:
        """Such as a sigmoid: it treats each number of one array alone, and gives one array."""
        nodes = self.members[call]
        if not all(node.operation and node.operation.kind == "elementwise" for node in nodes):
            return False
        taken = {s for node in nodes for s in node.inputs if not s.is_constant} - set(nodes)
        return len(nodes) > 1 and len(taken) == len(self.results(nodes)) == 1

    def items(self, focus: Node | None, opened: Collection[int]) -> list[Item]:
        """In the order in which they ran. Of each loop, the turn that holds `focus` is open."""
        here = scopes_of(focus) if focus else ()
        items = self.folded(here, opened, calls=False)
        if sum(not item.given for item in items) > MANY_NODES:
            items = self.folded(here, opened, calls=True)
        return items

    def folded(self, here: tuple[Scope, ...], opened: Collection[int], calls: bool) -> list[Item]:
        boxes: dict[Scope, Hashable] = {}
        for loop, turns in self.loops.items():
            current, run = next((turn for turn in turns if turn in here), turns[0]), 0
            for turn in turns:
                if turn is current or turn.number in opened:
                    run += 1
                else:
                    boxes[turn] = loop, run
        for scope, nodes in self.members.items():
            aside = calls and scope.kind == "call" and scope not in here and len(nodes) > 2
            if (aside or scope in self.helpers) and scope.number not in opened:
                boxes[scope] = scope

        held: dict[Hashable, Item] = {}
        folded: dict[Item, dict[Scope, None]] = defaultdict(dict)
        item_of: dict[Node, Item] = {}
        for node in self.drawn:
            outer = next((each for each in scopes_of(node) if each in boxes), None)
            item = item_of[node] = held.setdefault(boxes[outer] if outer else node, Item([]))
            item.nodes.append(node)
            if outer:
                folded[item][outer] = None
            else:
                item.result = node
        for item, scopes in folded.items():
            self.describe(item, list(scopes))
        for item in held.values():
            sources = (s for node in item.nodes if not node.given for s in node.inputs)
            # A loop's box would take the same weights as its open turn, and more data.
            wanted = (s for s in sources if s in item_of and (item.result or not s.given))
            item.inputs = [each for each in dict.fromkeys(map(item_of.get, wanted)) if each]
            item.inputs = [each for each in item.inputs if each is not item]
        used = {source for item in held.values() for source in item.inputs}
        items = [item for item in held.values() if item in used or not item.given] or list(
            held.values()
        )[-1:]
        return sorted(items, key=lambda item: item.nodes[-1].number)

    def describe(self, box: Item, scopes: list[Scope]) -> None:
        first, last = scopes[0], scopes[-1]
        box.opens = [scope.number for scope in scopes[:OPENED_AT_ONCE]]
        if first.kind == "call":
            box.label = first.label.removesuffix(".forward").removesuffix(".__call__")
            box.result = self.results(box.nodes)[-1]
        else:
            span = {"first": first.turn + 1, "last": last.turn + 1}
            box.label = say("graph.turns", count=len(scopes), **span)
