"""The arrays that layers work on: one sample, a batch of rows, or rows under more leading axes."""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int_]
Shape: TypeAlias = tuple[int, ...]


def is_array(value: object) -> bool:
    """NumPy's own, or one that stands in for it, as the tape's does."""
    return hasattr(value, "__array_function__")


def as_array(value: ArrayLike) -> Array:
    """Unsigned numbers, such as pixels, become floats too: below 0 they would wrap around."""
    unsigned = isinstance(value, np.ndarray) and value.dtype.kind in "ub"
    array: Any = value if is_array(value) and not unsigned else np.asarray(value, dtype=float)
    return array  # type: ignore[no-any-return]


def written(shape: Shape) -> str:
    """Such as 8×24×24."""
    return "×".join(map(str, shape))


def one_row_each(x: Array) -> Array:
    """All of a sample's values in one row."""
    return np.reshape(x, (len(x), math.prod(np.shape(x)[1:])))


def rows(x: Array) -> Array:
    """One row for each sample, whatever the leading axes."""
    return np.reshape(x, (-1, np.shape(x)[-1]))
