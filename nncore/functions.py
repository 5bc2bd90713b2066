"""The book's functions, in forms that can't overflow."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import ONE, Array, batch_size, constant, row_max, row_sum
from .targets import as_class_rows

SIGMOID_IS_ONE = constant(40)  # In float64, sigmoid(x) rounds to 1 from here on.
EXP_IS_SAFE = 600.0  # exp(±600) is about 10^±260, well inside float64.


def sigmoid(x: ArrayLike) -> Array:
    """1 / (1 + e⁻ˣ), computed as eˣ / (1 + eˣ)."""
    e = np.exp(np.minimum(x, SIGMOID_IS_ONE))
    y: Array = e / (ONE + e)
    return y


def softplus(x: ArrayLike) -> Array:
    """log(1 + eˣ)."""
    y: Array = np.logaddexp(0.0, x)
    return y


def softmax(s: ArrayLike) -> Array:
    """exp(sₖ) / Σ exp(sᵢ), along the last axis."""
    e = np.exp(within_exp_range(np.asarray(s, dtype=float)))
    y: Array = e / row_sum(e)
    return y


def log_softmax(s: Array) -> Array:
    """log(softmax(s)), exact even where the probability itself rounds to 0."""
    shifted = s - row_max(s)
    log_y: Array = shifted - np.log(row_sum(np.exp(shifted)))
    return log_y


def within_exp_range(s: Array) -> Array:
    """Subtract its largest score from each row that needs it, which leaves softmax unchanged.

    Finding each row's largest is slow, so two quick tests come first. Rows that are in range are
    left alone, so that no row's result depends on the others.
    """
    if np.vdot(s, s) < EXP_IS_SAFE**2 or np.abs(s).max() < EXP_IS_SAFE:
        return s
    largest = row_max(s)
    shifted: Array = s - np.where(np.abs(largest) < EXP_IS_SAFE, 0.0, largest)
    return shifted


def cross_entropy_error(y: ArrayLike, t: ArrayLike) -> float:
    """L = −(1/N) Σₙ Σₖ tₙₖ log yₙₖ, for probabilities `y` and class indices or rows `t`."""
    probabilities = np.asarray(y, dtype=float)
    rows = as_class_rows(t, probabilities.shape)
    with np.errstate(divide="ignore"):
        log_y = np.log(np.where(rows == 0, 1.0, probabilities))  # 0·log 0 counts as 0.
    return float(-(rows * log_y).sum() / batch_size(probabilities))
