"""Long work is a generator that yields between short slices, so that others can have a turn."""

from collections.abc import Generator
from time import perf_counter
from typing import TypeAlias, TypeVar

import numpy as np

T = TypeVar("T")
Job: TypeAlias = Generator[None, None, T]

SLICE_SECONDS = 0.004
CALL_SECONDS = 2.0


class Turns:
    """Gives others a turn once a slice's time is spent, rather than after every small piece."""

    def __init__(self) -> None:
        self.began = perf_counter()

    def offer(self) -> Job[None]:
        if perf_counter() - self.began >= SLICE_SECONDS:
            yield
            self.began = perf_counter()


def advance(job: Job[T]) -> None:
    """Run one slice; the last raises StopIteration with the result.

    Overflow is an ordinary event here, which jobs test for and report in words.
    """
    with np.errstate(all="ignore"):
        next(job)


def finish(job: Job[T]) -> T:
    """Run a job to its end, for callers with nothing else to do."""
    while True:
        try:
            advance(job)
        except StopIteration as end:
            result: T = end.value
            return result
