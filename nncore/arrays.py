"""The few array operations that the layers are written in, and where their speed lives.

Each takes one sample (I,), a batch (N, I) or a stack of K networks' batches (K, N, I). On small
arrays a NumPy call costs more than its arithmetic, so each picks the cheapest call that is right.
"""

from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int_]


def constant(value: float) -> Array:
    """A 0-d array. NumPy would otherwise make one from a Python number in every call."""
    array = np.array(value, dtype=float)
    array.flags.writeable = False
    return array


ZERO, HALF, ONE = constant(0), constant(0.5), constant(1)


@lru_cache(maxsize=16)
def ones(shape: int | tuple[int, int]) -> Array:
    array = np.ones(shape)
    array.flags.writeable = False
    return array


def dot(a: Array, b: Array) -> Array:
    """The matrix product a·b."""
    product: Array = a.dot(b) if b.ndim == 2 and a.ndim <= 2 else a @ b
    return product


def dot_transposed(a: Array, b: Array) -> Array:
    """aᵀ·b: the outer product of each sample's two rows, summed over the batch."""
    product: Array
    if b.ndim == 2:
        product = a.T.dot(b)
    elif b.ndim == 1:
        product = np.outer(a, b)
    else:
        product = a.mT @ b
    return product


def batch_sum(a: Array) -> Array:
    """The sum over the samples, in the shape of a bias. A product with ones beats `sum`."""
    total: Array
    if a.ndim == 2:
        total = ones(len(a)).dot(a)
    elif a.ndim == 1:
        total = a
    else:
        total = ones((1, a.shape[-2])) @ a
    return total


def row_sum(a: Array) -> Array:
    """The sum of each row, ready to broadcast against `a`."""
    width = a.shape[-1]
    # Repeating the sum along a short row is cheaper than broadcasting it afterwards.
    summing = ones((width, width if width <= 16 else 1))
    total: Array = a.dot(summing) if a.ndim <= 2 else a.reshape(-1, width).dot(summing)
    return total if a.ndim <= 2 else total.reshape(*a.shape[:-1], -1)


def row_max(a: Array) -> Array:
    """The largest of each row, ready to broadcast. Reducing along short rows is slow."""
    largest: Array = np.ascontiguousarray(a.T).max(axis=0, keepdims=True).T
    return largest


def batch_size(a: Array) -> int:
    """N, the number of samples in `a`."""
    return int(a.shape[-2]) if a.ndim > 1 else 1
