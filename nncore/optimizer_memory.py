"""What an optimiser remembers of each number that it has moved.

It goes by where a number lies, so a network's flat array and its layers' views of that array share
one memory, and a `Trainer` and `update` can take turns.
"""

import weakref
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import byte_bounds

from .arrays import Array


class Remembered(NamedTuple):
    """Arrays in a parameter's shape: the rule's slots, and how often each number has moved."""

    slots: list[Array]
    counts: Array


class Block:
    """The memory of one array that owns its numbers."""

    def __init__(self, size: int, slots: int) -> None:
        self.table = np.zeros((slots + 1, size))
        self.owner: weakref.ref[Array] | None = None

    def array(self) -> Array | None:
        return self.owner() if self.owner else None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"owner": None}  # A copy of the optimiser serves a copy of the model.


class Memory:
    def __init__(self, slots: int) -> None:
        self.slots = slots
        self.blocks: list[Block] = []
        self.count = np.zeros(1)
        """A rule with no slots moves every number alike, and one count serves for all."""

    def of(self, param: Array) -> Remembered:
        if not self.slots:
            return Remembered([], self.count)
        owner = param
        while isinstance(owner.base, np.ndarray):
            owner = owner.base
        start, stop = byte_bounds(owner)
        table = self.block_for(owner, (stop - start) // param.itemsize).table
        offset = 8 * (param.ctypes.data - start) // param.itemsize
        strides = [8 * stride // param.itemsize for stride in param.strides]
        *slots, counts = (np.ndarray(param.shape, float, row, offset, strides) for row in table)
        return Remembered(slots, counts)

    def block_for(self, owner: Array, size: int) -> Block:
        """A new array takes over from one of its size that is gone, as after unpickling."""
        known = [each for each in self.blocks if each.array() is owner] or [
            each for each in self.blocks if each.array() is None and each.table.shape[1] == size
        ]
        if not known:
            known = [Block(size, self.slots)]
            self.blocks += known
        known[0].owner = weakref.ref(owner)
        return known[0]

    def advance(self, param: Array) -> tuple[list[Array], float]:
        """The slots for one more update, and that update's number."""
        slots, counts = self.of(param)
        counts += 1
        return slots, float(counts.max(initial=1))


class GivenMemory(NamedTuple):
    """The memory of one parameter, and the number of the update in hand, which the caller holds."""

    slots: list[Array]
    number: Array

    def advance(self, param: Array) -> tuple[list[Array], Array]:
        return self.slots, self.number
