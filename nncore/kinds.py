"""Layers by name. A list such as [{"kind": "affine", "size": 8}, {"kind": "relu"}] is a network."""

import inspect
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .activations import ACTIVATIONS
from .arrays import Array
from .initializers import INITIALIZERS, Draw
from .layers import Affine, Dropout, Layer
from .messages import say
from .normalization import BatchNormalization, LayerNorm, Normalization
from .sequential import Residual

Listed = Iterable[Mapping[str, Any]]


@dataclass
class Builder:
    """Makes one layer after another, each to fit what the one before it gives."""

    width: int
    init: str = "normal"
    dropout: float = 0.0
    """It follows each activation."""
    draw: Draw = np.random.standard_normal
    affine: type[Affine] = Affine

    def build(self, listed: Listed) -> list[Layer]:
        layers = []
        for each in listed:
            kind, options = each["kind"], {key: each[key] for key in each if key != "kind"}
            if kind in ACTIVATIONS:
                layers += [ACTIVATIONS[kind](), *([Dropout(self.dropout)] if self.dropout else [])]
            else:
                layers.append(LAYERS[kind](self, **options))
        return layers

    def build_inside(self, listed: Listed) -> list[Layer]:
        """Layers that must give as many values as they take."""
        width, layers = self.width, self.build(listed)
        if self.width != width:
            raise ValueError(say("core.residual_changes_width", before=width, after=self.width))
        return layers

    def weights(self, outputs: int) -> tuple[Array, Array]:
        inputs, self.width = self.width, outputs
        return INITIALIZERS[self.init](self.draw, inputs, outputs)

    def scale_and_shift(self) -> tuple[Array, Array]:
        return np.ones(self.width), np.zeros(self.width)


# A new layer is a class and a line here. What follows `at` are the keys that it takes in a list.
LAYERS: dict[str, Callable[..., Layer]] = {
    "affine": lambda at, size: at.affine(*at.weights(size)),
    "batch_norm": lambda at: BatchNormalization(*at.scale_and_shift()),
    "layer_norm": lambda at: LayerNorm(*at.scale_and_shift()),
    "residual": lambda at, layers: Residual(at.build_inside(layers)),
}
KINDS: Mapping[str, object] = ChainMap[str, Any](ACTIVATIONS, LAYERS)


def options_of(kind: str) -> dict[str, bool]:
    """The keys that a layer of this kind takes beside `kind`, and whether each must be given."""
    if kind in ACTIVATIONS:
        return {}
    _, *options = inspect.signature(LAYERS[kind]).parameters.values()
    return {each.name: each.default is each.empty for each in options}


NORMS = [
    kind
    for kind, build in LAYERS.items()
    if not options_of(kind) and isinstance(build(Builder(1)), Normalization)
]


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
