"""Which operations on a tape feed which. A set of operations is an integer, with a bit for each."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from ..arrays import Array, Indices
from .following import Follower, Unknown

FEW, MOST_READERS = 64, 100
Line = tuple[str, int]
Site = tuple[str, int, int, int]
"""An instruction of the program, and one of its operands."""


def bits(operations: Iterable[int]) -> int:
    return sum(1 << each for each in set(operations))


def members(operations: int) -> list[int]:
    octets = np.frombuffer(operations.to_bytes(operations.bit_length() // 8 + 1, "little"), "u1")
    found: list[int] = np.flatnonzero(np.unpackbits(octets, bitorder="little")).tolist()
    return found


class Graph:
    def __init__(self, tape: Follower) -> None:
        self.tape, self.operations = tape, tape.operations
        self.starts: list[int] = []
        self.draws = self.products = 0
        self.firsts = np.zeros(0, int)
        self.parents: list[list[list[int]]] = []
        """For each operation and each of its operands, the operations that made it."""
        self.ancestors: list[int] = []
        """An operation is among its own."""
        self.readers: dict[int, dict[Site, int]] = defaultdict(dict)
        """For each operation, the first to read its result at each site."""
        self.site_readers: dict[Site, list[int]] = defaultdict(list)

    def catch_up(self) -> None:
        self.starts = [each.first for each in self.operations]
        self.firsts = np.array(self.starts)
        for index in range(len(self.parents), len(self.operations)):
            parents = [self.makers(ids) for ids in self.operations[index].operands]
            ancestors = 1 << index
            if self.operations[index].kind == "draw":
                self.draws |= ancestors
            elif self.operations[index].kind == "product":
                self.products |= ancestors
            for slot, makers in enumerate(parents):
                site = self.site(index, slot)
                self.site_readers[site].append(index)
                for maker in makers:
                    ancestors |= self.ancestors[maker]
                    self.readers[maker].setdefault(site, index)
            self.parents.append(parents)
            self.ancestors.append(ancestors)

    def site(self, index: int, slot: int = 0) -> Site:
        frame = self.tape.stacks[index][0]
        return frame.file, frame.line, frame.instruction, slot

    def line(self, index: int) -> Line:
        return self.site(index)[:2]

    def makers(self, ids: Indices) -> list[int]:
        if not ids.size:
            return []
        if ids.size <= FEW:
            numbers = ids.ravel().tolist()
            low, high = min(numbers), max(numbers)
        else:
            low, high = ids.min(), ids.max()
        last = bisect_right(self.starts, high) - 1
        if low >= self.starts[last]:
            return [last]
        made: list[int] = np.unique(self.firsts.searchsorted(ids.ravel(), "right") - 1).tolist()
        return made

    def parts(self, ids: Indices) -> list[Indices]:
        """The distinct ids, by the operation that made them."""
        ids = np.unique(ids)
        return np.split(ids, ids.searchsorted(self.firsts[self.makers(ids)[1:]]))

    def readers_after(self, site: Site, index: int) -> list[int]:
        readers = self.site_readers[site]
        return readers[bisect_right(readers, index) :]

    def reads_of(self, ids: Indices, among: int) -> Iterator[tuple[Site, int]]:
        """At each site, the first of these operations to read them. They may be a result's row."""
        for maker in self.makers(ids)[:FEW]:
            whole = ids.size >= math.prod(self.operations[maker].shape)
            for site, first in self.readers[maker].items():
                readers = (i for i in self.readers_after(site, first - 1) if among >> i & 1)
                for index in islice(readers, MOST_READERS):
                    operand = self.operations[index].operands[site[3]]
                    if maker in self.parents[index][site[3]] and (whole or ids.flat[0] in operand):
                        yield site, index
                        break

    def is_number(self, index: int) -> bool:
        """Whether an operation only put a Python number on the tape."""
        return self.operations[index].kind == "constant" and not self.operations[index].shape

    def behind(self, operations: Iterable[int]) -> int:
        """These operations, and all that feed them."""
        found = 0
        for each in operations:
            found |= self.ancestors[each]
        return found

    def behind_ids(self, ids: Indices) -> int:
        return self.behind(self.makers(ids))

    def ids(self, index: int) -> Indices:
        operation = self.operations[index]
        return np.arange(operation.first, operation.ids.stop).reshape(operation.shape)

    def values(self, ids: Any) -> Array:
        values: Array = self.tape.values[ids]
        return values

    def is_drawn(self, ids: Indices) -> bool:
        return bool(self.behind_ids(ids) & self.draws)

    def opened(self, ids: Indices) -> tuple[int, list[Indices]]:
        """The one operation that made these ids (or −1). If it went value by value, also its
        operands, each in the order of `ids`."""
        makers = self.makers(ids)
        if len(makers) != 1:
            return -1, []
        operation = self.operations[makers[0]]
        if isinstance(operation.function, Unknown) or operation.kind != "elementwise":
            return makers[0], []
        whole = ids.shape == operation.shape and ids.flat[0] == operation.first
        if whole and (ids.size == 1 or (np.diff(ids.ravel()) == 1).all()):
            return makers[0], operation.operands
        places = ids - operation.first
        return makers[0], [np.asarray(each.ravel()[places]) for each in operation.operands]

    def walk_back(
        self, ids: Indices, depth: int, through: Callable[[int], bool] = lambda _: True
    ) -> Iterator[tuple[Indices, tuple[int, ...]]]:
        """The arrays that these were made from, value by value, the nearest first. With each come
        the operations on the way."""
        queue: list[tuple[Indices, tuple[int, ...]]] = [(ids, ())]
        seen = set()
        for ids, path in queue:
            yield ids, path
            maker, operands = self.opened(ids) if len(path) < depth else (-1, [])
            for each in operands if operands and through(maker) else []:
                if name_of(each) not in seen:
                    seen.add(name_of(each))
                    queue.append((each, (*path, maker)))


def name_of(ids: Indices) -> tuple[int, int]:
    """Enough to tell apart arrays of one shape that a walk meets."""
    return int(ids.flat[0]), int(ids.flat[-1])


def is_scalar(ids: Indices) -> bool:
    return bool(ids.flat[0] == ids.flat[-1] and ids.min() == ids.max())
