"""Layers that bring values to mean 0 and variance 1, and then learn a scale and a shift."""

import numpy as np

from .arrays import Array, rows
from .layers import Layer, check_width
from .messages import say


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

    Prediction uses their running averages, so that no sample's answer depends on the others.
    """

    running_names = ("mean", "var")
    momentum = 0.9
    least_batch = 2

    def __init__(self, gamma: Array, beta: Array) -> None:
        super().__init__(gamma, beta)
        self.running = [np.zeros(len(gamma)), np.ones(len(gamma))]

    def forward(self, x: Array) -> Array:
        check_width(self, x)
        if np.ndim(x) > 3:
            raise ValueError(say("core.too_many_axes_to_normalise", shape=np.shape(x)))
        gamma, beta = self.params
        mean, var = running_mean, running_var = self.running
        if self.training:
            mean = rows(x).mean(axis=0)
            var = ((rows(x) - mean) ** 2).mean(axis=0)
            running_mean[...] = self.momentum * running_mean + (1 - self.momentum) * mean
            running_var[...] = self.momentum * running_var + (1 - self.momentum) * var
        self.mean, self.std = mean, np.sqrt(var + self.epsilon)
        self.x_hat = (x - mean) / self.std
        return gamma * self.x_hat + beta

    def backward(self, dout: Array) -> Array:
        gamma, _ = self.params
        x_hat, dy = rows(self.x_hat), rows(dout)
        self.grads[0][...] = dgamma = (dy * x_hat).sum(axis=0)
        self.grads[1][...] = dbeta = dy.sum(axis=0)
        if self.training:  # Each x also moved the batch's mean and variance.
            dout = dout - (dbeta + self.x_hat * dgamma) / len(dy)
        return gamma / self.std * dout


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
