"""The layer contract, and the layers that are not activations."""

import numpy as np

from .arrays import Array, batch_sum, dot, dot_transposed


class Layer:
    """`forward` remembers what `backward` needs; `backward` fills `grads` and returns dx."""

    def __init__(self, *params: Array) -> None:
        self.params = [p if isinstance(p, np.ndarray) else np.array(p, dtype=float) for p in params]
        for param in self.params:
            if not np.issubdtype(param.dtype, np.floating):
                raise TypeError(
                    f"{type(self).__name__} was given {param.dtype} parameters, which would round "
                    "every update to a whole number. Convert them with .astype(float)."
                )
        self.grads = [np.zeros_like(param) for param in self.params]

    def forward(self, x: Array) -> Array:
        raise NotImplementedError

    def backward(self, dout: Array) -> Array:
        raise NotImplementedError


def wrong_width(layer: Layer, x: Array) -> ValueError:
    W = layer.params[0]
    columns = x.shape[-1] if x.ndim else 0
    return ValueError(
        f"{type(layer).__name__} takes {W.shape[-2]} inputs (W has shape {W.shape}), but x has "
        f"{columns} columns (shape {x.shape}). Build the network with input_size={columns}."
    )


class MatMul(Layer):
    """y = x·W, so dW = xᵀ·dout and dx = dout·Wᵀ."""

    def __init__(self, W: Array) -> None:
        super().__init__(W)

    def forward(self, x: Array) -> Array:
        (W,) = self.params
        self.x = x = np.asarray(x)
        try:
            return dot(x, W)
        except ValueError:
            raise wrong_width(self, x) from None

    def backward(self, dout: Array) -> Array:
        (W,) = self.params
        self.fill_grads(dout)
        return dot(dout, W.mT)

    def fill_grads(self, dout: Array) -> None:
        self.grads[0][...] = dot_transposed(self.x, dout)


class Affine(Layer):
    """y = x·W + b, so dW = xᵀ·dout, db = Σ dout and dx = dout·Wᵀ."""

    def __init__(self, W: Array, b: Array) -> None:
        super().__init__(W, b)
        W, b = self.params
        if b.shape[-1:] != W.shape[-1:]:
            raise ValueError(
                f"W has shape {W.shape} and b has shape {b.shape}. "
                f"Give b one number for each of the {W.shape[-1]} outputs."
            )

    def forward(self, x: Array) -> Array:
        W, b = self.params
        self.x = x = np.asarray(x)
        try:
            return dot(x, W) + b
        except ValueError:
            raise wrong_width(self, x) from None

    def backward(self, dout: Array) -> Array:
        W, _ = self.params
        self.fill_grads(dout)
        return dot(dout, W.mT)

    def fill_grads(self, dout: Array) -> None:
        self.grads[0][...] = dot_transposed(self.x, dout)
        self.grads[1][...] = batch_sum(dout)


class Dropout(Layer):
    """Training drops each value with chance p and scales the rest by 1/(1 − p).

    The mean is unchanged, so prediction passes values straight through. The networks of a stack
    share one mask.
    """

    def __init__(self, p: float, rng: np.random.Generator | None = None) -> None:
        if not 0 <= p < 1:
            raise ValueError(f"The dropout is {p}. Use a share from 0 up to, but not including, 1.")
        super().__init__()
        self.p = p
        self.rng = rng or np.random.default_rng()
        self.training = True

    def forward(self, x: Array) -> Array:
        if not self.training:
            return x
        kept = self.rng.random(x.shape[-2:]) >= self.p
        self.mask = kept / (1 - self.p)
        return x * self.mask

    def backward(self, dout: Array) -> Array:
        return dout * self.mask
