"""The baseline: a list of layer objects and an update of each parameter, as in a textbook."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from nncore.arrays import Array

from .plain_layers import ACTIVATIONS, LOSSES, Dense, Dropping


@dataclass(frozen=True)
class Method:
    """How a network is trained, in the names that a spec uses."""

    optimizer: str = "sgd"
    loss: str = "softmax_cross_entropy"
    dropout: float = 0.0
    l1: float = 0.0
    l2: float = 0.0


class PlainLoop:
    """Trains on `x` and one-hot rows `t`, shuffling once an epoch."""

    def __init__(
        self,
        sizes: list[int],
        activation: str,
        x: Array,
        t: Array,
        batch_size: int,
        lr: float,
        method: Method | None = None,
    ) -> None:
        self.rng, self.method = np.random.default_rng(0), method or Method()
        self.x, self.t, self.batch_size, self.lr = x, t, batch_size, lr
        dense = [Dense(inputs, outputs, self.rng) for inputs, outputs in pairwise(sizes)]
        self.layers: list[Any] = [dense[0]]
        for each in dense[1:]:
            self.layers.append(ACTIVATIONS[activation]())
            if self.method.dropout:
                self.layers.append(Dropping(self.method.dropout, self.rng))
            self.layers.append(each)
        self.loss_layer = LOSSES[self.method.loss]()
        self.params = [param for layer in dense for param in layer.params]
        self.grads = [grad for layer in dense for grad in layer.grads]
        self.m, self.v = ([np.zeros_like(param) for param in self.params] for _ in range(2))
        self.count = 0

    def train(self, steps: int) -> None:
        size, update = self.batch_size, getattr(self, self.method.optimizer)
        per_epoch, l1, l2 = len(self.x) // size, self.method.l1, self.method.l2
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
            if l1:
                for i in range(0, len(self.params), 2):
                    self.grads[i] += l1 * np.sign(self.params[i])
            if l2:
                for i in range(0, len(self.params), 2):
                    self.grads[i] += l2 * self.params[i]
            update()

    def sgd(self) -> None:
        for i in range(len(self.params)):
            self.params[i] -= self.lr * self.grads[i]

    def momentum(self) -> None:
        for i, g in enumerate(self.grads):
            self.v[i] = 0.9 * self.v[i] - self.lr * g
            self.params[i] += self.v[i]

    def nesterov(self) -> None:
        for i, g in enumerate(self.grads):
            self.v[i] = 0.9 * self.v[i] + g
            self.params[i] -= self.lr * (g + 0.9 * self.v[i])

    def adagrad(self) -> None:
        for i, g in enumerate(self.grads):
            self.v[i] += g * g
            self.params[i] -= self.lr * g / (np.sqrt(self.v[i]) + 1e-10)

    def rmsprop(self) -> None:
        for i, g in enumerate(self.grads):
            self.v[i] = 0.99 * self.v[i] + 0.01 * g * g
            self.params[i] -= self.lr * g / (np.sqrt(self.v[i]) + 1e-8)

    def adadelta(self) -> None:
        for i, g in enumerate(self.grads):
            self.v[i] = 0.9 * self.v[i] + 0.1 * g * g
            d = g * np.sqrt((self.m[i] + 1e-6) / (self.v[i] + 1e-6))
            self.m[i] = 0.9 * self.m[i] + 0.1 * d * d
            self.params[i] -= self.lr * d

    def adam(self) -> None:
        self.count += 1
        lr = self.lr * (1.0 - 0.999**self.count) ** 0.5 / (1.0 - 0.9**self.count)
        for i, g in enumerate(self.grads):
            self.m[i] += 0.1 * (g - self.m[i])
            self.v[i] += 0.001 * (g**2 - self.v[i])
            self.params[i] -= lr * self.m[i] / (np.sqrt(self.v[i]) + 1e-8)
