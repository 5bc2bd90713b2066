"""Networks: one of two layers, and dense ones of any depth."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .activations import Sigmoid
from .arrays import Array
from .builder import Builder
from .initializers import Draw
from .layers import Affine, Layer
from .losses import SoftmaxWithLoss
from .model import Model
from .plain import plain_layers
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
    listed = [*plain_layers(sizes[1:-1], activation), {"kind": "affine", "size": sizes[-1]}]
    return Builder((sizes[0],), init, dropout, draw, affine).build(listed)
