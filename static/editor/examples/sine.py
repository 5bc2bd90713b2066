"""A small network learns a sine wave. Its loss falls, yet one line is wrong."""

import numpy as np

rng = np.random.default_rng(0)
x = np.linspace(-3, 3, 8).reshape(-1, 1)
y = np.sin(x)
W1, b1 = rng.normal(size=(1, 4)), np.zeros(4)
W2 = rng.normal(size=(4, 1))

for step in range(1001):
    z = x @ W1 + b1
    a = 1 / (1 + np.exp(-z))
    out = a @ W2
    loss = ((out - y) ** 2).sum() / 2

    dout = out - y
    dW2 = a.T @ dout
    da = dout @ W2.T
    dz = da * a * (1 + a)
    dW1 = x.T @ dz
    db1 = dz.sum(axis=0)

    W1 -= 0.02 * dW1
    b1 -= 0.02 * db1
    W2 -= 0.02 * dW2
    if step % 250 == 0:
        print(f"step {step}: loss {loss:.4f}")
