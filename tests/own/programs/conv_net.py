"""Layer classes that update inside backward, with a loop over the places of the filter."""

import numpy as np


class Convolution:
    def __init__(self):
        self.W, self.b = np.random.randn(2, 3, 3) / 3, np.zeros(2)

    def forward(self, x):
        self.x = x
        out = np.zeros((len(x), 2, 2, 2))
        for i, j in np.ndindex(2, 2):
            out[:, i, j] = np.einsum("nhw,fhw->nf", x[:, i : i + 3, j : j + 3], self.W) + self.b
        return out

    def backward(self, dout, rate):
        dW = np.zeros_like(self.W)
        for i, j in np.ndindex(2, 2):
            patch = self.x[:, None, i : i + 3, j : j + 3]
            dW += np.sum(dout[:, i, j, :, None, None] * patch, axis=0)
        self.W -= rate * dW
        self.b -= rate * dout.sum(axis=(0, 1, 2))


class ReluAndPool:
    def forward(self, x):
        self.x, self.out = x, np.maximum(x, 0).max(axis=(1, 2))
        return self.out

    def backward(self, dout, rate):
        winners = self.x == self.out[:, None, None]
        return dout[:, None, None] * winners


class Dense:
    def __init__(self):
        self.W = np.random.randn(2, 3)

    def forward(self, x):
        self.x = x
        return x.dot(self.W)

    def backward(self, dout, rate):
        dx = dout.dot(self.W.T)
        self.W -= rate * self.x.T.dot(dout)
        return dx


def backward(layers, p, labels):
    d = p.copy()
    d[np.arange(5), labels] -= 1
    for layer in reversed(layers):
        d = layer.backward(d, 0.05)


images, labels = np.random.randn(5, 4, 4), np.array([0, 1, 2, 1, 0])
layers = [Convolution(), ReluAndPool(), Dense()]
for _ in range(1000):
    z = images
    for layer in layers:
        z = layer.forward(z)
    p = np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)
    loss = -np.log(p[np.arange(5), labels]).sum()
    backward(layers, p, labels)
