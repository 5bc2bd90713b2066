"""Layers by name: for each kind, how it is made to fit the shape that a `Fitter` has reached."""

import inspect
import math
from collections import ChainMap
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .activations import ACTIVATIONS
from .arrays import Array
from .attention import CausalSelfAttention, TransformerBlock
from .axes import SEQUENCE
from .convolution import Convolution, Pooling
from .embedding import Average, Embedding, Positions
from .fitter import Fitter
from .layers import Layer
from .messages import say
from .normalization import BatchNormalization, LayerNorm
from .recurrent import Recurrent, TimeLSTM, TimeRNN
from .sequential import Residual

FORGET_BIAS = 2.0


def convolution(at: Fitter, filters: int, size: int, stride: int = 1, pad: int = 0) -> Layer:
    """A filter's first weights are those of a neuron whose inputs are one window."""
    at.slide(size, stride, pad)
    channels, *places = at.shape
    at.shape = (filters, *places)
    W, b = at.first_weights(channels * size * size, filters)
    return Convolution(W.T.reshape(filters, channels, size, size), b, stride, pad)


def pooling(at: Fitter, size: int, stride: int | None = None, pad: int = 0) -> Layer:
    """Unless a stride is given, the windows lie side by side."""
    at.slide(size, stride or size, pad)
    return Pooling(size, size, stride or size, pad)


def embedding(at: Fitter, size: int) -> Layer:
    """Its first weights are those of an Affine on one-hot rows, which is what it amounts to."""
    W, _ = at.first_weights(at.vocabulary, size)
    at.shape, at.vocabulary = (*at.shape, size), 0
    return Embedding(W)


def average(at: Fitter) -> Layer:
    at.shape = at.sequence[1:]
    return Average()


def recurrent(at: Fitter, kind: type[Recurrent], size: int) -> Layer:
    tokens, width = at.sequence
    Wx, b = at.first_weights(width, kind.gates * size)
    Wh, _ = at.first_weights(size, kind.gates * size)
    at.shape = tokens, size
    return kind(Wx, Wh, b)


def rnn(at: Fitter, size: int) -> Layer:
    """Wh begins with a third of the variance, as PyTorch's does: at 1 / size, nothing settles."""
    layer = recurrent(at, TimeRNN, size)
    layer.params[1] /= math.sqrt(3)
    return layer


def lstm(at: Fitter, size: int) -> Layer:
    """The forget gates begin nearly open, so that a gradient gets far back from the start."""
    layer = recurrent(at, TimeLSTM, size)
    layer.params[2][:size] += FORGET_BIAS
    return layer


def attention(at: Fitter, heads: int = 1) -> Layer:
    tokens, width = at.sequence
    (project,) = at.unlisted({"kind": "affine", "size": 3 * width})
    at.shape = tokens, width
    (mix,) = at.unlisted({"kind": "affine", "size": width})
    layer = CausalSelfAttention(project, mix, heads)
    _, split, scores, _, _, weighted, join, _ = layer.layers
    each_head = heads, tokens, width // heads
    at.shapes |= {split: (3, *each_head), scores: (heads, tokens, tokens)}
    at.shapes |= {weighted: each_head, join: at.shape}
    return layer


def transformer(at: Fitter, heads: int = 1, size: int | None = None) -> Layer:
    """`size` counts the neurons of its feed-forward part: four times the width, unless given."""
    _, width = at.sequence
    widen, narrow = ({"kind": "affine", "size": each} for each in (size or 4 * width, width))
    first, *rest = at.unlisted(
        {"kind": "attention", "heads": heads}, widen, {"kind": "relu"}, narrow
    )
    return TransformerBlock(width, first, rest)


def batch_norm(at: Fitter) -> Layer:
    if len(at.shape) == len(SEQUENCE):
        raise ValueError(say("words.batch_norm_sees_ahead"))
    return BatchNormalization(*scale_and_shift(at.channels))


def scale_and_shift(count: int) -> tuple[Array, Array]:
    return np.ones(count), np.zeros(count)


# A new layer is a class and a line here. What follows `at` are the keys that it takes in a list.
LAYERS: dict[str, Callable[..., Layer]] = {
    "affine": lambda at, size: at.affine(*at.weights(size)),
    "conv": convolution,
    "pool": pooling,
    "batch_norm": batch_norm,
    "layer_norm": lambda at: LayerNorm(*scale_and_shift(at.width)),
    "residual": lambda at, layers: Residual(at.build_inside(layers)),
    "embedding": embedding,
    "positions": lambda at: Positions(at.first_weights(*at.sequence)[0]),
    "average": average,
    "rnn": rnn,
    "lstm": lstm,
    "attention": attention,
    "transformer": transformer,
}
KINDS: Mapping[str, object] = ChainMap[str, Any](ACTIVATIONS, LAYERS)


def options_of(kind: str) -> dict[str, bool]:
    """The keys that a layer of this kind takes beside `kind`, and whether each must be given."""
    if kind in ACTIVATIONS:
        return {}
    _, *options = inspect.signature(LAYERS[kind]).parameters.values()
    return {each.name: each.default is each.empty for each in options}
