"""A small network of every layer that works on maps, and the same again for complex steps."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tests.reference import gradient, loss, through

LAYERS = [
    {"kind": "conv", "filters": 3, "size": 3, "pad": 1},
    {"kind": "batch_norm"},
    {"kind": "relu"},
    {"kind": "pool", "size": 3, "stride": 2, "pad": 1},
    {"kind": "conv", "filters": 4, "size": 2, "stride": 2, "pad": 1},
    {"kind": "tanh"},
]
SPEC = {
    "data": {"name": "digits"},
    "net": {"layers": LAYERS},
    "train": {"lr": 0.5, "batch_size": 6},
}
CONVOLUTION, BATCH_NORM, POOLING, STRIDED, FLATTEN = 0, 1, 3, 4, 6


class Truth(NamedTuple):
    value: np.ndarray
    grad: np.ndarray


def windows(x, size, stride, border):
    padded = np.full((*x.shape[:2], x.shape[2] + 2, x.shape[3] + 2), border, x.dtype)
    padded[..., 1:-1, 1:-1] = x
    return sliding_window_view(padded, (size, size), (2, 3))[:, :, ::stride, ::stride]


def convolve(x, W, b, stride):
    return np.einsum("ncrsij,fcij->nfrs", windows(x, W.shape[-1], stride, 0), W) + b[:, None, None]


def normalise(x, gamma, beta):
    centred = x - x.mean((0, 2, 3), keepdims=True)
    variance = (centred**2).mean((0, 2, 3), keepdims=True)
    return centred / np.sqrt(variance + 1e-5) * gamma[:, None, None] + beta[:, None, None]


def pool(x):
    cells = windows(x, 3, 2, -np.inf)
    cells = cells.reshape(*cells.shape[:4], -1)
    return np.take_along_axis(cells, cells.real.argmax(-1)[..., None], -1)[..., 0]


def layers(p):
    return [
        lambda x: convolve(x, p["W1"], p["b1"], stride=1),
        lambda x: normalise(x, p["gamma1"], p["beta1"]),
        lambda x: x * (x.real > 0),
        pool,
        lambda x: convolve(x, p["W2"], p["b2"], stride=2),
        np.tanh,
        lambda x: x.reshape(len(x), -1),
        lambda x: x @ p["W3"] + p["b3"],
    ]


def reference(params, x, targets):
    """By place, with the input at −1, and by name: each array and its gradient."""
    p, x, t = (
        {name: np.array(each) for name, each in params.items()},
        np.array(x),
        np.array(targets),
    )
    chain, truth = layers(p), {}

    def loss_of(functions, x):
        return loss("softmax_cross_entropy", through(functions, x), t)

    for k in range(len(chain) + 1):
        value = through(chain[:k], x)
        truth[k - 1] = Truth(value, gradient(lambda v, k=k: loss_of(chain[k:], v), value))
    for name, value in p.items():
        slope = gradient(lambda v, name=name: loss_of(layers(p | {name: v}), x), value)
        truth[name] = Truth(value, slope)
    return truth
