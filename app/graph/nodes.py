"""A tape as whole arrays, under the names that the code gives them.

Each operation makes a node. So does an array that has a name and only moves numbers about, such as
a slice or im2col's result, though the tape has no operation for that.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from nncore.arrays import Indices
from nncore.tape import Operation, Tape

from .lines import Visit

Key = tuple[int, int, int, int]


@dataclass(eq=False)
class Node:
    number: int
    ids: Indices
    operation: Operation | None
    """None if it only moves numbers."""
    visit: Visit | None
    name: str = ""
    repeats: bool = False
    """It is what broadcasting makes of a smaller array."""
    sources: list[list["Node"]] = field(default_factory=list)
    """For each operand, the nodes that hold its numbers."""
    trained: bool = False
    varies: bool = False
    """Whether it depends on what is differentiated."""

    @property
    def operands(self) -> list[Indices]:
        return self.operation.operands if self.operation else [self.ids]

    @property
    def inputs(self) -> list["Node"]:
        return list(dict.fromkeys(each for slot in self.sources for each in slot))

    @property
    def given(self) -> bool:
        """Weights and data are where a graph starts, however the code made them."""
        return self.trained or not self.varies or not any(each.varies for each in self.inputs)

    @property
    def is_constant(self) -> bool:
        """One of Python's own numbers."""
        kind = self.operation and self.operation.kind
        return kind == "constant" and not self.ids.ndim and not self.varies

    def call(self, name: str, ids: Indices) -> None:
        """It takes the layout that the code gave the name to."""
        self.name, self.ids = name, ids
        vars(self).pop("order", None)

    @cached_property
    def order(self) -> tuple[Indices, Indices]:
        return np.unique(self.ids, return_index=True)

    def positions(self, ids: Any) -> Indices:
        """Where each of these numbers lies in the flattened array, or −1."""
        ids, own = np.asarray(ids), self.ids
        if self.operation is None:  # It may hold a number twice, so the layout has to tell.
            places = np.arange(own.size).reshape(own.shape)
            for turned in (False, True) if min(own.ndim, ids.ndim) > 1 else (False,):
                mine = ids.mT if turned else ids
                if ids.size == own.size and np.array_equal(mine.ravel(), own.ravel()):
                    found = places.reshape(mine.shape)
                    return found.mT if turned else found
        elif own.flags.c_contiguous and (np.diff(own.ravel()) == 1).all():
            places = ids - self.operation.first
            return np.where((places >= 0) & (places < own.size), places, -1)
        known, first = self.order
        at = np.minimum(known.searchsorted(ids), len(known) - 1)
        return np.where(known[at] == ids, first[at], -1)

    def holds(self, number: int) -> bool:
        if self.operation:
            return self.operation.first <= number < self.operation.ids.stop
        return bool(self.positions(number) >= 0)


def unrepeated(ids: Indices) -> Indices:
    """An operand as it was before broadcasting."""
    part: Indices = ids[(*(slice(None) if stride else slice(1) for stride in ids.strides), ...)]
    return part


def key_of(ids: Indices) -> Key:
    """Arrays that hold the same numbers, in any order, have the same key."""
    return ids.size, int(ids.min()), int(ids.max()), int(ids.sum())


def ancestors(nodes: Iterable[Node]) -> set[Node]:
    """These nodes and all that feed them, back to those that are given."""
    found, waiting = set(), list(nodes)
    while waiting:
        node = waiting.pop()
        if node not in found:
            found.add(node)
            waiting += [] if node.given else node.inputs
    return found


