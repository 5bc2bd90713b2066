"""The loss on tokens as if it were a layer, so that each of its cells has a working too."""

from nncore import Layer, Network, TimeSoftmaxWithLoss
from nncore.arrays import Array


class TokenLoss(Layer):
    """With no targets, it only predicts."""

    least_batch = 2  # The mean is over the whole batch's tokens, so no sample is worked alone.

    def __init__(self, t: Array | None = None) -> None:
        super().__init__()
        self.loss, self.t = TimeSoftmaxWithLoss(), t

    def forward(self, x: Array) -> Array:
        if self.t is None:
            return self.loss.predict(x)
        self.L = self.loss.forward(x, self.t)
        return self.loss.y

    def backward(self, dout: Array) -> Array:
        return self.loss.backward()


def layers_with_cells(network: Network, t: Array | None = None) -> list[Layer]:
    """The chain, and then a loss whose formulas don't run along one row for each sample."""
    on_tokens = isinstance(network.loss_layer, TimeSoftmaxWithLoss)
    return [*network.chain, *([TokenLoss(t)] if on_tokens else [])]
