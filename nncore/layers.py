"""The layer contract, and the layers that are not activations."""

import numpy as np

from .arrays import Array, batch_sum, dot, dot_transposed
from .messages import say


class Layer:
    """`forward` remembers what `backward` needs; `backward` fills `grads` and returns dx."""

    def __init__(self, *params: Array) -> None:
        self.params = [p if isinstance(p, np.ndarray) else np.array(p, dtype=float) for p in params]
        for param in self.params:
            if not np.issubdtype(param.dtype, np.floating):
                raise TypeError(
                    say("core.integer_params", layer=type(self).__name__, dtype=param.dtype)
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
        say(
            "core.wrong_width",
            layer=type(layer).__name__,
            inputs=W.shape[-2],
            w_shape=W.shape,
            columns=columns,
            x_shape=x.shape,
        )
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
                say("core.wrong_bias_shape", w_shape=W.shape, b_shape=b.shape, count=W.shape[-1])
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
            raise ValueError(say("core.dropout_out_of_range", p=p))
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
