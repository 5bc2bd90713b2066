"""The baseline: a list of layer objects, one NumPy expression for each formula, as in the book."""

from itertools import pairwise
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


class Logistic:
    def forward(self, x: Array) -> Any:
        self.out = 1 / (1 + np.exp(-x))
        return self.out

    def backward(self, dout: Array) -> Any:
        return dout * (1.0 - self.out) * self.out


class Hyperbolic:
    def forward(self, x: Array) -> Any:
        self.out = np.tanh(x)
        return self.out

    def backward(self, dout: Array) -> Any:
        return dout * (1.0 - self.out**2)


class SoftmaxLoss:
    def forward(self, s: Array, t: Array) -> Any:
        e = np.exp(s - s.max(axis=1, keepdims=True))
        self.y, self.t = e / e.sum(axis=1, keepdims=True), t
        return -np.sum(t * np.log(self.y + 1e-7)) / len(s)

    def backward(self) -> Any:
        return (self.y - self.t) / len(self.y)


class PlainLoop:
    """Trains on `x` and one-hot rows `t` by SGD, shuffling once an epoch."""

    def __init__(
        self, sizes: list[int], activation: str, x: Array, t: Array, batch_size: int, lr: float
    ) -> None:
        self.rng = np.random.default_rng(0)
        self.x, self.t, self.batch_size, self.lr = x, t, batch_size, lr
        dense = [Dense(inputs, outputs, self.rng) for inputs, outputs in pairwise(sizes)]
        squash = {"sigmoid": Logistic, "tanh": Hyperbolic}[activation]
        self.layers: list[Any] = [layer for each in dense for layer in (each, squash())][:-1]
        self.loss_layer = SoftmaxLoss()
        self.params = [param for layer in dense for param in layer.params]
        self.grads = [grad for layer in dense for grad in layer.grads]

    def train(self, steps: int) -> None:
        size = self.batch_size
        per_epoch = len(self.x) // size
        for step in range(steps):
            start = step % per_epoch * size
            if start == 0:
                order = self.rng.permutation(len(self.x))
                x, t = self.x[order], self.t[order]
            out = x[start : start + size]
            for layer in self.layers:
                out = layer.forward(out)
            self.loss_layer.forward(out, t[start : start + size])
            dout = self.loss_layer.backward()
            for layer in reversed(self.layers):
                dout = layer.backward(dout)
            for i in range(len(self.params)):
                self.params[i] -= self.lr * self.grads[i]
