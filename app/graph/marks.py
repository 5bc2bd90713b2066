"""Pairs each of a program's own gradients with the true one that it stands for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

import numpy as np

from nncore.arrays import Array
from nncore.follow.blame import TOLERANCE, multiple, same

from .gradients import Edge, Gradients
from .nodes import Node
from .walk import Mark

AFFIXES = re.compile(r"^(?:d[LJCE]?_?d|grad(?:ient)?s?_?|delta_?|d_?)|_(?:grad|delta|error)s?$")
MOST_PARTIAL_NUMBERS = 2_000_000
NEAR = 6


@dataclass(eq=False)
class Candidate:
    """A node's true gradient, or the part of it that some `edges` bring."""

    of: Node
    edges: list[Edge] | None
    true: Array


@cache
def stem(name: str) -> str:
    """W1, for `params["W1"]`."""
    key = re.search(r"\['(\w+)'\]$", name)
    return key[1] if key else name.rpartition(".")[2]


def is_named_after(gradient: Node, value: Node) -> bool:
    own, other = stem(gradient.name), stem(value.name)
    elsewhere = own != gradient.name and gradient.name != value.name
    return bool(other) and (AFFIXES.sub("", own) == other != own or (elsewhere and own == other))


def spread(values: Array) -> float:
    """It depends on neither the scale nor the order of the numbers."""
    return float(np.abs(values).sum() / (np.linalg.norm(values) or np.nan))


def layouts(true: Array) -> list[Array]:
    return [true.ravel(), *([true.T.ravel()] if true.squeeze().ndim == 2 else [])]


def candidates_for(gradients: Gradients, node: Node) -> Iterator[Candidate]:
    """Code may gather a gradient edge by edge, going either way through time or the samples."""
    edges = gradients.edges[node]
    yield Candidate(node, None, gradients.of(node))
    if 1 < len(edges) <= MOST_PARTIAL_NUMBERS / node.ids.size:
        yield from (Candidate(node, [edge], edge.share) for edge in edges)
        for order in (edges, edges[::-1]):
            sums = list(accumulate(edge.share for edge in order))
            yield from (Candidate(node, order[: k + 1], sums[k]) for k in range(1, len(edges) - 1))


