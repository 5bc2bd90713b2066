"""Holds a layer's random numbers still, so that two calls can be compared."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

LONGEST_LIST = 200


def reachable(value: Any, depth: int = 5) -> Iterator[Any]:
    """The value, and whatever it holds in attributes, lists and dictionaries."""
    yield value
    if depth == 0 or isinstance(value, type | ModuleType | FunctionType):
        return
    if isinstance(value, dict):
        parts = list(value.values())
    elif isinstance(value, list | tuple):
        parts = list(value[:LONGEST_LIST])
    else:
        parts = list(getattr(value, "__dict__", {}).values())
    for part in parts:
        yield from reachable(part, depth - 1)


def generators_of(owner: Any) -> list[np.random.BitGenerator]:
    """The NumPy generators that an object holds, or that its layers' modules hold."""
    held = list(reachable(owner))
    for cls in {type(part) for part in held}:
        held += getattr(getattr(cls, "forward", None), "__globals__", {}).values()
    found = [part.bit_generator for part in held if isinstance(part, np.random.Generator)]
    return found + [p._bit_generator for p in held if isinstance(p, np.random.RandomState)]


class RandomSources:
    """Every source of random numbers that a layer is likely to draw from."""

    def __init__(self, owner: Any) -> None:
        self.generators = generators_of(owner)
        self.first_states = [generator.state for generator in self.generators]

    def rewind(self) -> None:
        np.random.seed(0)
        random.seed(0)
        for generator, state in zip(self.generators, self.first_states, strict=True):
            generator.state = state

    def next_draws(self) -> list[float]:
        """These differ, from one rewind to the next, only if something has drawn in between."""
        draws = [np.random.random(), random.random()]
        return draws + [generator.random_raw() for generator in self.generators]


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seeds the global generators, and afterwards gives the caller's streams back."""
    numpy_state, python_state = np.random.get_state(), random.getstate()
    np.random.seed(seed)
    random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)
