"""A network of the user's layers."""

import numpy as np
from numpy.typing import ArrayLike

from nncore import Network
from nncore.arrays import Array
from nncore.losses import Loss

from ..errors import Halt
from .wrappers import UserLayer


class UserNetwork(Network):
    """A layer that raises halts an update, at its stage.

    Mere measuring gives NaN from that layer on, so that the page can still open and step up to it.
    """

    def __init__(self, layers: list[UserLayer], loss_layer: Loss, data_type: type) -> None:
        super().__init__(layers, loss_layer)
        layers[0].data_type = data_type
        self.layer_fault: Halt | None = None

    @property
    def fault(self) -> Halt | None:
        """Why the last measurement is NaN."""
        return self.layer_fault or getattr(self.loss_layer, "fault", None)

    def outputs(self, x: Array) -> list[Array]:
        self.set_training(False)
        outputs: list[Array] = []
        try:
            for layer in self.layers:
                outputs.append(x := layer.forward(x.copy()))
        except Halt as halt:
            self.layer_fault = halt
        for layer in self.layers[len(outputs) :]:
            outputs.append(np.full((len(x), *getattr(layer, "shape", ())), np.nan))
        return outputs

    def predict(self, x: ArrayLike) -> Array:
        return self.outputs(np.asarray(x))[-1]
