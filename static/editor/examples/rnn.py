"""A recurrent network learns to add up five numbers. One line is wrong."""

import numpy as np

rng = np.random.default_rng(0)
Wx = rng.normal(size=(1, 3)) / 2
Wh = rng.normal(size=(3, 3)) / 2
Wy = rng.normal(size=(3, 1)) / 2

for step in range(601):
    xs = rng.uniform(-0.5, 0.5, size=(5, 4, 1))
    y = xs.sum(axis=0)
    hs = [np.zeros((4, 3))]
    for t in range(5):
        h = np.tanh(xs[t] @ Wx + hs[t] @ Wh)
        hs.append(h)
    out = h @ Wy
    loss = ((out - y) ** 2).sum() / 2

    dout = out - y
    dWy = h.T @ dout
    dh = dout @ Wy.T
    dWx, dWh = np.zeros_like(Wx), np.zeros_like(Wh)
    for t in reversed(range(5)):
        dz = dh * (1 - hs[t + 1] ** 2)
        dWx += xs[t].T @ dz
        dWh += hs[t].T @ dz
        dh = dz @ Wh

    Wx -= 0.02 * dWx
    Wh -= 0.02 * dWh
    Wy -= 0.02 * dWy
    if step % 150 == 0:
        print(f"step {step}: loss {loss:.4f}")
