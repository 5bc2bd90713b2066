"""Layers by name. A list such as [{"kind": "affine", "size": 8}, {"kind": "relu"}] is a network."""

import inspect
import math
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .activations import ACTIVATIONS
from .arrays import Array, Shape, written
from .attention import CausalSelfAttention, TransformerBlock
from .axes import MAPS, SEQUENCE
from .convolution import Convolution, Flatten, Pooling
from .embedding import Average, Embedding, Positions
from .initializers import INITIALIZERS, Draw
from .layers import Affine, Dropout, Layer
from .messages import say
from .normalization import BatchNormalization, LayerNorm, Normalization
from .recurrent import Recurrent, TimeLSTM, TimeRNN
from .sequential import Residual
from .windows import Window, Windows

Listed = Iterable[Mapping[str, Any]]

FORGET_BIAS = 2.0


class Made(NamedTuple):
    layer: Layer
    shape: Shape
    """Of what it gives for one sample."""


class Misfit(ValueError):
    """A layer can't take what comes before it. `place` counts the listed layers from 0, in the
    order in which they are written.
    """

    def __init__(self, cause: str, place: int) -> None:
        super().__init__(cause)
        self.place = place


class TooLarge(Misfit):
    pass


@dataclass
class Builder:
    """Makes one layer after another, each to fit what the one before it gives."""

    shape: Shape
    """Of one sample, as the next layer will get it."""
    init: str = "normal"
    dropout: float = 0.0
    """It follows each activation."""
    draw: Draw = np.random.standard_normal
    affine: type[Affine] = Affine
    most_numbers: float = math.inf
    """Of all the weights, and of any one output. Past it, `TooLarge` comes before the arrays."""
    vocabulary: int = 0
    """While the values are tokens, and not yet vectors: how many there are to tell apart."""
    numbers: int = field(default=0, init=False)
    shapes: dict[Layer, Shape] = field(default_factory=dict, init=False)
    """Of what layers give, at any depth. One that isn't here gives the shape that it takes."""
    layers: list[Layer] = field(default_factory=list, init=False)
    made: list[Made] = field(default_factory=list, init=False)
    """One for each listed layer so far."""

    def build(self, listed: Listed) -> list[Layer]:
        outer, self.layers = self.layers, []
        for each in listed:
            place = len(self.made)
            self.made.append(Made(Layer(), self.shape))
            try:
                self.made[place] = Made(self.add(**each), self.shape)
            except Misfit:
                raise
            except ValueError as error:
                raise Misfit(str(error), place) from None
        layers, self.layers = self.layers, outer
        return layers

    def add(self, kind: str, **options: Any) -> Layer:
        if bool(self.vocabulary) != (kind == "embedding"):
            raise ValueError(say("words.needs_embedding" if self.vocabulary else "words.no_tokens"))
        layer = ACTIVATIONS[kind]() if kind in ACTIVATIONS else LAYERS[kind](self, **options)
        self.layers.append(layer)
        self.shapes[layer] = self.shape
        if kind in ACTIVATIONS and self.dropout:
            self.layers.append(Dropout(self.dropout))
        self.check_size(math.prod(self.shape))
        return layer

    def check_size(self, numbers: int) -> None:
        if numbers > self.most_numbers:
            raise TooLarge(say("core.layer_too_large", numbers=numbers), len(self.made) - 1)

    def first_weights(self, inputs: int, outputs: int) -> tuple[Array, Array]:
        self.numbers += inputs * outputs
        self.check_size(self.numbers)
        return INITIALIZERS[self.init](self.draw, inputs, outputs)

    def build_inside(self, listed: Listed) -> list[Layer]:
        """Layers that must give the shape that they take."""
        shape, layers = self.shape, self.build(listed)
        if self.shape != shape:
            changed = "maps" if self.has_maps(shape) else "width"
            shapes = {"before": written(shape), "after": written(self.shape)}
            raise ValueError(say(f"core.residual_changes_{changed}", **shapes))
        return layers

    @staticmethod
    def has_maps(shape: Shape) -> bool:
        return len(shape) == len(MAPS)

    @property
    def width(self) -> int:
        """The values in a row. A layer that asks needs rows, so any maps are flattened for it."""
        if self.has_maps(self.shape):
            self.layers.append(Flatten())
            self.shape = (math.prod(self.shape),)
        return self.shape[-1]

    @property
    def channels(self) -> int:
        """Or neurons, where there are no maps."""
        return self.shape[0 if self.has_maps(self.shape) else -1]

    @property
    def sequence(self) -> Shape:
        """How many tokens there are, and the length of each one's vector."""
        if len(self.shape) != len(SEQUENCE):
            raise ValueError(say("words.needs_sequence", shape=written(self.shape)))
        return self.shape

    def unlisted(self, *listed: Mapping[str, Any]) -> list[Any]:
        """The parts of a listed layer."""
        outer, self.layers = self.layers, []
        for each in listed:
            self.add(**each)
        layers, self.layers = self.layers, outer
        return layers

    def weights(self, outputs: int) -> tuple[Array, Array]:
        inputs = self.width
        self.shape = (*self.shape[:-1], outputs)
        return self.first_weights(inputs, outputs)

    def slide(self, size: int, stride: int, pad: int) -> None:
        if not self.has_maps(self.shape):
            raise ValueError(say("core.needs_maps", count=self.shape[-1]))
        windows = Windows((0, *self.shape), Window(size, size, stride, pad))
        self.shape = windows.channels, windows.down, windows.across


