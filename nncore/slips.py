"""Layers with a mistake planted in them, for lessons on what the mistake does."""

from .arrays import Array
from .layers import Affine


class CutLinkAffine(Affine):
    """`grads[0] = dW` binds a new array, and the optimiser goes on reading the old one."""

    kind = "Affine"

    def backward(self, dout: Array) -> Array:
        W, _ = self.params
        self.grads[0] = self.x.T @ dout
        self.grads[1][...] = dout.sum(axis=0)
        return dout @ W.T


SLIPS: dict[str, type[Affine]] = {"cut_link": CutLinkAffine}
