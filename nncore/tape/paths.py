"""The chain rule on a tape: paths from one number to another, by way of some chosen numbers.

Those are its stops. A hop goes from one stop to the next, and its slope covers every way between
the two that passes no other stop. So the products along all the paths add up to the derivative.
"""

from collections.abc import Generator
from dataclasses import replace
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Indices
from .gradients import gradients_of, passed_back
from .reach import Mask
from .recording import Operation, Recorded, Tape


class Path(NamedTuple):
    stops: tuple[int, ...]
    """The ids that it passes, from its start on."""
    slopes: tuple[float, ...] = ()
    product: float = 1.0


class Hops(NamedTuple):
    stops: Indices
    slopes: Array


class PathFinder:
    """Paths end at `end`, and keep to those of the `stops` that are `wanted`."""

    def __init__(self, end: Recorded, stops: Mask, wanted: Mask) -> None:
        self.tape = tape = end.tape
        self.end = int(end.ids)
        self.stops, self.wanted = stops.copy(), wanted.copy()
        self.stops[self.end] = self.wanted[self.end] = True
        tape.operations = [first_winning_ties(tape, each) for each in tape.operations]
        self.gradients = gradients_of(end)
        self.spans = [
            [(ids.min(), ids.max()) for ids in each.operands if each.dtype.kind == "f"]
            for each in tape.operations
        ]
        self.known: dict[int, Hops] = {}

    def hops_from(self, start: int) -> Hops:
        """A nudge to `start` is carried forward, and ends wherever it comes to a stop."""
        if start in self.known:
            return self.known[start]
        nudges, last = np.zeros(self.tape.size), start
        nudges[start] = 1
        stops, slopes = [np.zeros(0, int)], [np.zeros(0)]
        for operation, spans in zip(self.tape.operations, self.spans, strict=True):
            if any(low <= last and start <= high for low, high in spans):
                moved, first = carried(self.tape.values, operation, nudges), operation.first
                arrived = np.flatnonzero(self.wanted[operation.ids] & (moved != 0))
                stops.append(first + arrived)
                slopes.append(moved[arrived])
                nudges[operation.ids] = np.where(self.stops[operation.ids], 0, moved)
                last = operation.ids.stop if nudges[operation.ids].any() else last
        return self.known.setdefault(start, Hops(np.concatenate(stops), np.concatenate(slopes)))

    def total_from(self, start: int) -> float:
        """Of all the paths whose first stop is wanted."""
        stops, slopes = self.hops_from(start)
        return float(slopes @ self.gradients[stops])

    def carries(self, path: Path) -> float:
        """The size of the sum of all the paths that begin as this one does."""
        return float(abs(path.product * self.gradients[path.stops[-1]]))

    def longer(self, path: Path, most: int) -> list[Path]:
        stops, slopes = self.hops_from(path.stops[-1])
        best = np.argsort(-np.abs(slopes * self.gradients[stops]), kind="stable")[:most]
        return [
            Path((*path.stops, stop), (*path.slopes, slope), path.product * slope)
            for stop, slope in zip(stops[best].tolist(), slopes[best].tolist(), strict=True)
        ]

    def strong_paths(self, start: int, most: int) -> Generator[None, None, list[Path]]:
        """At each hop those that carry the most go on. It yields after each look ahead."""
        paths, ended = [Path((start,))], list[Path]()
        while paths:
            found: list[Path] = []
            for path in paths:
                found += filter(self.carries, self.longer(path, most))
                yield
            ended += (path for path in found if path.stops[-1] == self.end)
            going = (path for path in found if path.stops[-1] != self.end)
            paths = nlargest(2 * most, going, key=self.carries)
        return nlargest(most, ended, key=self.carries)


def first_winning_ties(tape: Tape, operation: Operation) -> Operation:
    """The tape gives a tie to the second operand, ReLU's 0. Pooling gives it to the first."""
    if operation.function is np.maximum and operation.kind == "elementwise":
        second = operation.operands[1]
        if any(tape.maker_of(int(each)).operands for each in (second.min(), second.max())):
            return replace(operation, operands=operation.operands[::-1])
    return operation


def carried(values: Array, operation: Operation, nudges: Array) -> Array:
    """How far each result moves, flattened, when the operands move by their `nudges`."""
    moves = [nudges[ids] for ids in operation.operands]
    if not any(each.any() for each in moves):
        return np.zeros_like(values[operation.ids])
    operands = [values[ids] for ids in operation.operands]
    if operation.kind == "product":
        return np.ravel(moves[0] @ operands[1] + operands[0] @ moves[1])
    y = values[operation.ids].reshape(operation.shape)
    slopes = passed_back(operation, y, np.ones_like(y), operands)
    shares = [np.where(move, move * slope, 0) for move, slope in zip(moves, slopes, strict=True)]
    return np.ravel(sum(each.sum(operation.axes) for each in shares))
