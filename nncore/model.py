"""Layers and a loss: forward, and then backward."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_array
from .bound import BoundLayers
from .layers import Layer
from .losses import Loss, SoftmaxWithLoss
from .sequential import backward_through, forward_through, last


class Model(BoundLayers):
    def __init__(self, layers: Sequence[Layer], loss_layer: Loss | None = None) -> None:
        super().__init__(layers)
        self.loss_layer = loss_layer or SoftmaxWithLoss()

    def scores(self, x: ArrayLike, training: bool) -> Array:
        self.set_training(training)
        x = as_array(x)
        return last(forward_through(self.layers, x), x)

    def predict(self, x: ArrayLike) -> Array:
        """The scores, with no layer in training mode."""
        return self.scores(x, training=False)

    def forward(self, x: ArrayLike, t: ArrayLike) -> float:
        """The loss of a batch, where `t` holds class indices or rows."""
        return self.loss_layer.forward(self.scores(x, training=True), t)

    def backward(self, dout: float = 1.0) -> Array:
        """Fill `grads` for the last `forward`, and return the gradient of its input."""
        ds = self.loss_layer.backward(dout)
        dx = last(backward_through(self.layers, ds), ds)
        self.add_shared_gradients()
        return dx

    def outputs(self, x: Array) -> list[Array]:
        """What each layer of the chain gives in prediction; the last is the scores."""
        self.set_training(False)
        return list(forward_through(self.chain, x))

    def evaluate(
        self, x: Array, t: Array, rng: np.random.Generator | None = None
    ) -> tuple[Array, Array]:
        """The scores and each sample's loss. With `rng`, the layers are in training mode."""
        if rng is not None:
            self.draw_from(rng)
        s = self.predict(x) if rng is None else self.scores(x, training=True)
        return s, self.loss_layer.sample_losses(s, t)
