"""A network in plain NumPy, with no import from Backprop Lab.

backprop-lab check examples/two_layer_net.py
backprop-lab show examples/two_layer_net.py:model
"""

import numpy as np


class Affine:
    def __init__(self, W, b):
        self.params = [W, b]
        self.grads = [np.zeros_like(W), np.zeros_like(b)]

    def forward(self, x):
        W, b = self.params
        self.x = x
        return x @ W + b

    def backward(self, dout):
        W, _ = self.params
        self.grads[0][...] = self.x.T @ dout
        self.grads[1][...] = dout.sum(axis=0)
        return dout @ W.T


class Softsign:
    def __init__(self):
        self.params, self.grads = [], []

    def forward(self, x):
        self.scale = 1 + np.abs(x)
        return x / self.scale

    def backward(self, dout):
        return dout / self.scale**2


class SoftmaxWithLoss:
    def __init__(self):
        self.params, self.grads = [], []

    def forward(self, s, t):
        shifted = s - s.max(axis=1, keepdims=True)
        log_y = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
        self.y, self.t = np.exp(log_y), t
        return -log_y[np.arange(len(t)), t].mean()

    def backward(self, dout=1):
        ds = self.y.copy()
        ds[np.arange(len(ds)), self.t] -= 1
        return dout * ds / len(ds)


class TwoLayerNet:
    def __init__(self, inputs, hidden, outputs):
        self.layers = [
            Affine(np.random.randn(inputs, hidden), np.zeros(hidden)),
            Softsign(),
            Affine(np.random.randn(hidden, outputs), np.zeros(outputs)),
        ]
        self.loss_layer = SoftmaxWithLoss()
        self.params = [param for layer in self.layers for param in layer.params]
        self.grads = [grad for layer in self.layers for grad in layer.grads]

    def forward(self, x, t):
        for layer in self.layers:
            x = layer.forward(x)
        return self.loss_layer.forward(x, t)

    def backward(self, dout=1):
        for layer in reversed([*self.layers, self.loss_layer]):
            dout = layer.backward(dout)
        return dout


# Is a point inside the circle?
x = np.random.uniform(-1, 1, (200, 2))
t = ((x**2).sum(axis=1) < 0.6).astype(int)
model = TwoLayerNet(2, 5, 2)

for update in range(1001):
    loss = model.forward(x, t)
    model.backward()
    for param, grad in zip(model.params, model.grads, strict=True):
        param -= grad
    if update % 200 == 0:
        print(f"update {update}: loss {loss:.3f}")
