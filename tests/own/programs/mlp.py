"""Functions with caches, samples in columns, a penalty and momentum."""

import numpy as np

X = np.random.randn(3, 7)
Y = (X[:1] * X[1:2] > 0) * 1.0
m, decay = 7, 0.1
P = {"W1": np.random.randn(5, 3) * 0.01, "W2": np.random.randn(1, 5) * 0.01}
P |= {"b1": np.zeros((5, 1)), "b2": np.zeros((1, 1))}
V = {name: np.zeros_like(value) for name, value in P.items()}


def forward(P):
    A1 = np.tanh(P["W1"] @ X + P["b1"])
    A2 = 1 / (1 + np.exp(-(P["W2"] @ A1 + P["b2"])))
    cost = -np.mean(Y * np.log(A2) + (1 - Y) * np.log(1 - A2))
    return float(cost + decay / 2 * (np.sum(P["W1"] ** 2) + np.sum(P["W2"] ** 2))), (A1, A2)


def backward(P, A1, A2):
    dZ2 = A2 - Y
    dW2 = dZ2 @ A1.T / m + decay * P["W2"]
    db2 = np.sum(dZ2, axis=1, keepdims=True) / m
    dA1 = P["W2"].T @ dZ2
    dZ1 = dA1 * (1 - A1**2)
    dW1 = dZ1 @ X.T / m + decay * P["W1"]
    db1 = np.sum(dZ1, axis=1, keepdims=True) / m
    return {"W1": dW1, "b1": db1, "W2": dW2, "b2": db2}


for _ in range(1000):
    cost, cache = forward(P)
    for name, gradient in backward(P, *cache).items():
        V[name] = 0.9 * V[name] + gradient
        P[name] = P[name] - 0.1 * V[name]
