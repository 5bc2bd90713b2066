"""Layers in a row, and the shortcut around some of them."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from .arrays import Array
from .layers import Layer
from .messages import say


def forward_through(layers: Sequence[Layer], x: Array) -> Iterator[Array]:
    """Each layer's output."""
    for layer in layers:
        x = layer.forward(x)
        yield x


def backward_through(layers: Sequence[Layer], dout: Array) -> Iterator[Array]:
    """The gradient of each layer's input, from the last layer to the first."""
    for layer in reversed(layers):
        dout = layer.backward(dout)
        yield dout


def last(values: Iterable[Array], value: Array) -> Array:
    """The last of `values`, or `value` if there are none."""
    for each in values:
        value = each
    return value


class Sequential(Layer):
    """One layer after another. Its `params` and `grads` are theirs."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers = list(layers)

    def around(self, layers: list[Layer]) -> list[Layer]:
        """Its layers, with any that run before and after them."""
        return layers

    @property
    def steps(self) -> list[Layer]:
        return self.around(self.layers)

    @property
    def params(self) -> list[Array]:  # type: ignore[override]
        return [param for layer in self.steps for param in layer.params]

    @property
    def grads(self) -> list[Array]:  # type: ignore[override]
        return [grad for layer in self.steps for grad in layer.grads]

    @property
    def training(self) -> bool:
        return all(getattr(layer, "training", True) for layer in self.steps)

    @training.setter
    def training(self, training: bool) -> None:
        for layer in self.steps:
            layer.training = training

    def forward(self, x: Array) -> Array:
        return last(forward_through(self.steps, x), x)

    def backward(self, dout: Array) -> Array:
        return last(backward_through(self.steps, dout), dout)


class Shortcut:
    """What goes around some layers, such as those between a Branch and its Add."""

    x: Array
    dout: Array


class Branch(Layer):
    """x goes two ways, so its gradient is the sum of the two that come back."""

    def __init__(self, shortcut: Shortcut) -> None:
        super().__init__()
        self.shortcut = shortcut

    def forward(self, x: Array) -> Array:
        self.shortcut.x = x
        return x

    def backward(self, dout: Array) -> Array:
        return dout + self.shortcut.dout


class Add(Layer):
    """y = x + the shortcut's value, so the gradient goes back both ways unchanged."""

    def __init__(self, shortcut: Shortcut) -> None:
        super().__init__()
        self.shortcut = shortcut

    def forward(self, x: Array) -> Array:
        skip = self.shortcut.x
        if np.shape(x) != np.shape(skip):
            raise ValueError(say("core.residual_reshapes", before=np.shape(skip), after=x.shape))
        return x + skip

    def backward(self, dout: Array) -> Array:
        self.shortcut.dout = dout
        return dout


class Residual(Sequential):
    """y = x + f(x), where f is `layers`: a Branch before them, and an Add after them."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        shortcut = Shortcut()
        self.branch = Branch(shortcut)
        super().__init__(layers)
        self.add = Add(shortcut)

    def around(self, layers: list[Layer]) -> list[Layer]:
        return [self.branch, *layers, self.add]
