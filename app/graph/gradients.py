"""The true gradient of each node, and the share of it that each edge brings back."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nncore.arrays import Array, Indices
from nncore.tape.gradients import passed_back

from .nodes import Node, Nodes, ancestors, split


class Edge(NamedTuple):
    """`share` is shaped like the node that is read. With no `reader`, it comes from outside."""

    reader: Node | None
    slot: int
    share: Array


def first_wins_ties(node: Node) -> bool:
    """The tape gives a tie to the second operand, ReLU's 0. Pooling gives it to the first."""
    is_maximum = node.operation is not None and node.operation.function is np.maximum
    return is_maximum and len(node.sources) == 2 and any(each.varies for each in node.sources[1])


class Gradients:
    """`seeds` is the gradient of the numbers `ids`. It raises `NoRule` as the tape's pass does.

    That pass is by number, and so can't tell an array from a slice or a copy of it.
    `others` are more arrays that leave the graph, each with the gradient that comes back to it.
    """

    def __init__(
        self, nodes: Nodes, ids: Indices, seeds: Array, others: Sequence[tuple[Node, Array]] = ()
    ) -> None:
        self.values = nodes.tape.values
        self.edges: dict[Node, list[Edge]] = defaultdict(list)
        """Of each node, the last reader's first."""
        self.ends = [found] if (found := nodes.holder(ids)) else nodes.makers(ids)
        leaving = [*self.ends, *(node for node, _ in others)]
        self.forward = sorted(ancestors(leaving), key=lambda node: node.number)
        self.hand_back(None, 0, ids, seeds, self.ends)
        for node, gradient in others:
            self.hand_back(None, 0, node.ids, gradient, [node])
        for node in reversed(self.forward):
            if node in self.edges and not node.given:
                for slot, share in enumerate(self.shares(node)):
                    self.hand_back(node, slot, node.operands[slot], share, node.sources[slot])

    def of(self, node: Node, edges: list[Edge] | None = None) -> Array:
        shares = (edge.share for edge in (self.edges.get(node, []) if edges is None else edges))
        return np.asarray(sum(shares, np.zeros(node.ids.shape)))

    def shares(self, node: Node) -> list[Array]:
        operation, gradient = node.operation, self.of(node)
        if operation is None:
            return [gradient]
        if operation.dtype.kind != "f":
            return []  # A comparison only jumps.
        dy = np.empty(gradient.size)
        dy[node.ids.ravel() - operation.first] = gradient.ravel()
        y = self.values[operation.ids].reshape(operation.shape)
        order = slice(None, None, -1 if first_wins_ties(node) else 1)
        operands = [self.values[ids] for ids in operation.operands]
        return passed_back(operation, y, dy.reshape(y.shape), operands[order])[order]

    def hand_back(
        self, reader: Node | None, slot: int, ids: Indices, share: Array, sources: list[Node]
    ) -> None:
        if any(each.varies for each in sources):
            weights = np.broadcast_to(share, ids.shape).ravel()
            for source, positions in split(ids, sources):
                if source.varies:
                    totals = np.bincount(positions.ravel() + 1, weights, source.ids.size + 1)[1:]
                    edge = Edge(reader, slot, np.asarray(totals, float).reshape(source.ids.shape))
                    self.edges[source].append(edge)
