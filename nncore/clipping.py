"""Gradient clipping, which stops one steep batch from throwing the weights far away."""

import numpy as np

from .arrays import Array


def clipping_factor(grads: Array, most: float) -> Array:
    """What shortens the gradient to a length of `most`, or 1 if it is no longer than that.

    The last axis holds all of a network's gradients, which are measured as one vector.
    """
    with np.errstate(over="ignore"):
        length = np.sqrt(np.vecdot(grads, grads))[..., np.newaxis]
    if np.isinf(length).any():  # The squares overflow long before the length does.
        length = np.hypot.reduce(grads, axis=-1, keepdims=True)
    factor: Array = most / np.maximum(length, most)
    return factor
