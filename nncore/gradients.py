"""Gradients by nudging: slow, but independent of backpropagation."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array
from .messages import say


def numerical_gradient(
    f: Callable[[Array], ArrayLike], x: ArrayLike, step: float | None = None
) -> Array:
    """The gradient of `f` at `x`, by central differences.

    A float array is nudged in place and put back, so `f` may ignore its argument and use a model
    that holds `x`. Anything else is copied to float first. The step is 1e-5, or 1e-2 for float32,
    where rounding would swamp a smaller one.
    """
    point = np.asarray(x)
    if not np.issubdtype(point.dtype, np.floating) or not point.flags.writeable:
        point = point.astype(float)
    if step is None:
        step = 1e-5 if point.itemsize >= 8 else 1e-2
    gradient = np.zeros(point.shape)
    for index in np.ndindex(point.shape):
        value = point[index]
        try:
            point[index] = value + step
            right, above = float(point[index]), np.asarray(f(point)).item()
            point[index] = value - step
            left, below = float(point[index]), np.asarray(f(point)).item()
        finally:
            point[index] = value
        if right == left:
            raise ValueError(say("core.step_lost_in_rounding", step=step, value=value))
        gradient[index] = (above - below) / (right - left)
    return gradient


def relative_error(a: ArrayLike, b: ArrayLike) -> float:
    """‖a − b‖ / (‖a‖ + ‖b‖): 0 where they agree, and 1 where they are opposite."""
    first, second = np.ravel(a).astype(float), np.ravel(b).astype(float)
    size = np.linalg.norm(first) + np.linalg.norm(second)
    return float(np.linalg.norm(first - second) / size) if size else 0.0
