"""The penalty l1·Σ|w| + l2·Σw²/2, which pulls weights toward 0."""

import numpy as np

from .arrays import Array


def penalty_of(w: Array, l1: Array | None, l2: Array | None) -> float:
    """`l1` and `l2` hold each parameter's strength, or are None where all would be 0."""
    total = 0.0 if l1 is None else np.sum(l1 * np.abs(w))
    return float(total if l2 is None else total + np.sum(l2 * w * w) / 2)


def with_penalty(g: Array, w: Array, l1: Array | None, l2: Array | None) -> Array:
    """The gradient g, with that of the penalty: l1·sign(w) + l2·w."""
    if l1 is not None:
        g = g + l1 * np.sign(w)
    return g if l2 is None else g + l2 * w