def convolution(at: Builder, filters: int, size: int, stride: int = 1, pad: int = 0) -> Layer:
    """A filter's first weights are those of a neuron whose inputs are one window."""
    at.slide(size, stride, pad)
    channels, *places = at.shape
    at.shape = (filters, *places)
    W, b = at.first_weights(channels * size * size, filters)
    return Convolution(W.T.reshape(filters, channels, size, size), b, stride, pad)


def pooling(at: Builder, size: int, stride: int | None = None, pad: int = 0) -> Layer:
    """Unless a stride is given, the windows lie side by side."""
    at.slide(size, stride or size, pad)
    return Pooling(size, size, stride or size, pad)


def embedding(at: Builder, size: int) -> Layer:
    """Its first weights are those of an Affine on one-hot rows, which is what it amounts to."""
    W, _ = at.first_weights(at.vocabulary, size)
    at.shape, at.vocabulary = (*at.shape, size), 0
    return Embedding(W)


def average(at: Builder) -> Layer:
    at.shape = at.sequence[1:]
    return Average()


def recurrent(at: Builder, kind: type[Recurrent], size: int) -> Layer:
    tokens, width = at.sequence
    Wx, b = at.first_weights(width, kind.gates * size)
    Wh, _ = at.first_weights(size, kind.gates * size)
    at.shape = tokens, size
    return kind(Wx, Wh, b)


def rnn(at: Builder, size: int) -> Layer:
    """Wh begins with a third of the variance, as PyTorch's does: at 1 / size, nothing settles."""
    layer = recurrent(at, TimeRNN, size)
    layer.params[1] /= math.sqrt(3)
    return layer


def lstm(at: Builder, size: int) -> Layer:
    """The forget gates begin nearly open, so that a gradient gets far back from the start."""
    layer = recurrent(at, TimeLSTM, size)
    layer.params[2][:size] += FORGET_BIAS
    return layer


def attention(at: Builder, heads: int = 1) -> Layer:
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


def transformer(at: Builder, heads: int = 1, size: int | None = None) -> Layer:
    """`size` counts the neurons of its feed-forward part: four times the width, unless given."""
    _, width = at.sequence
    widen, narrow = ({"kind": "affine", "size": each} for each in (size or 4 * width, width))
    first, *rest = at.unlisted(
        {"kind": "attention", "heads": heads}, widen, {"kind": "relu"}, narrow
    )
    return TransformerBlock(width, first, rest)


def batch_norm(at: Builder) -> Layer:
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


def normalises(kind: str) -> bool:
    with suppress(ValueError):
        return not options_of(kind) and isinstance(Builder((1,)).add(kind), Normalization)
    return False


NORMS = list(filter(normalises, LAYERS))


def plain_layers(hidden: Sequence[int], activation: str | Sequence[str]) -> list[dict[str, Any]]:
    """An Affine of each width, and after it the activation: one for all, or one for each."""
    kinds = [activation] * len(hidden) if isinstance(activation, str) else list(activation)
    if len(kinds) != len(hidden):
        counts = {"hidden": len(hidden), "activations": len(kinds)}
        raise ValueError(say("core.wrong_activation_count", **counts))
    listed: list[dict[str, Any]] = []
    for size, kind in zip(hidden, kinds, strict=True):
        listed += {"kind": "affine", "size": size}, {"kind": kind}
    return listed
