"""Figures for each layer, which show vanishing gradients and dead or saturated neurons."""

import math
import sys
from typing import NamedTuple

import numpy as np

from nncore import Network
from nncore.arrays import Array
from nncore.axes import NEURONS, Axes, axes_through, unit_axis
from nncore.trace import layer_kind

from .description import activation_places
from .open_run import OpenRun
from .profiles import FLAT, STEEPEST_OF_BOUNDED
from .sizes import rows_at_once

ROWS = 64


class Activity(NamedTuple):
    """How the neurons of one activation, at `place` among the layers, respond to some rows."""

    place: int
    unit: str
    """What `width` counts: `neuron`, or `channel`, which is a neuron at many places."""
    width: int
    spread: float
    """A neuron's standard deviation over the rows, as a root mean square over the neurons."""
    dead: float
    """The share of neurons that are flat for every row, in an unbounded activation."""
    saturated: float
    """The share of values on the flat ends of a bounded activation."""


def size_of(values: Array) -> float:
    """The root mean square, held below infinity."""
    flat = np.ravel(values, order="K")
    size = math.sqrt(np.vdot(flat, flat) / flat.size)
    return size if math.isfinite(size) else sys.float_info.max


def gradient_sizes(network: Network) -> dict[str, float]:
    """The size of each weight matrix's gradient, as it stands in the network."""
    grads = zip(network.shapes, network.grads, strict=True)
    return {name: size_of(grad) for name, grad in grads if grad.ndim > 1}


def activities(network: Network, x: Array, x_axes: Axes = NEURONS) -> list[Activity]:
    outputs, found = network.outputs(x), []
    axes = axes_through(network.chain, x_axes, outputs)
    for place in activation_places(network):
        layer, a = network.chain[place], outputs[place]
        steepest = STEEPEST_OF_BOUNDED.get(layer_kind(layer))
        flat = np.abs(layer.backward(np.ones(a.shape))) < FLAT * (steepest or 1)
        units = unit_axis(axes[place])
        always_flat = flat.all(axis=tuple(axis for axis in range(a.ndim) if axis != units))
        dead = 0 if steepest else always_flat.mean()
        saturated = np.count_nonzero(flat) / flat.size if steepest else 0
        spread = size_of(a - a.sum(axis=0) / len(a))
        found.append(
            Activity(
                place, axes[place][units - 1], a.shape[units], spread, float(dead), float(saturated)
            )
        )
    return found


def layer_health(opened: OpenRun) -> dict[str, list[float]]:
    """A value for each parameter, or each activation, on a fixed few training rows."""
    rows = opened.data.train.sample(rows_at_once(opened.cost, ROWS))
    hidden = activities(opened.network, rows.x, opened.data.axes)
    opened.trainer.rehearse(rows.x, rows.t)
    return {
        "gradient_size": list(gradient_sizes(opened.network).values()),
        "bias_gradient_size": [size_of(grad) for grad in opened.network.grads if grad.ndim < 2],
        "spread": [layer.spread for layer in hidden],
        "dead": [layer.dead for layer in hidden],
        "saturated": [layer.saturated for layer in hidden],
    }
