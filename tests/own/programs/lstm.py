"""A loop over time, a state that is carried from batch to batch, clipping and AdaGrad."""

import numpy as np

H, T = 3, 3
W, b, V = np.random.randn(2 + H, 4 * H) * 0.1, np.zeros(4 * H), np.random.randn(H, 2) * 0.1
memory = [np.zeros_like(each) for each in (W, b, V)]


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def backward(steps):
    dW, db, dV = np.zeros_like(W), np.zeros_like(b), np.zeros_like(V)
    dh_next, dc_next = 0, 0
    for xh, f, g, i, o, c_before, c, h, error in reversed(steps):
        dV += h.T @ error
        dh = error @ V.T + dh_next
        dc = dh * o * (1 - np.tanh(c) ** 2) + dc_next
        df = dc * c_before * f * (1 - f)
        dg = dc * i * (1 - g**2)
        di = dc * g * i * (1 - i)
        do = dh * np.tanh(c) * o * (1 - o)
        da = np.hstack([df, dg, di, do])
        dW += xh.T @ da
        db += da.sum(axis=0)
        dh_next = (da @ W.T)[:, 2:]
        dc_next = dc * f
    return dW, db, dV


h, c = np.zeros((4, H)), np.zeros((4, H))
while True:
    xs, steps, loss = np.random.randn(T + 1, 4, 2), [], 0
    for t in range(T):
        xh, c_before = np.hstack([xs[t], h]), c
        f, g, i, o = np.split(xh @ W + b, 4, axis=1)
        f, g, i, o = sigmoid(f), np.tanh(g), sigmoid(i), sigmoid(o)
        c = f * c + g * i
        h = o * np.tanh(c)
        error = h @ V - xs[t + 1]
        loss += np.sum(error**2) / 2
        steps.append((xh, f, g, i, o, c_before, c, h, error))
    for param, gradient, squares in zip((W, b, V), backward(steps), memory, strict=True):
        np.clip(gradient, -1, 1, out=gradient)
        squares += gradient * gradient
        param += -0.1 * gradient / np.sqrt(squares + 1e-8)
