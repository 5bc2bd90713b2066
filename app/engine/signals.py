"""How large a new network's signals are likely to be, worked out without building it."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from nncore import ACTIVATIONS
from nncore.arrays import one_row_each
from nncore.initializers import INITIALIZERS
from nncore.normalization import Normalization
from nncore.plain import NORMS

from ..data.dataset import Dataset
from ..spec.reshaping import Layer, has_width, width_of

BELL = np.array([NormalDist().inv_cdf((i + 0.5) / 32) for i in range(32)])
# The largest of a few neighbouring cells has about this many times their mean square.
POOLING_GAIN = 2.0


class Response(NamedTuple):
    """Mean squares of an activation's value and of its slope, and its value's mean."""

    value: float
    slope: float
    mean: float


def input_sizes(data: Dataset) -> tuple[float, float]:
    """The mean of the rows' Σx², and the mean row's Σx². The clip keeps later products finite."""
    x = one_row_each(data.train.sample(500).x).clip(-1e6, 1e6)
    centre = x.mean(axis=0)
    return float(np.vdot(x, x)) / len(x), float(centre @ centre)


def response(activation: str, variance: float) -> Response:
    """What an activation makes of inputs from N(0, variance)."""
    layer = ACTIVATIONS[activation]()
    value = layer.forward(np.sqrt(variance) * BELL)
    slope = layer.backward(np.ones_like(BELL))
    return Response(float(np.mean(value**2)), float(np.mean(slope**2)), float(np.mean(value)))


def variances(init: str, inputs: int, outputs: int) -> tuple[float, float]:
    """Of a first weight and a first bias. A rule scales its draws, so a draw of 1 shows how."""
    W, b = INITIALIZERS[init](lambda shape: np.ones(1), inputs, outputs)
    return float(W.flat[0] ** 2), float(b.flat[0] ** 2)


class Signal(NamedTuple):
    """What is expected of a layer's output."""

    width: int
    value: float
    """A neuron's mean square."""
    steepness: float
    """A neuron's Σ (∂/∂w)², over every parameter w so far."""
    mean: float = 0.0
    """What all its neurons share, as sigmoids share ½. Along a shortcut it piles up."""


def through(layers: list[Layer], signal: Signal, init: str) -> Signal:
    """A layer of a kind that has no rule here is taken to change nothing.

    A layer's `inputs` says how many each of its neurons has, where that isn't the width before it.
    """
    for layer in layers:
        kind, (width, value, steepness, mean) = layer["kind"], signal
        if has_width(layer):
            inputs = layer.get("inputs", width)
            (weight, bias), power = variances(init, inputs, width_of(layer)), inputs * value
            steepness = steepness * inputs * weight + 1 + power
            signal = Signal(width_of(layer), weight * power + bias, steepness)
        elif kind == "pool":
            signal = signal._replace(value=POOLING_GAIN * value)
        elif kind in ACTIVATIONS:
            value, slope, mean = response(kind, value)
            signal = Signal(width, value, steepness * slope, mean)
        elif kind in NORMS:
            signal = Signal(width, 1.0, steepness / (value + Normalization.epsilon) + 2)
        elif kind == "residual":
            inner = through(layer["layers"], signal, init)
            value += inner.value + 2 * mean * inner.mean
            signal = Signal(width, value, steepness + inner.steepness, mean + inner.mean)
    return signal


def sensitivity(layers: list[Layer], inputs: int, init: str, power: float) -> float:
    """The expected Σ (∂s/∂w)² of one score s over every parameter w, where `power` is Σx².

    A step down the gradient moves s by about the rate × this × the error in s.
    """
    return through(layers, Signal(inputs, power / inputs, 0.0), init).steepness
