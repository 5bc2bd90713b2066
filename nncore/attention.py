"""Causal self-attention, softmax(mask(Q·Kᵀ / √d))·V, as a row of small layers.

So each of its values is a layer's output, and each of its gradients a layer's dx.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .arrays import Array
from .axes import SEQUENCE
from .embedding import check_sequences
from .functions import softmax
from .layers import Affine, Layer
from .messages import say
from .normalization import LayerNorm
from .sequential import Residual, Sequential, Shortcut

MASKED = -1e30
"""It stands for −∞: its softmax is exactly 0, and it isn't taken for an overflow."""
PAIRS = ("head", "query", "key")


class SplitHeads(Layer):
    """Each token's row is cut into its query, key and value, and each of those among the heads."""

    axes = ("role", "head", *SEQUENCE)

    def __init__(self, heads: int) -> None:
        super().__init__()
        self.heads = heads

    def forward(self, x: Array) -> Array:
        check_sequences(self, x)
        N, T, _ = np.shape(x)
        return np.reshape(x, (N, T, 3, self.heads, -1)).transpose(0, 2, 3, 1, 4)

    def backward(self, dout: Array) -> Array:
        N, _, _, T, _ = dout.shape
        return dout.transpose(0, 3, 1, 2, 4).reshape(N, T, -1)


class Scores(Layer):
    """s = Q·Kᵀ / √d, so dQ = ds·K / √d and dK = dsᵀ·Q / √d. V takes the shortcut."""

    axes = PAIRS

    def __init__(self, shortcut: Shortcut) -> None:
        super().__init__()
        self.shortcut = shortcut

    def forward(self, x: Array) -> Array:
        self.Q, self.K, V = x[:, 0], x[:, 1], x[:, 2]
        self.shortcut.x = V
        return self.Q @ self.K.mT / math.sqrt(x.shape[-1])

    def backward(self, dout: Array) -> Array:
        ds = dout / math.sqrt(self.Q.shape[-1])
        dQ, dK, dV = ds @ self.K, ds.mT @ self.Q, self.shortcut.dout
        return np.stack([dQ, dK, dV], axis=1)


class CausalMask(Layer):
    """A token may not look at later ones, so their scores become −∞, and pass nothing back."""

    axes = PAIRS

    def forward(self, x: Array) -> Array:
        self.seen: NDArray[np.bool] = np.tri(x.shape[-1], dtype=bool)
        return np.where(self.seen, x, MASKED)

    def backward(self, dout: Array) -> Array:
        return dout * self.seen


class Softmax(Layer):
    """y = softmax(x) along each row, so dx = y·(dout − Σ dout·y)."""

    def forward(self, x: Array) -> Array:
        self.y = softmax(x)
        return self.y

    def backward(self, dout: Array) -> Array:
        mean: Array = np.sum(dout * self.y, axis=-1, keepdims=True)
        return self.y * (dout - mean)


class WeightedSum(Layer):
    """y = a·V, where a holds the weights and V came by the shortcut.

    So da = dout·Vᵀ, and dV = aᵀ·dout goes back by the shortcut.
    """

    axes = ("head", *SEQUENCE)

    def __init__(self, shortcut: Shortcut) -> None:
        super().__init__()
        self.shortcut = shortcut

    def forward(self, x: Array) -> Array:
        self.a, self.V = x, self.shortcut.x
        return self.a @ self.V

    def backward(self, dout: Array) -> Array:
        self.shortcut.dout = self.dV = self.a.mT @ dout
        return dout @ self.V.mT


class JoinHeads(Layer):
    """The heads' results are laid side by side, in one row for each token."""

    axes = SEQUENCE

    def forward(self, x: Array) -> Array:
        N, self.H, T, _ = x.shape
        return np.swapaxes(x, 1, 2).reshape(N, T, -1)

    def backward(self, dout: Array) -> Array:
        N, T, _ = dout.shape
        return np.swapaxes(dout.reshape(N, T, self.H, -1), 1, 2)


class CausalSelfAttention(Sequential):
    """`project` gives each token its query, key and value, side by side. `mix` joins the heads."""

    def __init__(self, project: Affine, mix: Affine, heads: int = 1) -> None:
        width, projected = len(mix.params[0]), project.params[0].shape[-1]
        if projected != 3 * width:
            raise ValueError(say("words.wrong_projection", given=projected, needed=3 * width))
        if heads < 1 or width % heads:
            raise ValueError(say("words.heads_do_not_divide", heads=heads, width=width))
        values = Shortcut()
        weigh = [Scores(values), CausalMask(), Softmax(), WeightedSum(values)]
        super().__init__([project, SplitHeads(heads), *weigh, JoinHeads(), mix])


class TransformerBlock(Sequential):
    """h = x + attention(norm(x)), and y = h + feed_forward(norm(h)), as in GPT-2."""

    def __init__(self, width: int, attention: Layer, feed_forward: Sequence[Layer]) -> None:
        first, second = (LayerNorm(np.ones(width), np.zeros(width)) for _ in range(2))
        super().__init__([Residual([first, attention]), Residual([second, *feed_forward])])
