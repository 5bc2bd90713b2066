"""Long work is a generator that yields between short slices, so that others can have a turn.

Work that can't be sliced, such as loading a workbook, is yielded as a function. Whoever runs the
job calls it before going on: on another thread, if it has one.
"""

import sys
from collections.abc import Callable, Generator
from contextvars import copy_context
from time import perf_counter
from typing import Any, TypeAlias, TypeVar

import numpy as np

T = TypeVar("T")
Unsliced: TypeAlias = Callable[[], None]
Job: TypeAlias = Generator[Any, None, T]
"""It yields None or `Unsliced`. With that union as its type, mypy would refuse a bare `yield`."""

SLICE_SECONDS = 0.004
SLICE_BYTES = 1 << 19
CALL_SECONDS = 2.0
# Quick work may seem to take no time: some browsers' clocks move in steps of a millisecond.
CLOCK_TICK = 1e-3 if sys.platform == "emscripten" else 1e-4


class Turns:
    """Gives others a turn once a slice's time is spent, rather than after every small piece."""

    def __init__(self) -> None:
        self.began = perf_counter()

    def offer(self) -> Job[None]:
        if perf_counter() - self.began >= SLICE_SECONDS:
            yield
            self.began = perf_counter()


def pieces_within(seconds: float, pieces: int, took: float) -> int:
    """How many pieces of work fit in `seconds`, if so many `took` that long. It is at least 1."""
    return max(1, int(pieces * seconds / max(took, CLOCK_TICK)))


def unsliced(work: Callable[[], T], size: int | None = None) -> Job[T]:
    """Work on a known `size` of only a few bytes is over within a slice, so it is done at once."""
    if size is not None and size <= SLICE_BYTES:
        return work()
    results: list[T] = []
    context = copy_context()  # Another thread would not know the request's language.
    yield lambda: results.append(context.run(work))
    return results[0]


def advance(job: Job[T]) -> Unsliced | None:
    """Run one slice; the last raises StopIteration with the result.

    Overflow is an ordinary event here, which jobs test for and report in words.
    """
    with np.errstate(all="ignore"):
        work: Unsliced | None = next(job)
    return work


def finish(job: Job[T]) -> T:
    """Run a job to its end, for callers with nothing else to do."""
    while True:
        try:
            if work := advance(job):
                work()
        except StopIteration as end:
            result: T = end.value
            return result
