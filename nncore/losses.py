"""The losses. Each is summed over the outputs and averaged over the samples."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Indices, as_array, rows
from .functions import log_softmax, sigmoid, softmax, softplus
from .targets import UNSCORED, as_class_rows, as_probability_rows, as_rows, as_token_targets, marked


class Loss:
    """A last layer: it turns scores s into predictions y, and compares them with targets t."""

    target_rows = staticmethod(as_rows)

    def __init__(self) -> None:
        self.params: list[Array] = []
        self.grads: list[Array] = []

    def forward(self, s: ArrayLike, t: ArrayLike) -> float:
        s = as_array(s)
        self.y = self.predict(s)
        self.t = self.target_rows(t, s.shape)  # Class numbers become one-hot rows.
        return self.sample_losses(s, self.t).mean()

    def backward(self, dout: float = 1.0) -> Array:
        raise NotImplementedError

    def predict(self, s: Array) -> Array:
        raise NotImplementedError

    def sample_losses(self, s: Array, t: Array) -> Array:
        raise NotImplementedError

    def classes(self, t: Array) -> Indices:
        """The right answer for each row of scores."""
        found: Indices = t.argmax(axis=-1)
        return found

    def count(self, t: Array) -> int:
        """How many losses the mean is taken over."""
        return len(rows(t))


class SoftmaxWithLoss(Loss):
    """y = softmax(s) and ℓ = −Σ t·log y, so dℓ/ds = y − t."""

    target_rows = staticmethod(as_class_rows)

    def predict(self, s: Array) -> Array:
        return softmax(s)

    def sample_losses(self, s: Array, t: Array) -> Array:
        log_y = log_softmax(s)  # np.log(y), but exact even where y rounds to 0.
        return -np.sum(t * log_y, axis=-1)

    def backward(self, dout: float = 1.0) -> Array:
        N = len(rows(self.y))
        return (self.y - self.t) * dout / N


class TimeSoftmaxWithLoss(Loss):
    """y = softmax(s) and ℓ = −log y[token] at each step, so dℓ/ds = y − one-hot(token).

    A step whose target is −1 is skipped, and L is the mean over the N steps that are scored.
    """

    target_rows = staticmethod(as_token_targets)  # type: ignore[assignment]

    def forward(self, s: ArrayLike, t: ArrayLike) -> float:
        s = as_array(s)
        self.y = self.predict(s)
        self.t = self.target_rows(t, s.shape)  # type: ignore[assignment]
        self.N = self.count(self.t)
        return self.sample_losses(s, self.t).sum() / self.N

    def predict(self, s: Array) -> Array:
        return softmax(s)

    def sample_losses(self, s: Array, t: Array) -> Array:
        log_y = log_softmax(s)
        return np.sum(np.where(marked(t, s.shape[-1]), -log_y, 0), axis=-1)

    def backward(self, dout: float = 1.0) -> Array:
        share = (self.t != UNSCORED) * dout / self.N
        return (self.y - marked(self.t, self.y.shape[-1])) * share[..., np.newaxis]

    def classes(self, t: Array) -> Indices:
        return t.astype(int)

    def count(self, t: Array) -> int:
        scored: int = np.maximum(np.sum((t != UNSCORED) * 1.0), 1)
        return scored


class SigmoidWithLoss(Loss):
    """y = σ(s) and ℓ = −Σ [t·log y + (1 − t)·log(1 − y)], so dℓ/ds = y − t."""

    target_rows = staticmethod(as_probability_rows)

    def predict(self, s: Array) -> Array:
        return sigmoid(s)

    def sample_losses(self, s: Array, t: Array) -> Array:
        # −log y = softplus(−s) and −log(1 − y) = softplus(s), even where y rounds to 0 or 1.
        return np.sum(t * softplus(-s) + (1 - t) * softplus(s), axis=-1)

    def backward(self, dout: float = 1.0) -> Array:
        N = len(rows(self.y))
        return (self.y - self.t) * dout / N


class SquaredError(Loss):
    """y = s and ℓ = ½ Σ (y − t)², so dℓ/ds = y − t."""

    def predict(self, s: Array) -> Array:
        return s

    def sample_losses(self, s: Array, t: Array) -> Array:
        return 0.5 * np.sum((self.predict(s) - t) ** 2, axis=-1)

    def backward(self, dout: float = 1.0) -> Array:
        N = len(rows(self.y))
        return (self.y - self.t) * dout / N


class SigmoidSquaredError(SquaredError):
    """y = σ(s) and ℓ = ½ Σ (y − t)², so dℓ/ds = (y − t)·(1 − y)·y."""

    def predict(self, s: Array) -> Array:
        return sigmoid(s)

    def backward(self, dout: float = 1.0) -> Array:
        N = len(rows(self.y))
        return (self.y - self.t) * (1 - self.y) * self.y * dout / N


LOSSES: dict[str, type[Loss]] = {
    "softmax_cross_entropy": SoftmaxWithLoss,
    "sigmoid_cross_entropy": SigmoidWithLoss,
    "squared_error": SquaredError,
    "sigmoid_squared_error": SigmoidSquaredError,
}
