"""The optimisers, each by PyTorch's documented rule and defaults, with momentum 0.9.

`lr` may be an array that broadcasts against the parameters: a rate for each network of a stack, or
0 where a weight is frozen.
"""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from .arrays import Array, as_array, is_array
from .messages import say
from .optimizer_memory import Memory


class Optimizer:
    """`slots` names what the rule remembers of each parameter."""

    slots: ClassVar[tuple[str, ...]] = ()
    default_lr: ClassVar[float] = 0.01

    def __init__(self, lr: float | Array | None = None) -> None:
        self.lr = self.default_lr if lr is None else lr
        self.memory: Any = Memory(len(self.slots))

    def update(self, params: Sequence[Array], grads: Sequence[Array]) -> None:
        """Move each parameter, in place."""
        raise NotImplementedError


def pairs(params: Sequence[Array], grads: Sequence[Array]) -> Iterator[tuple[Array, Array]]:
    if len(params) != len(grads):
        raise ValueError(say("core.wrong_grad_count", params=len(params), grads=len(grads)))
    if not all(map(is_array, params)):
        raise TypeError(say("core.params_not_arrays"))
    return zip(params, map(as_array, grads), strict=True)


class SGD(Optimizer):
    """w ← w − lr·g."""

    def update(self, params: Sequence[Array], grads: Sequence[Array]) -> None:
        for w, g in pairs(params, grads):
            w -= self.lr * g


class Momentum(Optimizer):
    """v ← 0.9·v + g, and w ← w − lr·v."""

    slots = ("v",)
    momentum = 0.9

    def update(self, params: Sequence[Array], grads: Sequence[Array]) -> None:
        for w, g in pairs(params, grads):
            (v,), _ = self.memory.advance(w)
            v[...] = self.momentum * v + g
            w -= self.lr * v


class Nesterov(Momentum):
    """v ← 0.9·v + g, and the step looks ahead: w ← w − lr·(g + 0.9·v)."""

    def update(self, params: Sequence[Array], grads: Sequence[Array]) -> None:
        for w, g in pairs(params, grads):
            (v,), _ = self.memory.advance(w)
            v[...] = self.momentum * v + g
            w -= self.lr * (g + self.momentum * v)


class AdaGrad(Optimizer):
    """r ← r + g², and w ← w − lr·g / (√r + ε)."""

    slots = ("r",)
    epsilon = 1e-10

    def update(self, params: Sequence[Array], grads: Sequence[Array]) -> None:
        for w, g in pairs(params, grads):
            (r,), _ = self.memory.advance(w)
            r += g * g
            w -= self.lr * (g / (np.sqrt(r) + self.epsilon))


class RMSprop(Optimizer):
    """r ← 0.99·r + 0.01·g², and w ← w − lr·g / (√r + ε)."""

    slots = ("r",)
    decay = 0.99
    epsilon = 1e-8

    def update(self, params: Sequence[Array], grads: Sequence[Array]) -> None:
        for w, g in pairs(params, grads):
            (r,), _ = self.memory.advance(w)
            r[...] = self.decay * r + (1 - self.decay) * (g * g)
            w -= self.lr * (g / (np.sqrt(r) + self.epsilon))


class AdaDelta(Optimizer):
    """r ← 0.9·r + 0.1·g², d = g·√(u + ε) / √(r + ε), u ← 0.9·u + 0.1·d², and w ← w − lr·d."""

    slots = ("r", "u")
    default_lr = 1.0
    decay = 0.9
    epsilon = 1e-6

    def update(self, params: Sequence[Array], grads: Sequence[Array]) -> None:
        for w, g in pairs(params, grads):
            (r, u), _ = self.memory.advance(w)
            r[...] = self.decay * r + (1 - self.decay) * (g * g)
            d = g * np.sqrt(u + self.epsilon) / np.sqrt(r + self.epsilon)
            u[...] = self.decay * u + (1 - self.decay) * (d * d)
            w -= self.lr * d


class Adam(Optimizer):
    """m ← 0.9·m + 0.1·g, r ← 0.999·r + 0.001·g², and w ← w − lr·m̂ / (√r̂ + ε).

    The hats undo the averages' start from zero: m̂ = m / (1 − 0.9ᵏ) at the k-th update.
    """

    slots = ("m", "r")
    default_lr = 0.001
    beta1 = 0.9
    beta2 = 0.999
    epsilon = 1e-8

    def update(self, params: Sequence[Array], grads: Sequence[Array]) -> None:
        for w, g in pairs(params, grads):
            (m, r), k = self.memory.advance(w)
            m[...] = self.beta1 * m + (1 - self.beta1) * g
            r[...] = self.beta2 * r + (1 - self.beta2) * (g * g)
            m_hat = m / (1 - self.beta1**k)
            r_hat = r / (1 - self.beta2**k)
            w -= self.lr * (m_hat / (np.sqrt(r_hat) + self.epsilon))


OPTIMIZERS: dict[str, type[Optimizer]] = {
    "sgd": SGD,
    "momentum": Momentum,
    "nesterov": Nesterov,
    "adagrad": AdaGrad,
    "rmsprop": RMSprop,
    "adadelta": AdaDelta,
    "adam": Adam,
}
