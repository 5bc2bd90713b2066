"""The layer contract, and the layers that are not activations."""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np

from .arrays import Array, rows
from .messages import say
from .windows import Window


class Layer:
    """`forward` remembers what `backward` needs; `backward` fills `grads` and returns dx.

    `running` holds what a layer learns by other means than gradients, such as a running mean.
    """

    param_names: ClassVar[tuple[str, ...]] = ()
    running_names: ClassVar[tuple[str, ...]] = ()
    axes: ClassVar[tuple[str, ...]] = ()
    """What the last axes of its output count. Any before them count what its input's do."""
    elementwise = False
    """Whether each output depends on its own input alone, and so has a slope."""
    random = False
    """Whether it draws from `rng`."""
    least_batch = 1
    """How many samples a batch needs for it to train."""
    training = True

    def __init__(self, *params: Array) -> None:
        self.params = [p if isinstance(p, np.ndarray) else np.array(p, dtype=float) for p in params]
        for param in self.params:
            if not np.issubdtype(param.dtype, np.floating):
                raise TypeError(
                    say("core.integer_params", layer=type(self).__name__, dtype=param.dtype)
                )
        self.grads = [np.zeros_like(param) for param in self.params]
        self.running: list[Array] = []

    @property
    def window(self) -> Window | None:
        """What it slides over its input, if anything."""
        return None

    def forward(self, x: Array) -> Array:
        raise NotImplementedError

    def backward(self, dout: Array) -> Array:
        raise NotImplementedError


def check_width(layer: Layer, x: Array, axis: int = -1) -> None:
    """The first axis of a layer's first parameter counts its inputs, which lie along `axis`."""
    shape, x_shape = layer.params[0].shape, np.shape(x)
    if x_shape[axis:][:1] != shape[:1]:
        raise ValueError(
            say(
                "core.maps_not_rows" if len(x_shape) == 4 else "core.wrong_width",
                layer=type(layer).__name__,
                inputs=shape[0],
                name=layer.param_names[0],
                shape=shape,
                columns=x_shape[-1] if x_shape else 0,
                x_shape=x_shape,
            )
        )


def check_batch_size(layers: Iterable[Layer], batch_size: int) -> None:
    for layer in layers:
        least = getattr(layer, "least_batch", 1)
        if 0 < batch_size < least:
            raise ValueError(say("core.batch_too_small", layer=type(layer).__name__, least=least))


class MatMul(Layer):
    """y = x·W, so dW = xᵀ·dout and dx = dout·Wᵀ."""

    param_names = ("W",)
    axes = ("neuron",)

    def __init__(self, W: Array) -> None:
        super().__init__(W)

    def forward(self, x: Array) -> Array:
        check_width(self, x)
        (W,) = self.params
        self.x = x
        return x @ W

    def backward(self, dout: Array) -> Array:
        (W,) = self.params
        x, dy = rows(self.x), rows(dout)  # One row for each sample, whatever the leading axes.
        self.grads[0][...] = x.T @ dy
        return dout @ W.T


class Affine(Layer):
    """y = x·W + b, so dW = xᵀ·dout, db = Σ dout and dx = dout·Wᵀ."""

    param_names = ("W", "b")
    axes = ("neuron",)

    def __init__(self, W: Array, b: Array) -> None:
        super().__init__(W, b)
        W, b = self.params
        if b.shape[-1:] != W.shape[-1:]:
            raise ValueError(
                say("core.wrong_bias_shape", w_shape=W.shape, b_shape=b.shape, count=W.shape[-1])
            )

    def forward(self, x: Array) -> Array:
        check_width(self, x)
        W, b = self.params
        self.x = x
        return x @ W + b

    def backward(self, dout: Array) -> Array:
        W, _ = self.params
        x, dy = rows(self.x), rows(dout)  # One row for each sample, whatever the leading axes.
        self.grads[0][...] = x.T @ dy
        self.grads[1][...] = dy.sum(axis=0)
        return dout @ W.T


class Dropout(Layer):
    """Training drops each value with chance p and scales the rest by 1/(1 − p).

    The mean is unchanged, so prediction passes values straight through.
    """

    elementwise = random = True

    def __init__(self, p: float, rng: np.random.Generator | None = None) -> None:
        if not 0 <= p < 1:
            raise ValueError(say("core.dropout_out_of_range", p=p))
        super().__init__()
        self.p = p
        self.rng = rng or np.random.default_rng()

    def forward(self, x: Array) -> Array:
        if not self.training:
            return x
        kept = self.rng.random(np.shape(x)) >= self.p
        self.mask = kept / (1 - self.p)
        return x * self.mask

    def backward(self, dout: Array) -> Array:
        return dout * self.mask if self.training else dout
