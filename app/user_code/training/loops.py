"""The loops that an operation was in, and a program with some of its loops cut short."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nncore.follow.following import Stack
from nncore.follow.graph import Line

from .running import Sources

FEW_PASSES, MANY_PASSES = 3, 20

Calls = tuple[Line, ...]


class Loop(NamedTuple):
    callers: Calls
    file: str
    first: int
    last: int

    def holds(self, calls: Calls) -> bool:
        depth = len(self.callers)
        if len(calls) <= depth or calls[:depth] != self.callers:
            return False
        return calls[depth][0] == self.file and self.first <= calls[depth][1] <= self.last


def calls_of(stack: Stack) -> Calls:
    """The outermost first. Unlike instructions, lines stay as they are when a loop is cut."""
    return tuple((frame.file, frame.line) for frame in reversed(stack))


def loops_round(stack: Stack, sources: Sources) -> Iterator[Loop]:
    """The outermost first."""
    calls = calls_of(stack)
    for depth, (file, line) in enumerate(calls):
        for node in sources[file].nodes if file in sources else ():
            if isinstance(node, ast.For | ast.While):
                loop = Loop(calls[:depth], file, node.lineno, node.end_lineno or line)
                if loop.holds(calls):
                    yield loop


def busiest_loop(stacks: list[Stack], sources: Sources) -> Loop | None:
    """The innermost loop that has gone round many times, and filled the last half of the tape."""
    recent = stacks[len(stacks) // 2 :]
    distinct = set(map(calls_of, set(recent)))
    for loop in reversed(list(loops_round(stacks[-1], sources)) if stacks else []):
        if all(map(loop.holds, distinct)) and recent.count(stacks[-1]) > MANY_PASSES:
            return loop
    return None


def with_loops_cut(sources: Sources, loops: Iterable[Loop]) -> Sources:
    sources = dict(sources)
    for loop in loops:
        sources[loop.file] = sources[loop.file].with_limit(loop.first, FEW_PASSES)
    return sources
