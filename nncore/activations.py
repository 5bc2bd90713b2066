"""The activations. A new one is a class here and a line in `ACTIVATIONS`."""

import math

import numpy as np

from .arrays import HALF, ONE, ZERO, Array
from .functions import sigmoid, softplus
from .layers import Layer


class Sigmoid(Layer):
    """y = 1 / (1 + e⁻ˣ), so dy/dx = (1 − y)·y."""

    def forward(self, x: Array) -> Array:
        self.out = sigmoid(x)
        return self.out

    def backward(self, dout: Array) -> Array:
        return dout * (ONE - self.out) * self.out


class Tanh(Layer):
    """y = tanh(x), so dy/dx = 1 − y²."""

    def forward(self, x: Array) -> Array:
        self.out: Array = np.tanh(x)
        return self.out

    def backward(self, dout: Array) -> Array:
        return dout * (ONE - self.out * self.out)


class ReLU(Layer):
    """y = max(x, 0), so dy/dx is 1 where x > 0 and 0 elsewhere."""

    def forward(self, x: Array) -> Array:
        self.out: Array = np.maximum(x, ZERO)
        return self.out

    def backward(self, dout: Array) -> Array:
        return dout * (self.out > ZERO)


class LeakyReLU(Layer):
    """y = x where x > 0 and 0.01·x elsewhere, so dy/dx is 1 or 0.01."""

    def forward(self, x: Array) -> Array:
        self.slope = np.where(x > ZERO, 1.0, 0.01)
        return x * self.slope

    def backward(self, dout: Array) -> Array:
        return dout * self.slope


class ELU(Layer):
    """y = x where x > 0 and eˣ − 1 elsewhere, so dy/dx is 1 or eˣ."""

    def forward(self, x: Array) -> Array:
        self.below: Array = np.minimum(x, ZERO)
        return np.maximum(x, ZERO) + np.expm1(self.below)

    def backward(self, dout: Array) -> Array:
        return dout * np.exp(self.below)


class GELU(Layer):
    """y = x·(1 + tanh u)/2, with u = √(2/π)·(x + 0.044715·x³)."""

    SCALE = math.sqrt(2 / math.pi)
    CUBIC = 0.044715

    def forward(self, x: Array) -> Array:
        self.x: Array = np.clip(x, -20, 20)  # tanh u is ±1 well before, and x³ could overflow.
        self.tanh_u: Array = np.tanh(self.SCALE * (self.x + self.CUBIC * self.x * self.x * self.x))
        return HALF * x * (ONE + self.tanh_u)

    def backward(self, dout: Array) -> Array:
        x, tanh_u = self.x, self.tanh_u
        du = self.SCALE * (ONE + 3 * self.CUBIC * x * x)
        return dout * HALF * (ONE + tanh_u + x * (ONE - tanh_u * tanh_u) * du)


class SiLU(Layer):
    """y = x·σ(x), so dy/dx = σ + y·(1 − σ)."""

    def forward(self, x: Array) -> Array:
        self.gate = sigmoid(x)
        self.out = x * self.gate
        return self.out

    def backward(self, dout: Array) -> Array:
        return dout * (self.gate + self.out * (ONE - self.gate))


class Softplus(Layer):
    """y = log(1 + eˣ), so dy/dx = σ(x)."""

    def forward(self, x: Array) -> Array:
        self.x = x
        return softplus(x)

    def backward(self, dout: Array) -> Array:
        return dout * sigmoid(self.x)


class Sin(Layer):
    """y = sin(x), so dy/dx = cos(x)."""

    def forward(self, x: Array) -> Array:
        self.x = x
        return np.sin(x)

    def backward(self, dout: Array) -> Array:
        return dout * np.cos(self.x)


class Linear(Layer):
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
