"""Three clouds of points, told apart by a softmax. One line is wrong."""

import numpy as np

rng = np.random.default_rng(0)
labels = np.arange(12) % 3
centres = np.array([[0, 2], [-2, -1], [2, -1]])
X = centres[labels] + rng.normal(size=(12, 2))
T = np.eye(3)[labels]
W1, b1 = rng.normal(size=(2, 5)), np.zeros(5)
W2, b2 = rng.normal(size=(5, 3)), np.zeros(3)


def forward(X):
    h = np.maximum(0, X @ W1 + b1)
    e = np.exp(h @ W2 + b2)
    return h, e / e.sum(axis=1, keepdims=True)


def backward(X, h, p):
    ds = (p - T) / len(X)
    dW2 = h.T @ ds
    db2 = ds.mean(axis=0)
    dh = ds @ W2.T * (h > 0)
    return X.T @ dh, dh.sum(axis=0), dW2, db2


for epoch in range(201):
    h, p = forward(X)
    loss = -(T * np.log(p)).sum() / len(X)
    dW1, db1, dW2, db2 = backward(X, h, p)
    W1 -= 0.1 * dW1
    b1 -= 0.1 * db1
    W2 -= 0.1 * dW2
    b2 -= 0.1 * db2
    if epoch % 50 == 0:
        print(f"epoch {epoch}: loss {loss:.4f}")
