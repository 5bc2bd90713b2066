"""Networks: the article's, and dense ones of any depth."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from .activations import ACTIVATIONS, Sigmoid
from .arrays import Array
from .initializers import INITIALIZERS, Draw
from .layers import Affine, Dropout, Layer
from .losses import SoftmaxWithLoss
from .messages import say
from .model import Model
from .stack import Stack


class Network(Model):
    """Layers in a row and a loss. The layers' `params` become views of one array, `flat`."""

    def with_params(self, flat: Array) -> Any:
        """A network like this one over `flat`, which is (P,); or a `Stack`, if it is (K, P)."""
        return Stack(self, flat) if flat.ndim == 2 else self.copy_over(params=flat)


class TwoLayerNet(Network):
    def __init__(self, input_size: int, hidden_size: int, output_size: int) -> None:
        W1 = np.random.randn(input_size, hidden_size)
        b1 = np.random.randn(hidden_size)
        W2 = np.random.randn(hidden_size, output_size)
        b2 = np.random.randn(output_size)
        super().__init__([Affine(W1, b1), Sigmoid(), Affine(W2, b2)], SoftmaxWithLoss())


def dense_layers(
    sizes: Sequence[int],
    activation: str | Sequence[str] = "sigmoid",
    init: str = "normal",
    dropout: float = 0.0,
    draw: Draw = np.random.standard_normal,
    affine: type[Affine] = Affine,
) -> list[Layer]:
    """Affine layers through `sizes` (inputs first), with an activation after all but the last."""
    hidden = len(sizes) - 2
    activations = [activation] * hidden if isinstance(activation, str) else list(activation)
    if len(activations) != hidden:
        raise ValueError(
            say("core.wrong_activation_count", hidden=hidden, activations=len(activations))
        )
    layers: list[Layer] = []
    for number, (inputs, outputs) in enumerate(pairwise(sizes)):
        layers.append(affine(*INITIALIZERS[init](draw, inputs, outputs)))
        if number < hidden:
            layers.append(ACTIVATIONS[activations[number]]())
            if dropout:
                layers.append(Dropout(dropout))
    return layers
