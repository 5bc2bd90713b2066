"""Layers that turn tokens into vectors. A token is a whole number: its place in the vocabulary."""

import numpy as np

from .arrays import Array, as_array
from .axes import NEURONS, SEQUENCE
from .layers import Layer
from .messages import say
from .targets import as_tokens


def check_sequences(layer: Layer, x: Array, width: int | None = None) -> None:
    shape = np.shape(x)
    if len(shape) != 3 or width not in (None, shape[2]):
        name = type(layer).__name__
        raise ValueError(say("words.not_sequences", layer=name, shape=shape, width=width or "D"))


def check_matrix(layer: Layer) -> None:
    (matrix,), (name,) = layer.params, layer.param_names
    if matrix.ndim != 2:
        raise ValueError(say("words.not_a_matrix", name=name, shape=matrix.shape))


class Embedding(Layer):
    """y = W[token]: each token looks up its row, so only those rows get a gradient.

    A row that was looked up several times gets the sum. A token can't be nudged, so dx is 0.
    """

    param_names = ("W",)
    axes = NEURONS

    def __init__(self, W: Array) -> None:
        super().__init__(W)
        check_matrix(self)

    def forward(self, x: Array) -> Array:
        (W,) = self.params
        self.tokens = as_tokens(x, len(W))
        return W[self.tokens]

    def backward(self, dout: Array) -> Array:
        (dW,) = self.grads
        dW[...] = 0
        np.add.at(dW, self.tokens, dout)
        return np.zeros_like(dout, shape=self.tokens.shape)


class Positions(Layer):
    """y = x + P, where P has a learned row for each place in the sequence. So dP = Σ dout."""

    param_names = ("P",)
    axes = SEQUENCE

    def __init__(self, P: Array) -> None:
        super().__init__(P)
        check_matrix(self)

    def forward(self, x: Array) -> Array:
        (P,) = self.params
        check_sequences(self, x, P.shape[1])
        _, T, _ = np.shape(x)
        if len(P) < T:
            raise ValueError(say("words.sequence_too_long", length=T, most=len(P)))
        return x + P[:T]

    def backward(self, dout: Array) -> Array:
        (dP,) = self.grads
        _, T, _ = np.shape(dout)
        dP[:T], dP[T:] = dout.sum(axis=0), 0
        return dout


class Average(Layer):
    """y is the mean of a sample's T vectors, as in CBOW, so each gets dout / T."""

    axes = NEURONS

    def forward(self, x: Array) -> Array:
        check_sequences(self, x)
        _, self.T, _ = np.shape(x)
        y: Array = as_array(x).mean(axis=1)
        return y

    def backward(self, dout: Array) -> Array:
        return np.repeat(dout[:, np.newaxis] / self.T, self.T, axis=1)
