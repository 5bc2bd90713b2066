"""Layers with a mistake planted in them, for lessons on what the mistake does."""

from .arrays import Array, batch_sum, dot_transposed
from .layers import Affine


class CutLinkAffine(Affine):
    """`grads[0] = dW` binds a new array, and the optimiser goes on reading the old one."""

    kind = "Affine"

    def fill_grads(self, dout: Array) -> None:
        self.grads[0] = dot_transposed(self.x, dout)
        self.grads[1][...] = batch_sum(dout)


SLIPS: dict[str, type[Affine]] = {"cut_link": CutLinkAffine}
