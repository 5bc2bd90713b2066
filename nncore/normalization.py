"""Layers that bring values to mean 0 and variance 1, and then learn a scale and a shift."""

import numpy as np

from .arrays import Array, as_array, rows
from .layers import Layer, check_width
from .messages import say


def is_maps(x: Array) -> bool:
    return x.ndim == 4


def batch_axes(x: Array) -> tuple[int, ...]:
    """All but that of the neurons, or of the channels."""
    return (0, 2, 3) if is_maps(x) else tuple(range(x.ndim - 1))


def along(x: Array, values: Array) -> Array:
    """One value for each neuron or channel, shaped to line up with those of x."""
    return values.reshape(-1, 1, 1) if is_maps(x) else values


class Normalization(Layer):
    param_names = ("gamma", "beta")
    epsilon = 1e-5

    def __init__(self, gamma: Array, beta: Array) -> None:
        super().__init__(gamma, beta)
        gamma, beta = self.params
        if gamma.ndim != 1 or beta.shape != gamma.shape:
            raise ValueError(say("core.wrong_scale_shape", gamma=gamma.shape, beta=beta.shape))


class BatchNormalization(Normalization):
    """x̂ = (x − μ) / σ and y = γ·x̂ + β, with each neuron's μ and σ taken over the batch.

    On maps, a channel counts as a neuron, and each of its cells as a sample.
    Prediction uses the running averages of μ and σ, so that no answer depends on other samples.
    """

    running_names = ("mean", "var")
    momentum = 0.9
    least_batch = 2

    def __init__(self, gamma: Array, beta: Array) -> None:
        super().__init__(gamma, beta)
        self.running = [np.zeros(len(gamma)), np.ones(len(gamma))]

    def forward(self, x: Array) -> Array:
        x = as_array(x)
        check_width(self, x, axis=1 if is_maps(x) else -1)
        gamma, beta = (along(x, each) for each in self.params)
        mean, var = running_mean, running_var = [along(x, each) for each in self.running]
        if self.training:
            mean = along(x, x.mean(axis=batch_axes(x)))
            var = along(x, ((x - mean) ** 2).mean(axis=batch_axes(x)))
        if self.training and x.size > gamma.size:  # A lone sample says nothing of the variance.
            running_mean[...] = self.momentum * running_mean + (1 - self.momentum) * mean
            running_var[...] = self.momentum * running_var + (1 - self.momentum) * var
        self.mean, self.std = mean, np.sqrt(var + self.epsilon)
        self.x_hat = (x - mean) / self.std
        return gamma * self.x_hat + beta

    def backward(self, dout: Array) -> Array:
        gamma, _ = self.params
        N = self.x_hat.size // len(gamma)
        self.grads[0][...] = dgamma = np.sum(dout * self.x_hat, axis=batch_axes(dout))
        self.grads[1][...] = dbeta = np.sum(dout, axis=batch_axes(dout))
        if self.training:  # Each x also moved the batch's mean and variance.
            dout = dout - (along(dout, dbeta) + self.x_hat * along(dout, dgamma)) / N
        return along(dout, gamma) / self.std * dout


class LayerNorm(Normalization):
    """x̂ = (x − μ) / σ and y = γ·x̂ + β, with each sample's μ and σ taken over its own values."""

    def forward(self, x: Array) -> Array:
        check_width(self, x)
        gamma, beta = self.params
        self.mean = np.mean(x, axis=-1, keepdims=True)
        centred = x - self.mean
        self.std = np.sqrt((centred**2).mean(axis=-1, keepdims=True) + self.epsilon)
        self.x_hat = centred / self.std
        return gamma * self.x_hat + beta

    def backward(self, dout: Array) -> Array:
        gamma, _ = self.params
        self.grads[0][...] = rows(dout * self.x_hat).sum(axis=0)
        self.grads[1][...] = rows(dout).sum(axis=0)
        dx_hat = dout * gamma
        # Each x also moved its sample's mean and variance.
        through_mean = dx_hat.mean(axis=-1, keepdims=True)
        through_var = self.x_hat * (dx_hat * self.x_hat).mean(axis=-1, keepdims=True)
        return (dx_hat - through_mean - through_var) / self.std
