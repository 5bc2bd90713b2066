"""One class, with an embedding that is tied to the output, a causal mask, dropout and Adam."""

import numpy as np

rng = np.random.default_rng()


def softmax(x):
    e = np.exp(x - x.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)


class Model:
    def __init__(self):
        self.params = [rng.normal(0, 0.02, shape) for shape in [(6, 4), (4, 4), (4, 4), (4, 4)]]

    def forward(self, tokens, targets):
        E, Wq, Wk, Wv = self.params
        x = E[tokens]
        q, k, v = x @ Wq, x @ Wk, x @ Wv
        a = softmax(np.where(np.tril(np.ones((5, 5))) > 0, q @ k.T / 2, -1e9))
        keep = (rng.random(x.shape) > 0.2) / 0.8
        h = x + (a @ v) * keep
        p = softmax(h @ E.T)
        self.cache = tokens, x, q, k, v, a, keep, h, p, np.eye(6)[targets]
        return -np.log(p[np.arange(5), targets] + 1e-9).mean()

    def backward(self):
        E, Wq, Wk, Wv = self.params
        tokens, x, q, k, v, a, keep, h, p, t = self.cache
        dz = (p - t) / len(t)
        dE, dh = dz.T @ h, dz @ E
        dmix = dh * keep
        da, dv = dmix @ v.T, a.T @ dmix
        ds = a * (da - (da * a).sum(axis=1, keepdims=True))
        dq = ds @ k / 2
        dk = ds.T @ q / 2
        dx = dh + dq @ Wq.T + dk @ Wk.T + dv @ Wv.T
        np.add.at(dE, tokens, dx)
        return dE, x.T @ dq, x.T @ dk, x.T @ dv


model = Model()
m, v = ([np.zeros_like(each) for each in model.params] for _ in range(2))
for step in range(1, 1000):
    text = rng.integers(6, size=6)
    print(f"loss {model.forward(text[:-1], text[1:]):.3f}")
    for n, g in enumerate(model.backward()):
        m[n] += (1 - 0.9) * (g - m[n])
        v[n] = 0.999 * v[n] + (1 - 0.999) * g**2
        direction = m[n] / (1 - 0.9**step) / (np.sqrt(v[n] / (1 - 0.999**step)) + 1e-8)
        model.params[n] -= 0.01 * (direction + 0.1 * model.params[n])
