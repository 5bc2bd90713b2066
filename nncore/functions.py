"""Sigmoid, softplus, softmax and cross-entropy, in forms that can't overflow."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_array, rows
from .targets import as_class_rows


def sigmoid(x: ArrayLike) -> Array:
    """1 / (1 + e⁻ˣ)."""
    with np.errstate(over="ignore"):  # Far to the left, e⁻ˣ is infinite, and y is rightly 0.
        y: Array = 1 / (1 + np.exp(-as_array(x)))
    return y


def softplus(x: ArrayLike) -> Array:
    """log(1 + eˣ)."""
    y: Array = np.logaddexp(0.0, x)
    return y


def softmax(s: ArrayLike) -> Array:
    """exp(sₖ) / Σ exp(sᵢ), along the last axis. Taking off the largest score changes nothing."""
    s = as_array(s)
    e = np.exp(s - s.max(axis=-1, keepdims=True))
    y: Array = e / e.sum(axis=-1, keepdims=True)
    return y


def log_softmax(s: Array) -> Array:
    """log(softmax(s)), exact even where the probability itself rounds to 0."""
    shifted = s - s.max(axis=-1, keepdims=True)
    log_y: Array = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return log_y


def cross_entropy_error(y: ArrayLike, t: ArrayLike) -> float:
    """L = −(1/N) Σₙ Σₖ tₙₖ log yₙₖ, for probabilities `y` and class indices or rows `t`."""
    probabilities = np.asarray(y, dtype=float)
    targets = as_class_rows(t, probabilities.shape)
    with np.errstate(divide="ignore"):
        log_y = np.log(np.where(targets == 0, 1.0, probabilities))  # 0·log 0 counts as 0.
    return float(-(targets * log_y).sum() / len(rows(probabilities)))