class Marker:
    """Nodes are offered to it in the order in which they were made.

    `scale` is the multiple of the true gradients that the program's updates use.
    """

    def __init__(self, gradients: Gradients, scale: float) -> None:
        self.gradients, self.scale = gradients, scale
        self.marks: dict[Node, Mark] = {}
        self.candidates: dict[int, list[Candidate]] = defaultdict(list)
        for node in gradients.edges:
            self.candidates[node.ids.size] += candidates_for(gradients, node)
        self.spreads = {
            size: np.array([spread(each.true) for each in found])
            for size, found in self.candidates.items()
        }
        self.claimed: set[Node] = set()

    def keep(self, mark: Mark) -> None:
        self.marks[mark.node] = mark
        if not mark.edges:
            self.claimed.add(mark.of)

    def incoming(self, node: Node) -> list[Mark]:
        """The nearest gradients that it was made from."""
        found, waiting = [], list(node.inputs)
        for source in waiting:
            if source in self.marks:
                found.append(self.marks[source])
            elif source.varies and source.number > self.gradients.forward[-1].number:
                waiting += [each for each in source.inputs if each not in waiting]
            if len(waiting) > 60:
                break
        return found

    def distances(self, marks: list[Mark]) -> dict[Node, int]:
        """The forward nodes that come shortly before those of these gradients."""
        level = [mark.of for mark in marks] or self.gradients.ends
        found: dict[Node, int] = {}
        for distance in range(NEAR if marks else 4 * NEAR):
            level = [node for node in level if node not in found]
            found |= dict.fromkeys(level, distance)
            level = [source for node in level if not node.given for source in node.inputs]
        return found

    def right(self, node: Node, among: Node | None = None) -> Mark | None:
        """If it is a multiple of a true gradient. Any one number is, so that needs more."""
        mine = self.gradients.values[node.ids].ravel()
        if node.ids.size not in self.candidates:
            return None
        incoming = self.incoming(node)
        usual, near = [1, self.scale, *(mark.scale for mark in incoming)], self.distances(incoming)
        alike = np.isclose(self.spreads[mine.size], spread(mine), rtol=1e-3, equal_nan=True)
        best, found = None, None
        for candidate in (self.candidates[mine.size][k] for k in np.flatnonzero(alike)):
            of, named = candidate.of, is_named_after(node, candidate.of)
            if among not in (None, of):
                continue
            scales = (multiple(mine, each) for each in layouts(candidate.true))
            scale = next(filter(None, scales), usual[-1] if named and not mine.any() else None)
            is_usual = scale is not None and any(same(scale, each) for each in usual)
            if scale and (
                is_usual or among or (np.ptp(np.abs(mine)) > 0 and np.count_nonzero(mine) > 1)
            ):
                fresh, whole = of not in self.claimed, not candidate.edges
                exact = any(is_exactly(mine, scale * each) for each in layouts(candidate.true))
                likely = of in near, not of.trained, whole, bool(of.name), fresh, of.number
                rank = named, exact, is_usual, scale * usual[-1] > 0, *likely
                if best is None or rank > best:
                    best, found = rank, Mark(node, of, rounded(scale), True, candidate.edges)
        return found

    def judged(self, meant: Mark) -> Mark:
        mine = self.gradients.values[meant.node.ids].ravel()
        true = meant.scale * self.gradients.of(meant.of, meant.edges)
        meant.right = any(is_exactly(mine, each, TOLERANCE) for each in layouts(true))
        return meant

    def wrong(self, node: Node) -> Mark | None:
        """What it was likeliest meant to be, by its name, its place and its numbers."""
        mine, incoming = self.gradients.values[node.ids].ravel(), self.incoming(node)
        near = self.distances(incoming)

        def is_possible(each: Candidate) -> bool:
            if each.edges and not any(edge.reader in near for edge in each.edges):
                return False
            return is_named_after(node, each.of) or (each.of in near and not each.of.trained)

        def likelihood(each: Candidate) -> float:
            alike = max(cosine(mine, true) for true in layouts(each.true))
            nearness = 1 - near[each.of] / (8 * NEAR) if each.of in near else 0
            taken = 0.7 * (each.of in self.claimed) + 0.5 * is_within_a_formula(
                each.of, self.gradients
            )
            return (
                2 * is_named_after(node, each.of)
                + nearness
                + alike
                + 0.1 * bool(each.of.name)
                - taken
            )

        found = self.candidates.get(mine.size, [])
        found = list(filter(is_possible, found))
        best = max(found, key=likelihood, default=None)
        if best is None or not (incoming or is_named_after(node, best.of)):
            return None
        scale = self.scale if best.of.trained or not incoming else incoming[0].scale
        return Mark(node, best.of, scale, False, best.edges)


def is_exactly(mine: Array, true: Array, within: float = 1e-7) -> bool:
    return bool(np.linalg.norm(mine - true) <= within * np.linalg.norm(true))


def is_within_a_formula(node: Node, gradients: Gradients) -> bool:
    """Such as the 1 + e⁻ˣ of a sigmoid, which code seldom differentiates by itself."""
    readers = (edge.reader for edge in gradients.edges[node])
    return not node.name and all(each and each.visit is node.visit for each in readers)


def rounded(scale: float) -> float:
    return float(f"{scale:.6g}") if np.isclose(scale, float(f"{scale:.3g}"), rtol=1e-5) else scale


def cosine(a: Array, b: Array) -> float:
    return abs(float(np.nan_to_num(np.vdot(a, b) / (np.linalg.norm(a) * np.linalg.norm(b)))))
