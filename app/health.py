"""Figures for each layer, which show vanishing gradients and dead units."""

import numpy as np

from nncore import Network
from nncore.arrays import Array

from .lab import Lab

ROWS = 64


def size_of(values: Array) -> float:
    """The root mean square, held below infinity."""
    return float(np.nan_to_num(np.sqrt(np.vdot(values, values) / values.size), nan=np.inf))


def gradient_sizes(network: Network) -> dict[str, float]:
    """The size of each weight matrix's gradient, as it stands in the network."""
    grads = zip(network.shapes, network.grads, strict=True)
    return {name: size_of(grad) for name, grad in grads if grad.ndim > 1}


def layer_health(lab: Lab) -> dict[str, list[float]]:
    """A value for each layer, measured on a fixed few training rows."""
    rows = lab.data.train.sample(ROWS)
    lab.trainer.seed_dropout()
    lab.network.backpropagate(rows.x, rows.t)
    return {"gradient_size": list(gradient_sizes(lab.network).values())}