class Nodes:
    """`given` names some arrays beforehand. With `repeats`, broadcasting is a node of its own.

    A statement such as `db = dout` makes a node if its numbers' ids are `renamed_from` or more.
    """

    def __init__(
        self,
        tape: Tape,
        visits: list[Visit],
        given: Mapping[str, Indices],
        *,
        repeats: bool = False,
        renamed_from: float = np.inf,
    ) -> None:
        self.tape, self.repeats, self.renamed_from = tape, repeats, renamed_from
        self.all: list[Node] = []
        self.made: list[Node] = []
        """By operation."""
        self.firsts = np.array([each.first for each in tape.operations])
        self.by_key: dict[Key, list[Node]] = defaultdict(list)
        self.only_read: set[Node] = set()
        """Those that are named after a place that they were read from, such as `params[0]`."""
        self.keys: dict[int, Key] = {}
        self.visit: Visit | None = None
        ends = [*(visit.first for visit in visits), len(tape.operations)]
        self.add_operations(0, ends[0])
        for name, ids in given.items():
            self.write(name, ids)
        for self.visit, (first, end) in zip(visits, pairwise(ends), strict=True):
            for name, ids in self.visit.reads:
                self.read(name, ids, name in self.visit.arguments)
            self.add_operations(first, end)
            for name, ids in self.visit.writes:
                self.write(name, ids)

    def add(self, ids: Indices, operation: Operation | None = None, name: str = "") -> Node:
        node = Node(0, ids, operation, self.visit, name)
        node.sources = [self.operand(each, operation) for each in node.operands]
        return self.kept(node)

    def kept(self, node: Node) -> Node:
        node.number = len(self.all)
        self.all.append(node)
        if node.ids.size and not node.repeats:
            self.by_key[key_of(node.ids)].append(node)
        return node

    def add_operations(self, first: int, end: int) -> None:
        for operation in self.tape.operations[first:end]:
            ids = np.arange(operation.first, operation.ids.stop).reshape(operation.shape)
            node = self.add(ids, operation)
            self.made.append(node)
            if operation.kind == "constant" and self.visit:
                values = self.tape.values[ids]
                for name, value in self.visit.plain_reads:
                    if np.array_equal(value, values) or np.array_equal(np.transpose(value), values):
                        node.name = name

    def key(self, snapshot: Indices) -> Key:
        if id(snapshot) not in self.keys:
            self.keys[id(snapshot)] = key_of(snapshot)
        return self.keys[id(snapshot)]

    def holder(self, ids: Indices, name: str = "") -> Node | None:
        """A node that holds just these numbers: the last of that name, or else of that layout."""
        same = self.by_key.get(key_of(ids), [])
        named = (each for each in reversed(same) if name and each.name == name)
        alike = (each for each in same if np.array_equal(each.ids, ids))
        return next(named, None) or next(alike, None) or next(iter(same), None)

    def read(self, name: str, ids: Indices, is_argument: bool) -> None:
        """What a function calls its argument says little, so that names only data."""
        first = next(iter(self.by_key.get(self.key(ids), [])), None)
        if first and not first.name and not (is_argument and first.sources):
            first.call(name, ids)
            self.only_read.add(first)

    def write(self, name: str, ids: Indices) -> None:
        same = self.by_key.get(self.key(ids), [])
        if same and (not same[0].name or self.is_better(name, ids, same[0])):
            same[0].call(name, ids)
            return
        renames = self.visit and self.visit.statement.renames and ids.max() >= self.renamed_from
        if renames or not any(np.array_equal(each.ids, ids) for each in same):
            self.add(ids, name=name)

    def is_better(self, name: str, ids: Indices, node: Node) -> bool:
        """As `W1` is than `params["W1"]`."""
        is_place = not node.name.isidentifier() and (
            node in self.only_read or f"'{name}'" in node.name
        )
        return is_place and name.isidentifier() and np.array_equal(ids, node.ids)

    def operand(self, ids: Indices, operation: Operation | None) -> list[Node]:
        bare = unrepeated(ids)
        sources = self.sources_of(bare, bool(operation)) if ids.size else []
        by_value = operation and operation.kind == "elementwise"
        if not (self.repeats and by_value and 1 < bare.size < ids.size):
            return sources
        return [self.kept(Node(0, ids, None, self.visit, repeats=True, sources=[sources]))]

    def sources_of(self, ids: Indices, computed: bool) -> list[Node]:
        """Of the nodes that hold these numbers, those that the statement names come first."""
        key, reads = key_of(ids), self.visit.reads if self.visit else []
        for name, whole in reads:
            if self.key(whole) == key and (computed or key in self.by_key):
                return [self.holder(whole, name) or self.add(whole, name=name)]
        if exact := self.holder(ids):
            return [exact]
        found, left = [], ids.ravel()
        for name, whole in reads:
            _, low, high, _ = self.key(whole)
            node = self.holder(whole, name) if low <= key[2] and key[1] <= high else None
            if node and (inside := node.positions(left) >= 0).any():
                found.append(node)
                left = left[~inside]
        return found + self.makers(left)

    def makers(self, ids: Indices) -> list[Node]:
        return [self.made[k - 1] for k in np.unique(self.firsts.searchsorted(ids, "right"))]

    def whole(self, ids: Indices) -> Node:
        """The node for an array that the code ends with."""
        return self.holder(ids) or self.add(ids)

    def differentiate(self, trained: Iterable[Node], inputs: Iterable[Node] = ()) -> None:
        """Says which nodes have a gradient that matters."""
        for node in trained:
            node.trained = node.varies = True
        for node in inputs:
            node.varies = True
        for node in self.all:
            node.varies = node.varies or any(each.varies for each in node.inputs)


def split(ids: Indices, sources: list[Node]) -> Iterator[tuple[Node, Indices]]:
    """Each source, with the position in it of each of these numbers, or −1 for another's."""
    taken = np.zeros(ids.shape, bool)
    for source in sources:
        positions = np.where(taken, -1, source.positions(ids))
        taken |= positions >= 0
        yield source, positions
