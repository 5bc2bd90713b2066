"""The layers that move along a sequence or over a map, which is no formula of whole arrays.

An export prints these functions' bodies. Those on tokens use only words that NumPy and PyTorch
share, so PyTorch's export has `torch` for `np`. It has its own modules for those on maps.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

import nncore
from nncore.arrays import Array, Indices
from nncore.attention import SplitHeads


def embedding(x: Indices, W: Array) -> Array:
    return W[x]


def positions(x: Array, P: Array) -> Array:
    return x + P[: x.shape[1]]


def average(x: Array) -> Any:
    return x.mean(1)


def time_rnn(x: Array, Wx: Array, Wh: Array, b: Array) -> Array:
    h, states = np.zeros_like(x[:, 0] @ Wx), []
    for t in range(x.shape[1]):
        h = np.tanh(x[:, t] @ Wx + h @ Wh + b)
        states.append(h)
    return np.stack(states, 1)


def time_lstm(x: Array, Wx: Array, Wh: Array, b: Array) -> Array:
    H, states = len(Wh), []
    h = c = np.zeros_like(x[:, 0] @ Wx[:, :H])
    for t in range(x.shape[1]):
        a = (x[:, t] @ Wx + h @ Wh + b).reshape(-1, 4, H)
        f, i, o = ((1 + np.tanh(a[:, gate] / 2)) / 2 for gate in (0, 2, 3))  # sigmoids
        c = f * c + np.tanh(a[:, 1]) * i
        h = o * np.tanh(c)
        states.append(h)
    return np.stack(states, 1)


def attention(x: Array, heads: int) -> Any:
    N, T, _ = x.shape
    Q, K, V = (x.reshape(N, T, 3, heads, -1)[:, :, k].swapaxes(1, 2) for k in range(3))
    s = Q @ K.swapaxes(2, 3) / Q.shape[-1] ** 0.5
    s = np.where(np.tril(np.ones_like(s)) > 0, s, -np.inf)
    e = np.exp(s - np.amax(s, axis=-1, keepdims=True))
    return (e / e.sum(-1)[..., None] @ V).swapaxes(1, 2).reshape(N, T, -1)


def convolution(x: Array, W: Array, b: Array, stride: int, pad: int) -> Any:
    x = np.pad(x, [(0, 0), (0, 0), (pad, pad), (pad, pad)])
    windows = np.lib.stride_tricks.sliding_window_view(x, W.shape[2:], axis=(2, 3))
    y = np.einsum("ncrsij,fcij->nfrs", windows[:, :, ::stride, ::stride], W, optimize=True)
    return y + b.reshape(-1, 1, 1)


def pooling(x: Array, pool_h: int, pool_w: int, stride: int, pad: int) -> Any:
    x = np.pad(x, [(0, 0), (0, 0), (pad, pad), (pad, pad)], constant_values=-np.inf)
    windows = np.lib.stride_tricks.sliding_window_view(x, (pool_h, pool_w), axis=(2, 3))
    return windows[:, :, ::stride, ::stride].max(axis=(4, 5))


# After x, a function takes its layer's parameters, and then any attributes of it, by name.
WRITTEN: dict[type, Callable[..., Array]] = {
    nncore.Embedding: embedding,
    nncore.Positions: positions,
    nncore.Average: average,
    nncore.TimeRNN: time_rnn,
    nncore.TimeLSTM: time_lstm,
    SplitHeads: attention,  # It stands for all that lies between attention's two Affine layers.
    nncore.Convolution: convolution,
    nncore.Pooling: pooling,
}
