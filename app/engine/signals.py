"""How large a new network's signals are likely to be, worked out without building it."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from nncore import ACTIVATIONS
from nncore.initializers import INITIALIZERS

from ..data.dataset import Dataset

BELL = np.array([NormalDist().inv_cdf((i + 0.5) / 32) for i in range(32)])


class Response(NamedTuple):
    """Mean squares of an activation's value and of its slope."""

    value: float
    slope: float


def input_sizes(data: Dataset) -> tuple[float, float]:
    """The mean of the rows' Σx², and the mean row's Σx². The clip keeps later products finite."""
    x = data.train.sample(500).x.clip(-1e6, 1e6)
    centre = x.mean(axis=0)
    return float(np.vdot(x, x)) / len(x), float(centre @ centre)


def response(activation: str, variance: float) -> Response:
    """What an activation makes of inputs from N(0, variance)."""
    layer = ACTIVATIONS[activation]()
    value = layer.forward(np.sqrt(variance) * BELL)
    slope = layer.backward(np.ones_like(BELL))
    return Response(float(np.mean(value**2)), float(np.mean(slope**2)))


def variances(init: str, inputs: int, outputs: int) -> tuple[float, float]:
    """Of a first weight and a first bias. A rule scales its draws, so a draw of 1 shows how."""
    W, b = INITIALIZERS[init](lambda shape: np.ones(1), inputs, outputs)
    return float(W.flat[0] ** 2), float(b.flat[0] ** 2)


def sensitivity(sizes: Sequence[int], activations: Sequence[str], init: str, power: float) -> float:
    """The expected Σ (∂s/∂w)² of one score s over every weight and bias w, where `power` is Σx².

    A step down the gradient moves s by about the rate × this × the error in s.
    """
    total = 1 + power
    for i, (activation, width) in enumerate(zip(activations, sizes[1:-1], strict=False)):
        weight, bias = variances(init, sizes[i], width)
        value, slope = response(activation, weight * power + bias)
        onward, _ = variances(init, width, sizes[i + 2])
        power = width * value
        total = total * width * slope * onward + 1 + power
    return total
