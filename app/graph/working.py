"""One cell's working, with every term linked to the cell that it came from."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from nncore.messages import say
from nncore.tape import Operation, Tape
from nncore.tape.gradients import SLOPES
from nncore.tape.working import Applied, Gathered, Numbers, Reader, Tree, readers

from ..inspect.formulas import filled_in
from .gradients import Edge, first_wins_ties
from .labels import bracketed, gradient_label, label_of
from .nodes import Node, split
from .replies import Cell, WorkedTerm
from .walk import Walk

TERMS_SHOWN, TERMS_UNFOLDED = 3, 64
MOST_UNNAMED, LONGEST_GRADIENT = 14, 5


def index_text(node: Node, position: int) -> str:
    index = np.unravel_index(position, node.ids.shape)
    return f"[{','.join(map(str, index))}]" if node.ids.size > 1 else ""


def cell_of(node: Node, position: int, gradient: bool = False) -> Cell:
    index = list(map(int, np.unravel_index(position, node.ids.shape)))
    return Cell(array=node.number, gradient=gradient, index=index)


def plain(value: float) -> Any:
    """A number with a sign or many digits is a term, which the page brackets and rounds."""
    return value if value >= 0 and value == round(value, 9) else {"value": value, "name": ""}


def simplified(tree: Any) -> Any:
    match tree:
        case ["**" | "*", base, 1] | ["*", 1, base] | ["-", base, 0]:
            return base
        case ["*", factor, ["/", 1, divisor]]:
            return ["/", factor, divisor]
        case ["if", then, tested, otherwise]:
            return ["if", then, simplified(tested), otherwise]
    return tree


def size_of(tree: Any) -> int:
    return sum(map(size_of, tree[1:])) if isinstance(tree, list) else 1


def is_finite(tree: Any) -> bool:
    if isinstance(tree, list):
        return all(map(is_finite, tree[1:]))
    return tree is None or math.isfinite(tree["value"] if isinstance(tree, dict) else tree)


class NamedReader(Reader):
    """A product that has a name stays one term, even in a long sum."""

    def gathered(self, operation: Operation, number: int) -> Any:
        if self.name_of(number):
            return self.term(np.array([number]))
        return super().gathered(operation, number)


class Working:
    def __init__(self, walk: Walk, unfolded: bool) -> None:
        self.walk, self.tape = walk, walk.nodes.tape
        self.differentiated = {mark.of for mark in walk.marks.values()}
        self.most_terms = TERMS_UNFOLDED if unfolded else TERMS_SHOWN

    def value_term(self, node: Node, position: int) -> WorkedTerm:
        value, label = float(self.tape.values[node.ids.flat[position]]), label_of(node, self.tape)
        if node.is_constant:
            return {"value": value, "name": node.name}
        name = (bracketed(label) if node.ids.size > 1 else label) + index_text(node, position)
        return {"value": value, "name": name, "source": cell_of(node, position)}

    def gradient_term(self, node: Node, position: int, value: float) -> WorkedTerm:
        name = gradient_label(node, self.tape) + index_text(node, position)
        source = cell_of(node, position, gradient=True)
        return {"value": float(value), "name": name, "gradient": True, "source": source}

    def term_among(self, nodes: list[Node], number: int) -> Any:
        """The number with this id, as a cell of the first of these nodes that holds it."""
        node = next((each for each in nodes if each.holds(number)), None)
        node = node or self.walk.nodes.makers(np.array(number))[0]
        if node.is_constant and not node.name:
            return plain(float(self.tape.values[number]))
        return self.term_at(node, int(node.positions(number)))

    def term_at(self, node: Node, position: int) -> WorkedTerm:
        """What broadcasting repeats is plainer under its own name."""
        if node.repeats:
            return self.term_among(node.inputs, int(node.ids.flat[position]))  # type: ignore[no-any-return]
        return self.value_term(node, position)

    def terms_of(self, node: Node) -> list[Node]:
        """Where its working stops. What the code didn't name is written out, within reason."""
        stops, waiting = [], list(node.inputs)
        seen: set[Node] = set()
        for source in waiting:
            stands = (
                source.name or source.given or source in self.walk.marks or self.walk.each_operation
            )
            if stands or len(seen) > MOST_UNNAMED:
                stops += [source] if source.name or not source.is_constant else []
            elif source not in seen:
                seen.add(source)
                waiting += source.inputs
        return stops

    def of_value(self, node: Node, position: int) -> Any:
        if node.trained or not node.sources:
            return None
        stops, number = self.terms_of(node), int(node.ids.flat[position])

        def name_of(number: int) -> str | None:
            return next((str(each.number) for each in stops if each.holds(number)), None)

        reader = NamedReader(self.tape, name_of)
        if node.operation:
            tree = reader.working(number)
            if isinstance(tree, Numbers) and tree.ids[0] == number:
                return None  # No formula is known for its function.
        else:
            tree = reader.term(np.array([number]), alone=True)
        return self.written(tree, 0, lambda number: self.term_among(stops, number))

    def written(self, tree: Tree, k: int, term: Callable[[int], Any]) -> Any:
        """Within a sum, its `k`-th term."""
        match tree:
            case Numbers(ids):
                return term(int(ids[k]))
            case Applied(text, operands):
                return simplified(
                    filled_in(text, [self.written(each, k, term) for each in operands])
                )
            case Gathered(function, body, values):
                return self.gathered(function, values, lambda k: self.written(body, k, term))
        return plain(tree)

    def gathered(self, function: str, values: Any, part: Callable[[int], Any]) -> Any:
        """Of many parts, the largest are written in their order, and the others as one number."""
        sizes = {"sum": np.abs(values), "max": values, "min": -values}[function]
        many = len(values) > self.most_terms + 1
        kept = np.sort(np.argsort(-sizes, kind="stable")[: self.most_terms if many else None])
        parts = [part(int(k)) for k in kept]
        if many:
            rest = np.delete(values, kept)
            name = say(f"graph.rest_of_{function}", count=len(rest))
            value = float(getattr(rest, function)())
            parts.append({"value": value, "name": name, "folded": len(kept) < TERMS_UNFOLDED})
        if function == "sum":
            return ["+", *parts] if len(parts) > 1 else parts[0]
        tree = parts.pop()
        for each in reversed(parts):
            tree = [function, each, tree]
        return tree

    def of_gradient(self, node: Node, position: int, edges: list[Edge]) -> Any:
        """The sum, over all that read this number, of their gradients times their slopes."""
        if len(edges) == 1 and edges[0].reader is None:
            return None
        edges = [edge for edge in edges if self.places_in(edge, node, position).any()]
        shares = np.array([edge.share.flat[position] for edge in edges])
        if not edges:
            return 0
        return self.gathered("sum", shares, lambda k: self.share(node, position, edges[k]))

    def places_in(self, edge: Edge, node: Node, position: int) -> Any:
        """Where the reader's operand holds this number."""
        reader, slot, _ = edge
        if reader is None:
            return np.ones(1, bool)
        found = dict(split(reader.operands[slot], reader.sources[slot]))[node]
        return np.atleast_1d(found == position)

    def share(self, node: Node, position: int, edge: Edge) -> Any:
        reader, slot, share = edge
        if reader is None or not self.walk.gradients:
            return {"value": float(share.flat[position]), "name": say("graph.from_after")}
        found = self.places_in(edge, node, position)
        places, back = np.nonzero(found), self.walk.gradients.of(reader)
        if not len(places[0]):
            return 0
        if reader.operation is None:
            at = np.flatnonzero(found)
            values = back.flat[at]
            return self.gathered(
                "sum", values, lambda k: self.gradient_term(reader, at[k], values[k])
            )
        results, slopes = readers(self.tape, reader.operation, slot, places)
        at = reader.positions(results)

        def part(k: int) -> Any:
            term = self.coming_back(reader, at[k], back.flat[at[k]], alone=len(at) == 1)
            if slopes.role == "value":
                factor = self.term_among(reader.sources[1 - slot], int(slopes.ids[k]))
                return simplified(["*", term, factor])
            slope = self.slope(reader, slot, int(results[k]), float(slopes.values[k]))
            return ["neg", term] if slope == -1 else simplified(["*", term, slope])

        return self.gathered("sum", back.flat[at] * slopes.values, part)

    def coming_back(self, node: Node, position: int, value: float, alone: bool) -> Any:
        """That of an array with no name and no gradient in the code is written out, if short."""
        walk, term = self.walk, self.gradient_term(node, position, value)
        edges = walk.edges_of(node, len(walk.steps))
        if walk.each_operation or not alone or len(edges) != 1 or node in self.differentiated:
            return term
        reader = edges[0].reader
        if reader is None:
            return 1 if value == 1 else term
        if node.name or (reader.operation and reader.operation.kind == "product"):
            return term
        tree = self.share(node, position, edges[0])
        return tree if size_of(tree) <= LONGEST_GRADIENT else term

    def slope(self, reader: Node, slot: int, result: int, value: float) -> Any:
        """Its formula is found by recording the very rule that gives the true gradients."""
        operation = reader.operation
        if not operation or operation.kind != "elementwise" or operation.function is np.where:
            return value
        ids = [int(each.flat[result - operation.first]) for each in operation.operands]
        terms = [self.term_among([reader], result), *map(self.term_among, reader.sources, ids)]
        tape = Tape()
        given = [tape.input(each["value"]) if isinstance(each, dict) else each for each in terms]
        named = [each for each in terms if isinstance(each, dict)]
        order = slice(None, None, -1 if first_wins_ties(reader) else 1)
        slope = SLOPES[operation.function](given[0], *given[1:][order])[order][slot]
        if not hasattr(slope, "ids"):
            return slope if slope == -1 else plain(float(slope))
        reading = Reader(tape, lambda number: str(number) if number < len(named) else None)
        return self.written(reading.term(slope.ids.reshape(1), alone=True), 0, named.__getitem__)
