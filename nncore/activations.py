"""The activations. A new one is a class here and a line in `ACTIVATIONS`."""

import math

import numpy as np

from .arrays import Array
from .functions import sigmoid, softplus
from .layers import Layer


class Activation(Layer):
    elementwise = True


class Sigmoid(Activation):
    """y = 1 / (1 + e⁻ˣ), so dy/dx = (1 − y)·y."""

    def forward(self, x: Array) -> Array:
        with np.errstate(over="ignore"):  # Far to the left, e⁻ˣ is infinite, and y is rightly 0.
            self.out: Array = 1 / (1 + np.exp(-x))
        return self.out

    def backward(self, dout: Array) -> Array:
        return dout * (1 - self.out) * self.out


class Tanh(Activation):
    """y = tanh(x), so dy/dx = 1 − y²."""

    def forward(self, x: Array) -> Array:
        self.out: Array = np.tanh(x)
        return self.out

    def backward(self, dout: Array) -> Array:
        return dout * (1 - self.out**2)


class ReLU(Activation):
    """y = max(x, 0), so dy/dx is 1 where x > 0 and 0 elsewhere."""

    def forward(self, x: Array) -> Array:
        self.out: Array = np.maximum(x, 0)
        return self.out

    def backward(self, dout: Array) -> Array:
        return dout * (self.out > 0)


class LeakyReLU(Activation):
    """y = x where x > 0 and 0.01·x elsewhere, so dy/dx is 1 or 0.01."""

    def forward(self, x: Array) -> Array:
        self.slope = np.where(x > 0, 1.0, 0.01)
        return x * self.slope

    def backward(self, dout: Array) -> Array:
        return dout * self.slope


class ELU(Activation):
    """y = x where x > 0 and eˣ − 1 elsewhere, so dy/dx is 1 or eˣ."""

    def forward(self, x: Array) -> Array:
        self.below: Array = np.minimum(x, 0)
        return np.maximum(x, 0) + np.expm1(self.below)

    def backward(self, dout: Array) -> Array:
        return dout * np.exp(self.below)


class GELU(Activation):
    """y = x·(1 + tanh u)/2, with u = √(2/π)·(x + 0.044715·x³)."""

    SCALE = math.sqrt(2 / math.pi)
    CUBIC = 0.044715

    def forward(self, x: Array) -> Array:
        self.x: Array = np.clip(x, -20, 20)  # tanh u is ±1 well before, and x³ could overflow.
        self.tanh_u: Array = np.tanh(self.SCALE * (self.x + self.CUBIC * self.x * self.x * self.x))
        return 0.5 * x * (1 + self.tanh_u)

    def backward(self, dout: Array) -> Array:
        x, tanh_u = self.x, self.tanh_u
        du = self.SCALE * (1 + 3 * self.CUBIC * x * x)
        return dout * 0.5 * (1 + tanh_u + x * (1 - tanh_u**2) * du)


class SiLU(Activation):
    """y = x·σ(x), so dy/dx = σ + y·(1 − σ)."""

    def forward(self, x: Array) -> Array:
        self.gate = sigmoid(x)
        self.out = x * self.gate
        return self.out

    def backward(self, dout: Array) -> Array:
        return dout * (self.gate + self.out * (1 - self.gate))


class Softplus(Activation):
    """y = log(1 + eˣ), so dy/dx = σ(x)."""

    def forward(self, x: Array) -> Array:
        self.x = x
        return softplus(x)

    def backward(self, dout: Array) -> Array:
        return dout * sigmoid(self.x)


class Sin(Activation):
    """y = sin(x), so dy/dx = cos(x)."""

    def forward(self, x: Array) -> Array:
        self.x = x
        return np.sin(x)

    def backward(self, dout: Array) -> Array:
        return dout * np.cos(self.x)


class Linear(Activation):
    """y = x, so dy/dx = 1."""

    def forward(self, x: Array) -> Array:
        return x

    def backward(self, dout: Array) -> Array:
        return dout


ACTIVATIONS: dict[str, type[Layer]] = {
    "sigmoid": Sigmoid,
    "tanh": Tanh,
    "relu": ReLU,
    "leaky_relu": LeakyReLU,
    "elu": ELU,
    "gelu": GELU,
    "silu": SiLU,
    "softplus": Softplus,
    "sin": Sin,
    "linear": Linear,
}
