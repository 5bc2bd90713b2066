"""A network: layers in a row and a loss, over one array of parameters and one of gradients."""

import copy
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .activations import ACTIVATIONS
from .arrays import Array
from .initializers import INITIALIZERS, Draw
from .layers import Affine, Dropout, Layer, MatMul
from .losses import Loss, SoftmaxWithLoss
from .messages import say

# These are `fill_grads` and then dx. Any other `backward`, a subclass's too, must run whole.
DIVISIBLE = (Affine.backward, MatMul.backward)


class Network:
    """The layers' `params` and `grads` become views of `flat` and `flat_grads`.

    So an update of the whole network is one operation. With `flat` of shape (K, P), the same
    layers run a stack of K networks at once.
    """

    def __init__(self, layers: Sequence[Layer], loss_layer: Loss | None = None) -> None:
        self.layers = list(layers)
        self.loss_layer = loss_layer or SoftmaxWithLoss()
        self.dropouts = [layer for layer in layers if isinstance(layer, Dropout)]
        self.layer_params = name_params(self.layers)
        params = [param for layer in layers for param in layer.params]
        names = [name for names in self.layer_params for name in names]
        self.shapes = {name: param.shape for name, param in zip(names, params, strict=True)}
        flat = np.concatenate([np.zeros(0), *(param.ravel() for param in params)])
        self.bind(flat, np.zeros_like(flat))

    def bind(self, flat: Array, flat_grads: Array) -> None:
        """Hand views of these two arrays to the layers."""
        self.flat, self.flat_grads = flat, flat_grads
        params, grads = self.unflatten(flat), self.unflatten(flat_grads)
        self.params, self.grads = list(params.values()), list(grads.values())
        for layer, names in zip(self.layers, self.layer_params, strict=True):
            layer.params = [params[name] for name in names]
            layer.grads = [grads[name] for name in names]

    def unflatten(self, flat: Array) -> dict[str, Array]:
        """Named views of any array that is laid out like `flat`."""
        views, start = {}, 0
        for name, shape in self.shapes.items():
            stop = start + math.prod(shape)
            # A stacked bias is (K, 1, H). As (K, H) it would be added along the batch instead.
            stacked = (len(flat), *(1,) * (2 - len(shape)), *shape)
            views[name] = flat[..., start:stop].reshape(stacked if flat.ndim == 2 else shape)
            start = stop
        return views

    def with_params(self, flat: Array) -> Self:
        """A network like this one over `flat`, which is (P,), or (K, P) for a stack."""
        other = copy.copy(self)
        other.bind(flat, np.zeros_like(flat))
        return other

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Copying and pickling turn views into separate arrays, so a copy binds its own."""
        self.__dict__.update(state)
        self.bind(self.flat, self.flat_grads)

    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__)
        other.layers = [copy.copy(layer) for layer in self.layers]
        other.loss_layer = copy.copy(self.loss_layer)
        other.dropouts = [layer for layer in other.layers if isinstance(layer, Dropout)]
        return other

    def set_training(self, training: bool) -> None:
        for dropout in self.dropouts:
            dropout.training = training

    def predict(self, x: ArrayLike) -> Array:
        """The scores, with no dropout."""
        return self.scores(np.asarray(x), training=False)

    def outputs(self, x: Array) -> list[Array]:
        """What each layer gives in prediction; the last is the scores."""
        self.set_training(False)
        return [x := layer.forward(x) for layer in self.layers]

    def scores(self, x: Array, training: bool) -> Array:
        if self.dropouts:
            self.set_training(training)
        for layer in self.layers:
            x = layer.forward(x)
        return x

    def forward(self, x: ArrayLike, t: ArrayLike) -> float:
        """The loss of a batch, where `t` holds class indices or rows."""
        return self.loss_layer.forward(self.scores(np.asarray(x), training=True), t)

    def backward(self, dout: float = 1.0) -> Array:
        """Fill `grads` for the last `forward`, and return the gradient of its input."""
        dx = self.loss_layer.backward(dout)
        for layer in reversed(self.layers):
            dx = layer.backward(dx)
        return dx

    def backpropagate(self, x: Array, t: Array) -> None:
        """`forward` then `backward` for target rows, less the loss and the first layer's dx."""
        self.loss_layer.observe(self.scores(x, True), t)
        dx = self.loss_layer.backward()
        for layer in self.layers[:0:-1]:
            dx = layer.backward(dx)
        first: Any = self.layers[0]
        if type(first).backward in DIVISIBLE:
            first.fill_grads(dx)
        else:
            first.backward(dx)


def name_params(layers: Sequence[Layer]) -> list[list[str]]:
    """Each layer's parameter names: W1 and b1 for the first layer that has any, and so on."""
    names, number = [], 0
    for layer in layers:
        number += bool(layer.params)
        letters = ["W" if param.ndim > 1 else "b" for param in layer.params]
        primes = ["'" * letters[:i].count(letter) for i, letter in enumerate(letters)]
        names.append([f"{a}{number}{prime}" for a, prime in zip(letters, primes, strict=True)])
    return names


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


class TwoLayerNet(Network):
    """Affine, Sigmoid, Affine. W1, b1, W2 and b2 are drawn in that order by `np.random.randn`."""

    def __init__(self, input_size: int, hidden_size: int, output_size: int) -> None:
        super().__init__(dense_layers([input_size, hidden_size, output_size]))
