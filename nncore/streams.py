"""One seed gives a separate random stream for each purpose, so that none disturbs another."""

from typing import Literal, TypeAlias, get_args

import numpy as np

from .seeding import first_state

Purpose: TypeAlias = Literal["data", "split", "weights", "order", "dropout", "sample"]
PURPOSES = get_args(Purpose)


def stream(seed: int, purpose: Purpose, index: int = 0) -> np.random.Generator:
    # Saved runs depend on these numbers: add new purposes at the end.
    return np.random.default_rng([seed, PURPOSES.index(purpose), index])


class Streams:
    """`stream` for one index after another, at a fraction of the cost. Each ends the one before."""

    def __init__(self, purpose: Purpose) -> None:
        self.purpose, self.rng = PURPOSES.index(purpose), np.random.default_rng(0)

    def at(self, seed: int, index: int) -> np.random.Generator:
        self.rng.bit_generator.state = first_state((seed, self.purpose), index)
        return self.rng
