"""The windows that slide over maps, which Convolution and Pooling share.

Layers take and give (N, C, H, W). In between, the samples are the last axis: a window's cell is
then one long run in memory for the whole batch, which NumPy copies several times faster.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .arrays import Array, Shape
from .messages import say


def places_along(length: int, size: int, stride: int, pad: int) -> int:
    """At how many places a window stands, along one side of a map."""
    return (length + 2 * pad - size) // stride + 1


@dataclass(frozen=True)
class Window:
    """It moves `stride` cells at a time, over maps that have `pad` cells added on every side."""

    height: int
    width: int
    stride: int
    pad: int


class Windows:
    """A window at each of its places, on a batch of maps of this `shape`."""

    def __init__(self, shape: Shape, window: Window) -> None:
        height, width, stride, pad = window.height, window.width, window.stride, window.pad
        if len(shape) != 4:
            raise ValueError(say("core.not_maps", shape=shape))
        if stride < 1 or pad < 0:
            raise ValueError(say("core.wrong_stride_or_pad", stride=stride, pad=pad))
        self.samples, self.channels, H, W = shape
        self.height, self.width, self.stride, self.pad = height, width, stride, pad
        self.down = places_along(H, height, stride, pad)
        self.across = places_along(W, width, stride, pad)
        if self.down < 1 or self.across < 1:
            sizes = {"window": f"{height}×{width}", "map": f"{H}×{W}", "pad": pad}
            raise ValueError(say("core.window_too_large", **sizes))
        self.size = self.channels * height * width * self.down * self.across
        """How many cells one sample's windows hold together."""
        self.padded_shape = self.channels, H + 2 * pad, W + 2 * pad, self.samples
        self.inside = np.s_[:, pad : pad + H, pad : pad + W]

    def padded(self, x: Array, border: float) -> Array:
        """x with its samples last, and a border around each map."""
        if not self.pad:
            return np.ravel(samples_last(x)).reshape(self.padded_shape)
        maps = np.full_like(x, border, float, "C", shape=self.padded_shape)
        maps[self.inside] = samples_last(x)
        return maps

    def cells(self, maps: Array) -> Iterator[Array]:
        """For each cell of the window, row by row: what lies under it at every place."""
        for i, j in np.ndindex(self.height, self.width):
            yield maps[:, i :: self.stride, j :: self.stride][:, : self.down, : self.across]

    def im2col(self, x: Array) -> Array:
        """A column for each place of each sample, which holds its window in every channel."""
        cells = np.stack(list(self.cells(self.padded(x, 0.0))), axis=1)
        return cells.reshape(self.channels * self.height * self.width, -1)

    def col2im(self, columns: Array) -> Array:
        """The way back. A cell that lay in several windows gets the sum of their values."""
        maps = np.zeros_like(columns, order="C", shape=self.padded_shape)
        cells = columns.reshape(self.channels, -1, self.down, self.across, self.samples)
        for k, cell in enumerate(self.cells(maps)):
            cell += cells[:, k]
        return samples_first(maps[self.inside])

    def as_maps(self, rows: Array) -> Array:
        """From a row for each map, with a value for each column of `im2col`, to (N, C, H, W)."""
        return samples_first(rows.reshape(len(rows), self.down, self.across, self.samples))

    def as_rows(self, maps: Array) -> Array:
        """The reverse of `as_maps`."""
        return samples_last(maps).reshape(maps.shape[1], -1)


def samples_last(x: Array) -> Array:
    return x.transpose(1, 2, 3, 0)


def samples_first(x: Array) -> Array:
    return x.transpose(3, 0, 1, 2)
