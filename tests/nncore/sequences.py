"""Small networks on tokens, and their formulas written out for one token at a time.

The formulas take complex numbers, so that `reference.gradient` gives their exact gradients.
"""

import numpy as np

from nncore import Network, TimeSoftmaxWithLoss
from nncore.builder import Builder

TOKENS, LENGTH, WIDTH, HEADS = 5, 4, 4, 2
EMBEDDING = {"kind": "embedding", "size": WIDTH}
BLOCK = {"kind": "transformer", "heads": HEADS, "size": 3}
LAYERS = {
    "cbow": [{"kind": "average"}],
    "rnn": [{"kind": "rnn", "size": 3}],
    "lstm": [{"kind": "lstm", "size": 3}],
    "gpt": [{"kind": "positions"}, BLOCK],
}


def network_of(name, seed=0):
    listed = [EMBEDDING, *LAYERS[name], {"kind": "affine", "size": TOKENS}]
    layers = Builder((LENGTH,), "zeros", vocabulary=TOKENS).build(listed)
    network = Network(layers, TimeSoftmaxWithLoss())
    network.flat[...] = 0.7 * np.random.default_rng(seed).standard_normal(network.flat.size)
    return network


def batch_for(name, rows=3, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.integers(TOKENS, size=(rows, LENGTH))
    return x, rng.integers(-1, TOKENS, size=rows if name == "cbow" else x.shape)


def softmax(s):
    return np.exp(s) / np.exp(s).sum()


def normalised(x, gamma, beta):
    centred = x - x.mean()
    return gamma * centred / np.sqrt((centred * centred).mean() + 1e-5) + beta


def cbow(xs):
    yield sum(xs) / len(xs)


def rnn(xs, Wx, Wh, b):
    h = np.zeros(len(Wh))
    for x in xs:
        yield (h := np.tanh(x @ Wx + h @ Wh + b))


def lstm(xs, Wx, Wh, b):
    h = c = np.zeros(len(Wh))
    for x in xs:
        f, g, i, o = (x @ Wx + h @ Wh + b).reshape(4, -1)
        c = c / (1 + np.exp(-f)) + np.tanh(g) / (1 + np.exp(-i))
        yield (h := np.tanh(c) / (1 + np.exp(-o)))


def gpt(xs, P, gamma1, beta1, W1, b1, W2, b2, gamma2, beta2, W3, b3, W4, b4):
    seen = []
    for x in xs + P:
        seen.append((normalised(x, gamma1, beta1) @ W1 + b1).reshape(3, HEADS, -1))
        heads = []
        for head, query in enumerate(seen[-1][0]):
            keys, values = (np.array([each[role, head] for each in seen]) for role in (1, 2))
            heads.extend(softmax(keys @ query / np.sqrt(len(query))) @ values)
        h = x + np.array(heads) @ W2 + b2
        a = normalised(h, gamma2, beta2) @ W3 + b3
        yield h + (a * (a.real > 0)) @ W4 + b4


def loss_of(name, params, x, t):
    E, *inner, W, b = params
    formula = {"cbow": cbow, "rnn": rnn, "lstm": lstm, "gpt": gpt}[name]
    losses = [
        -np.log(softmax(h @ W + b)[target])
        for tokens, targets in zip(x, t, strict=True)
        for h, target in zip(formula(E[tokens], *inner), np.atleast_1d(targets), strict=True)
        if target != -1
    ]
    return sum(losses) / len(losses)
