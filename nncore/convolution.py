"""The layers that work on maps: x is (samples, channels, rows, columns)."""

from functools import reduce

import numpy as np

from .arrays import Array, as_array, one_row_each
from .axes import MAPS, NEURONS
from .layers import Layer
from .messages import say
from .windows import Window, Windows, as_batch, stored


class Convolution(Layer):
    """Each filter slides over x, and gives Σ W·window + b at every place.

    With the windows as the columns of `col`, that is an Affine: y = W·col + b. So dW = dout·colᵀ,
    db = Σ dout and dcol = Wᵀ·dout, which goes back to the cells that each window covered.
    """

    param_names = ("W", "b")
    axes = MAPS
    needs_dx = True
    """Training has no use for the first layer's dx, which costs more than its dW and db."""

    def __init__(self, W: Array, b: Array, stride: int = 1, pad: int = 0) -> None:
        super().__init__(W, b)
        W, b = self.params
        if W.ndim != 4 or b.shape != W.shape[:1]:
            raise ValueError(say("core.wrong_filter_shape", w_shape=W.shape, b_shape=b.shape))
        self.stride, self.pad = stride, pad

    @property
    def window(self) -> Window:
        _, _, FH, FW = self.params[0].shape
        return Window(FH, FW, self.stride, self.pad)

    def forward(self, x: Array) -> Array:
        W, b = self.params
        FN, C, _, _ = W.shape
        self.windows = Windows(np.shape(x), self.window)
        if self.windows.channels != C:
            raise ValueError(say("core.wrong_channels", count=C, shape=np.shape(x)))
        self.col = self.windows.im2col(as_array(x))  # A matrix for each row of y.
        self.col_W = np.swapaxes(W, 1, 2).reshape(FN, -1)  # A row for each filter.
        y = self.col_W @ self.col
        y += b.reshape(FN, 1)
        return self.windows.as_maps(y)

    def backward(self, dout: Array) -> Array:
        FN, C, FH, FW = self.params[0].shape
        dy = self.windows.as_matrices(dout)
        dcol_W = (self.col @ np.swapaxes(dy, 1, 2)).sum(axis=0).T
        self.grads[0][...] = np.swapaxes(dcol_W.reshape(FN, FH, C, FW), 1, 2)
        self.grads[1][...] = dy.sum(axis=(0, 2))
        if not self.needs_dx:
            return np.zeros(0)
        return self.windows.col2im(self.col_W, dy)  # Of dcol = col_W.T @ dy.


class Pooling(Layer):
    """y is the largest value in each window, so the cell that won gets all of the gradient.

    Of equal cells the first wins, row by row. The padding never wins.
    """

    axes = MAPS

    def __init__(self, pool_h: int, pool_w: int, stride: int, pad: int = 0) -> None:
        super().__init__()
        if pad >= min(pool_h, pool_w):
            raise ValueError(say("core.window_in_padding", window=f"{pool_h}×{pool_w}", pad=pad))
        self.pool_h, self.pool_w, self.stride, self.pad = pool_h, pool_w, stride, pad

    @property
    def window(self) -> Window:
        return Window(self.pool_h, self.pool_w, self.stride, self.pad)

    def forward(self, x: Array) -> Array:
        self.windows = Windows(np.shape(x), self.window)
        maps = self.windows.padded(as_array(x), -np.inf)
        self.col = np.stack(self.windows.cells(maps))  # Each column is a window.
        self.out: Array = reduce(np.maximum, self.col)
        return as_batch(self.out)

    def backward(self, dout: Array) -> Array:
        dy, overlap = stored(dout), self.stride < max(self.pool_h, self.pool_w)
        dx = np.zeros_like(self.out, shape=self.windows.padded_shape)
        undecided = np.ones(dy.shape, bool)
        for cell, dcell in zip(self.col, self.windows.cells(dx), strict=True):
            won = (cell == self.out) & undecided
            undecided = undecided ^ won
            dcell[...] = dcell + dy * won if overlap else dy * won
        return as_batch(dx[self.windows.inside])


class Flatten(Layer):
    """A sample's values are laid out in one row, and their gradients are put back in place."""

    axes = NEURONS

    def forward(self, x: Array) -> Array:
        self.shape = np.shape(x)
        return one_row_each(x)

    def backward(self, dout: Array) -> Array:
        return np.reshape(dout, self.shape)
