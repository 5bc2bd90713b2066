"""Layers that each hold one mistake. Can you see them before the checker does?

backprop-lab check examples/slips.py
backprop-lab show examples/slips.py:model
"""

import numpy as np
from two_layer_net import Affine, SoftmaxWithLoss, TwoLayerNet


class Tanh:
    def __init__(self):
        self.params, self.grads = [], []

    def forward(self, x):
        self.y = np.tanh(x)
        return self.y

    def backward(self, dout):
        return dout * (1 + self.y**2)


class MatMul:
    def __init__(self, W):
        self.params, self.grads = [W], [np.zeros_like(W)]

    def forward(self, x):
        self.x = x
        return x @ self.params[0]

    def backward(self, dout):
        self.grads[0] = self.x.T @ dout
        return dout @ self.params[0].T


class Dense(Affine):
    def backward(self, dout):
        W, _ = self.params
        self.grads[0][...] = self.x.T @ dout
        self.grads[1][...] = dout.mean(axis=0)
        return dout @ W.T


class CrossEntropy(SoftmaxWithLoss):
    def backward(self, dout=1):
        ds = self.y.copy()
        ds[np.arange(len(ds)), self.t] -= 1
        return dout * ds


model = TwoLayerNet(2, 4, 3)
model.layers[1] = Tanh()
