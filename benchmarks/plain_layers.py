"""The baseline's layers and losses: one NumPy expression for each formula, as in a textbook.

They share nothing with nncore's, and spend no time on checks or on guarding against overflow.
"""

from typing import Any

import numpy as np

from nncore.arrays import Array


class Dense:
    def __init__(self, inputs: int, outputs: int, rng: np.random.Generator) -> None:
        self.params = [rng.standard_normal((inputs, outputs)) / inputs**0.5, np.zeros(outputs)]
        self.grads = [np.zeros_like(param) for param in self.params]

    def forward(self, x: Array) -> Any:
        self.x = x
        return np.dot(x, self.params[0]) + self.params[1]

    def backward(self, dout: Array) -> Any:
        self.grads[0][...] = np.dot(self.x.T, dout)
        self.grads[1][...] = np.sum(dout, axis=0)
        return np.dot(dout, self.params[0].T)


class Dropping:
    def __init__(self, p: float, rng: np.random.Generator) -> None:
        self.p, self.rng = p, rng

    def forward(self, x: Array) -> Any:
        self.mask = (self.rng.random(x.shape) >= self.p) / (1 - self.p)
        return x * self.mask

    def backward(self, dout: Array) -> Any:
        return dout * self.mask


class Squash:
    """An activation, given y as a function of x, and dy/dx as one of x and y."""

    def __init__(self, function: Any, slope: Any) -> None:
        self.function, self.slope = function, slope

    def forward(self, x: Array) -> Any:
        self.x, self.out = x, self.function(x)
        return self.out

    def backward(self, dout: Array) -> Any:
        return dout * self.slope(self.x, self.out)


class Gelu:
    def forward(self, x: Array) -> Any:
        self.x, self.tanh = x, np.tanh(0.7978845608028654 * (x + 0.044715 * x * x * x))
        return 0.5 * x * (1.0 + self.tanh)

    def backward(self, dout: Array) -> Any:
        du = 0.7978845608028654 * (1.0 + 3 * 0.044715 * self.x * self.x)
        return dout * 0.5 * (1.0 + self.tanh + self.x * (1.0 - self.tanh**2) * du)


class Silu:
    def forward(self, x: Array) -> Any:
        self.gate = logistic(x)
        self.out = x * self.gate
        return self.out

    def backward(self, dout: Array) -> Any:
        return dout * (self.gate + self.out * (1.0 - self.gate))


def logistic(x: Array) -> Any:
    return 1 / (1 + np.exp(-x))


ACTIVATIONS: dict[str, Any] = {
    "sigmoid": lambda: Squash(logistic, lambda x, y: (1.0 - y) * y),
    "tanh": lambda: Squash(np.tanh, lambda x, y: 1.0 - y**2),
    "relu": lambda: Squash(lambda x: np.maximum(x, 0.0), lambda x, y: x > 0),
    "leaky_relu": lambda: Squash(
        lambda x: np.maximum(x, 0.01 * x), lambda x, y: np.where(x > 0, 1.0, 0.01)
    ),
    "elu": lambda: Squash(
        lambda x: np.where(x > 0, x, np.expm1(x)), lambda x, y: np.where(x > 0, 1.0, y + 1.0)
    ),
    "gelu": Gelu,
    "silu": Silu,
    "softplus": lambda: Squash(lambda x: np.logaddexp(0.0, x), lambda x, y: logistic(x)),
    "sin": lambda: Squash(np.sin, lambda x, y: np.cos(x)),
}


class SoftmaxLoss:
    def forward(self, s: Array, t: Array) -> Any:
        e = np.exp(s - s.max(axis=1, keepdims=True))
        self.y, self.t = e / e.sum(axis=1, keepdims=True), t
        return -np.sum(t * np.log(self.y + 1e-7)) / len(s)

    def backward(self) -> Any:
        return (self.y - self.t) / len(self.y)


class LogisticLoss(SoftmaxLoss):
    def forward(self, s: Array, t: Array) -> Any:
        self.y, self.t = logistic(s), t
        return -np.sum(t * np.log(self.y + 1e-7) + (1 - t) * np.log(1 - self.y + 1e-7)) / len(s)


class SquaredLoss(SoftmaxLoss):
    def forward(self, s: Array, t: Array) -> Any:
        self.y, self.t = s, t
        return 0.5 * np.sum((s - t) ** 2) / len(s)


class LogisticSquaredLoss(SquaredLoss):
    def forward(self, s: Array, t: Array) -> Any:
        return super().forward(logistic(s), t)

    def backward(self) -> Any:
        return (self.y - self.t) * (1.0 - self.y) * self.y / len(self.y)


LOSSES = {
    "softmax_cross_entropy": SoftmaxLoss,
    "sigmoid_cross_entropy": LogisticLoss,
    "squared_error": SquaredLoss,
    "sigmoid_squared_error": LogisticSquaredLoss,
}
