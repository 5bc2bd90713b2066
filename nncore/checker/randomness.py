"""Holds a layer's random numbers still, so that two calls can be compared."""

import pickle
import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


def generators_among(values: Iterable[Any]) -> list[np.random.BitGenerator]:
    kinds = np.random.Generator | np.random.RandomState
    return [each._bit_generator for each in values if isinstance(each, kinds)]  # type: ignore[union-attr]


def restart(generators: list[np.random.BitGenerator], seed: int) -> None:
    """These, and the global ones."""
    np.random.seed(seed)
    random.seed(seed)
    for generator in generators:
        generator.state = type(generator)(seed).state


def states_of(generators: list[np.random.BitGenerator]) -> bytes:
    states = [each.state for each in generators]
    return pickle.dumps((np.random.get_state(), random.getstate(), states))


@contextmanager
def seeded(seed: int, generators: Iterable[np.random.BitGenerator] = ()) -> Iterator[None]:
    """Seeds the generators, and afterwards gives the caller's streams back."""
    states = {each: each.state for each in generators}
    numpy_state, python_state = np.random.get_state(), random.getstate()
    restart(list(states), seed)
    try:
        yield
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)
        for generator, state in states.items():
            generator.state = state
