"""The losses. Each is summed over the outputs and averaged over the batch."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from .arrays import HALF, ONE, Array, batch_size, constant, row_sum
from .functions import log_softmax, sigmoid, softmax, softplus
from .messages import say
from .targets import as_class_rows, as_rows


@lru_cache(maxsize=64)
def over_batch(dout: float, N: int) -> Array:
    """dout / N: each sample's share of the gradient of a mean."""
    return constant(dout / N)


def over_outputs(terms: Array) -> Array:
    """Each sample's terms, added up."""
    return row_sum(terms)[..., 0]


class Loss:
    """A last layer: it turns scores s into predictions y, and compares them with targets t."""

    def __init__(self) -> None:
        self.params: list[Array] = []
        self.grads: list[Array] = []

    def forward(self, s: ArrayLike, t: ArrayLike) -> float:
        s = np.asarray(s, dtype=float)
        self.observe(s, self.target_rows(t, s.shape))
        return float(self.sample_losses(s, self.t).mean())

    def observe(self, s: Array, t: Array) -> None:
        """The half of `forward` that `backward` needs. Training never looks at the loss itself."""
        self.y = self.predict(s)
        self.t = t

    def backward(self, dout: float = 1.0) -> Array:
        N = batch_size(self.y)
        return (self.y - self.t) * over_batch(float(dout), N)

    def target_rows(self, t: ArrayLike, shape: tuple[int, ...]) -> Array:
        return as_rows(t, shape)

    def predict(self, s: Array) -> Array:
        raise NotImplementedError

    def sample_losses(self, s: Array, t: Array) -> Array:
        """Each sample's loss: (N,), or (K, N) for a stack."""
        raise NotImplementedError


class SoftmaxWithLoss(Loss):
    """y = softmax(s) and ℓ = −Σ t·log y, so dℓ/ds = y − t."""

    def target_rows(self, t: ArrayLike, shape: tuple[int, ...]) -> Array:
        return as_class_rows(t, shape)

    def predict(self, s: Array) -> Array:
        return softmax(s)

    def sample_losses(self, s: Array, t: Array) -> Array:
        return over_outputs(-t * log_softmax(s))


class SigmoidWithLoss(Loss):
    """y = σ(s) and ℓ = −Σ [t·log y + (1 − t)·log(1 − y)], so dℓ/ds = y − t."""

    def target_rows(self, t: ArrayLike, shape: tuple[int, ...]) -> Array:
        rows = as_rows(t, shape)
        outside = rows[(rows < 0) | (rows > 1)]
        if outside.size:
            raise ValueError(say("core.target_not_a_probability", value=f"{outside[0]:g}"))
        return rows

    def predict(self, s: Array) -> Array:
        return sigmoid(s)

    def sample_losses(self, s: Array, t: Array) -> Array:
        # −log y = softplus(−s) and −log(1 − y) = softplus(s), even where y rounds to 0 or 1.
        return over_outputs(t * softplus(-s) + (ONE - t) * softplus(s))


class SquaredError(Loss):
    """y = s and ℓ = ½ Σ (y − t)², so dℓ/ds = y − t."""

    def predict(self, s: Array) -> Array:
        return s

    def sample_losses(self, s: Array, t: Array) -> Array:
        return over_outputs(HALF * (self.predict(s) - t) ** 2)


class SigmoidSquaredError(SquaredError):
    """y = σ(s) and ℓ = ½ Σ (y − t)², so dℓ/ds = (y − t)·(1 − y)·y."""

    def predict(self, s: Array) -> Array:
        return sigmoid(s)

    def backward(self, dout: float = 1.0) -> Array:
        dy = super().backward(dout)
        return dy * (ONE - self.y) * self.y


LOSSES: dict[str, type[Loss]] = {
    "softmax_cross_entropy": SoftmaxWithLoss,
    "sigmoid_cross_entropy": SigmoidWithLoss,
    "squared_error": SquaredError,
    "sigmoid_squared_error": SigmoidSquaredError,
}
