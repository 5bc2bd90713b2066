"""One seed gives a separate random stream for each purpose, so that none disturbs another."""

from typing import Literal, TypeAlias, get_args

import numpy as np

Purpose: TypeAlias = Literal["data", "split", "weights", "order", "dropout", "sample"]


def stream(seed: int, purpose: Purpose, index: int = 0) -> np.random.Generator:
    # Saved runs depend on these numbers: add new purposes at the end.
    return np.random.default_rng([seed, get_args(Purpose).index(purpose), index])
