"""The optimisers, each by PyTorch's documented rule and defaults, with momentum 0.9.

Every rule has the form w ← w − lr·direction, and only the direction differs. `lr` may be an array
that broadcasts against the parameters: a rate for each network of a stack, or 0 where frozen.
"""

import weakref
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from .arrays import Array
from .messages import say


class Memory:
    """What an optimiser remembers of one parameter, and how many times it has moved it."""

    def __init__(self, param: Array, slots: int) -> None:
        self.shape, self.count = param.shape, 0
        self.state = [np.zeros_like(param) for _ in range(slots)]
        self.owner: weakref.ref[Array] | None = None

    def param(self) -> Array | None:
        """The array that it belongs to, unless that is gone."""
        return self.owner() if self.owner else None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"owner": None}  # A copy of the optimiser serves a copy of the model.


class Optimizer:
    """`slots` names what the rule remembers, and `count` is the number of the update in hand.

    `update` keeps a `Memory` for each array that it meets. A `Trainer` moves one flat array, and
    `state` holds the slots of that.
    """

    slots: ClassVar[tuple[str, ...]] = ()
    default_lr: ClassVar[float] = 0.01

    def __init__(self, lr: float | Array | None = None) -> None:
        self.lr = self.default_lr if lr is None else lr
        self.count = 0
        self.state: list[Array] = []
        self.memories: list[Memory] = []

    def update(self, params: Sequence[Array], grads: Sequence[Array]) -> None:
        """Move each parameter, in place."""
        if len(params) != len(grads):
            raise ValueError(say("core.wrong_grad_count", params=len(params), grads=len(grads)))
        if not all(isinstance(param, np.ndarray) for param in params):
            raise TypeError(say("core.params_not_arrays"))
        for param, grad in zip(params, grads, strict=True):
            state = self.recall(param) if self.slots else []
            self.move(param, np.asarray(grad), state)

    def recall(self, param: Array) -> list[Array]:
        """This array's slots, for one more update.

        A new array takes over from one of its shape that is gone, as when a model was unpickled.
        """
        known = [each for each in self.memories if each.param() is param] or [
            each for each in self.memories if each.param() is None and each.shape == param.shape
        ]
        if not known:
            known = [Memory(param, len(self.slots))]
            self.memories += known
        memory = known[0]
        memory.owner = weakref.ref(param)
        self.count = memory.count = memory.count + 1
        return memory.state

    def move(self, param: Array, grad: Array, state: list[Array]) -> None:
        param -= self.lr * self.direction(grad, *state)

    def direction(self, g: Array, /, *state: Array) -> Array:
        """The step for a rate of 1. It brings `state` up to date, in place."""
        raise NotImplementedError


class SGD(Optimizer):
    """The direction is the gradient."""

    def direction(self, g: Array, /, *state: Array) -> Array:
        return g


class Momentum(Optimizer):
    """v ← 0.9·v + g, and the direction is v."""

    slots = ("v",)
    momentum = 0.9

    def direction(self, g: Array, /, *state: Array) -> Array:
        (v,) = state
        v *= self.momentum
        v += g
        return v


class Nesterov(Momentum):
    """v ← 0.9·v + g, and the direction looks ahead: g + 0.9·v."""

    def direction(self, g: Array, /, *state: Array) -> Array:
        return g + self.momentum * super().direction(g, *state)


class AdaGrad(Optimizer):
    """r ← r + g², and the direction is g / (√r + ε)."""

    slots = ("r",)
    epsilon = 1e-10

    def direction(self, g: Array, /, *state: Array) -> Array:
        (r,) = state
        r += g * g
        return g / (np.sqrt(r) + self.epsilon)


def blend(average: Array, value: Array, decay: float) -> None:
    """average ← decay·average + (1 − decay)·value, in place."""
    average *= decay
    average += (1 - decay) * value


class RMSprop(Optimizer):
    """r ← 0.99·r + 0.01·g², and the direction is g / (√r + ε)."""

    slots = ("r",)
    decay = 0.99
    epsilon = 1e-8

    def direction(self, g: Array, /, *state: Array) -> Array:
        (r,) = state
        blend(r, g * g, self.decay)
        return g / (np.sqrt(r) + self.epsilon)


class AdaDelta(Optimizer):
    """r ← 0.9·r + 0.1·g², the direction is d = g·√(u + ε) / √(r + ε), and u ← 0.9·u + 0.1·d²."""

    slots = ("r", "u")
    default_lr = 1.0
    decay = 0.9
    epsilon = 1e-6

    def direction(self, g: Array, /, *state: Array) -> Array:
        r, u = state
        blend(r, g * g, self.decay)
        d: Array = g * np.sqrt(u + self.epsilon) / np.sqrt(r + self.epsilon)
        blend(u, d * d, self.decay)
        return d


class Adam(Optimizer):
    """m ← 0.9·m + 0.1·g and r ← 0.999·r + 0.001·g², and the direction is m̂ / (√r̂ + ε).

    The hats undo the averages' start from zero: m̂ = m / (1 − 0.9ᵏ) at the k-th update.
    """

    slots = ("m", "r")
    default_lr = 0.001
    beta1 = 0.9
    beta2 = 0.999
    epsilon = 1e-8

    def direction(self, g: Array, /, *state: Array) -> Array:
        m, r = state
        blend(m, g, self.beta1)
        blend(r, g * g, self.beta2)
        m_hat = m / (1 - self.beta1**self.count)
        r_hat = r / (1 - self.beta2**self.count)
        return m_hat / (np.sqrt(r_hat) + self.epsilon)


OPTIMIZERS: dict[str, type[Optimizer]] = {
    "sgd": SGD,
    "momentum": Momentum,
    "nesterov": Nesterov,
    "adagrad": AdaGrad,
    "rmsprop": RMSprop,
    "adadelta": AdaDelta,
    "adam": Adam,
}
