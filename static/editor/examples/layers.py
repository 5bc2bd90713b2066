"""Layers with no training, and a model made of them. One layer is wrong."""

import numpy as np


class Affine:
    def __init__(self, n_in, n_out):
        W = np.random.randn(n_in, n_out) / np.sqrt(n_in)
        self.params = [W, np.zeros(n_out)]
        self.grads = [np.zeros_like(p) for p in self.params]

    def forward(self, x):
        W, b = self.params
        self.x = x
        return x @ W + b

    def backward(self, dout):
        W, _ = self.params
        self.grads[0][...] = self.x.T @ dout
        self.grads[1][...] = dout.sum(axis=0)
        return dout @ W.T


class Tanh:
    def forward(self, x):
        self.y = np.tanh(x)
        return self.y

    def backward(self, dout):
        return dout * (1 + self.y**2)


class Net:
    def __init__(self):
        self.layers = [Affine(2, 8), Tanh(), Affine(8, 3)]


model = Net()
