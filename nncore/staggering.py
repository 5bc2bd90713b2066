"""A layout that keeps products quick in a browser, where NumPy has no BLAS.

Its plain loop goes down each column of the right matrix. Rows that lie a whole number of kilobytes
apart compete for the same few places in the processor's cache, which makes that several times
slower. A batch of 32 images has such rows, and so has a layer of 128 neurons.
"""

import sys

import numpy as np

from .arrays import Array

HAS_BLAS = sys.platform != "emscripten"
KILOBYTE, ROWS_IN_CACHE, GAP = 1024, 8, 8


def collides(matrices: Array) -> bool:
    """An array that is being recorded lies nowhere yet."""
    if HAS_BLAS or type(matrices) is not np.ndarray or matrices.ndim < 2:
        return False
    apart = matrices.strides[-2]
    return matrices.shape[-2] > ROWS_IN_CACHE and apart > 0 and apart % KILOBYTE == 0


def staggered(matrices: Array) -> Array:
    """The same numbers, with a gap after each row if they would collide."""
    if not collides(matrices):
        return matrices
    *others, length = matrices.shape
    spaced = np.empty((*others, length + GAP), matrices.dtype)[..., :length]
    spaced[...] = matrices
    return spaced
