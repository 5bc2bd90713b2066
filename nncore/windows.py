"""The windows that slide over maps, which Convolution and Pooling share.

Layers take and give (N, C, H, W). In between, maps are stored as (H, C, W, N). What lies under one
cell of a window, all along a row of the whole batch, is then one long run in memory.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .arrays import Array, Shape
from .messages import say
from .staggering import staggered


@dataclass(frozen=True)
class Window:
    """It moves `stride` cells at a time, over maps that have `pad` cells added on every side."""

    height: int
    width: int
    stride: int
    pad: int


def stored(x: Array) -> Array:
    """From (N, C, H, W) to (H, C, W, N). It is copied only if it doesn't lie that way already."""
    N, C, H, W = x.shape
    return np.ravel(x.transpose(2, 1, 3, 0)).reshape(H, C, W, N)


def as_batch(maps: Array) -> Array:
    """The reverse of `stored`."""
    return maps.transpose(3, 1, 0, 2)


class Windows:
    """A window at each of its places, `down` × `across`, on a batch of maps of this `shape`."""

    def __init__(self, shape: Shape, window: Window) -> None:
        height, width, stride, pad = window.height, window.width, window.stride, window.pad
        if len(shape) != 4:
            raise ValueError(say("core.not_maps", shape=shape))
        if stride < 1 or pad < 0:
            raise ValueError(say("core.wrong_stride_or_pad", stride=stride, pad=pad))
        self.samples, self.channels, H, W = shape
        self.height, self.width, self.stride, self.pad = height, width, stride, pad
        self.down = (H + 2 * pad - height) // stride + 1
        self.across = (W + 2 * pad - width) // stride + 1
        if self.down < 1 or self.across < 1:
            sizes = {"window": f"{height}×{width}", "map": f"{H}×{W}", "pad": pad}
            raise ValueError(say("core.window_too_large", **sizes))
        self.size = self.channels * height * width * self.down * self.across
        """How many cells one sample's windows hold together."""
        self.padded_shape = H + 2 * pad, self.channels, W + 2 * pad, self.samples
        self.inside = np.s_[pad : pad + H, :, pad : pad + W]

    def padded(self, x: Array, border: float) -> Array:
        """x, stored, with a border around each map."""
        maps = stored(x)
        if not self.pad:
            return maps
        padded = np.full_like(maps, border, dtype=float, shape=self.padded_shape)
        padded[self.inside] = maps
        return padded

    def under_column(self, j: int, maps: Array) -> Array:
        """What lies under column j of the window, as it moves across."""
        return maps[:, :, j : j + self.across * self.stride : self.stride]

    def cells(self, maps: Array) -> list[Array]:
        """For each cell of the window, row by row: what lies under it at every place."""
        step, down, across = self.stride, self.down * self.stride, self.across * self.stride
        corners = product(range(self.height), range(self.width))
        return [maps[i : i + down : step, :, j : j + across : step] for i, j in corners]

    def im2col(self, x: Array) -> Array:
        """A matrix for each row of the output. Its columns are the windows along that row, of
        every sample, each in the order (height, channels, width).

        Windows above one another share most of their rows, so the matrices overlap in memory.
        """
        maps, per_row = self.padded(x, 0.0), self.channels * self.width
        strips = np.stack([self.under_column(j, maps) for j in range(self.width)], axis=2)
        strips = staggered(strips.reshape(len(maps) * per_row, self.across * self.samples))
        matrices = sliding_window_view(strips, self.height * per_row, axis=0)
        return np.swapaxes(matrices[:: self.stride * per_row], 1, 2)

    def col2im(self, col_W: Array, dy: Array) -> Array:
        """The way back, for dcol = col_Wᵀ·dy. A cell gets the sum over the windows that it lay in.

        The sum over the windows above one another is part of the product, so dcol is never held.
        """
        maps = np.zeros_like(dy, dtype=float, shape=self.padded_shape)
        inside, per_row = maps[self.inside[0]], self.channels * self.width
        strips = np.zeros_like(maps, shape=(len(inside), per_row, self.across * self.samples))
        # As a window moves down, a row of the maps meets the filters' rows from last to first.
        upward = np.swapaxes(col_W.reshape(-1, self.height, per_row), 0, 1)[::-1].copy()
        for row, strip in enumerate(strips, start=self.pad):
            first = max(0, (row - self.height) // self.stride + 1)
            over = dy[first : row // self.stride + 1]
            if len(over):
                met = upward[first * self.stride + self.height - 1 - row :: self.stride]
                W = met[: len(over)].reshape(-1, per_row)
                np.matmul(W.T, staggered(over.reshape(len(W), -1)), out=strip)
        strips = strips.reshape(len(inside), self.channels, self.width, self.across, self.samples)
        for j in range(self.width):
            self.under_column(j, inside)[...] += strips[:, :, j]
        return as_batch(maps[self.inside])

    def as_maps(self, matrices: Array) -> Array:
        """(N, C, H, W), from matrices with the columns of `im2col` and a row for each channel."""
        return as_batch(matrices.reshape(*matrices.shape[:2], self.across, self.samples))

    def as_matrices(self, maps: Array) -> Array:
        """The reverse of `as_maps`."""
        return stored(maps).reshape(self.down, maps.shape[1], self.across * self.samples)
