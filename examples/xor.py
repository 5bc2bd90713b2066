"""XOR with one hidden layer, and one slip. `backprop-lab check examples/xor.py` finds it."""

import numpy as np

X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
y = np.array([[0], [1], [1], [0]])
W1, W2 = np.random.randn(2, 3), np.random.randn(3, 1)

for _ in range(5000):
    h = X @ W1
    a = np.tanh(h)
    out = a @ W2
    loss = ((out - y) ** 2).sum() / 2

    dout = out - y
    dW2 = a.T @ dout
    da = dout @ W2.T
    dh = da * (1 - h**2)
    dW1 = X.T @ dh

    W1 -= 0.1 * dW1
    W2 -= 0.1 * dW2
