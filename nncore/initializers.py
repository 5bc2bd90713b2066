"""First weights. Each rule takes a source of N(0, 1) draws and a layer's sizes, and gives W, b."""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from .arrays import Array

Draw: TypeAlias = Callable[[tuple[int, ...]], Array]


def normal(draw: Draw, inputs: int, outputs: int) -> tuple[Array, Array]:
    """Weights and biases from N(0, 1)."""
    return draw((inputs, outputs)), draw((outputs,))


def small(draw: Draw, inputs: int, outputs: int) -> tuple[Array, Array]:
    """Weights of 0.01·N(0, 1) and zero biases."""
    return 0.01 * draw((inputs, outputs)), np.zeros(outputs)


def xavier(draw: Draw, inputs: int, outputs: int) -> tuple[Array, Array]:
    """Weights with variance 2 / (inputs + outputs), which suits tanh, and zero biases."""
    return math.sqrt(2 / (inputs + outputs)) * draw((inputs, outputs)), np.zeros(outputs)


def he(draw: Draw, inputs: int, outputs: int) -> tuple[Array, Array]:
    """Weights with variance 2 / inputs, which suits ReLU, and zero biases."""
    return math.sqrt(2 / inputs) * draw((inputs, outputs)), np.zeros(outputs)


def zeros(draw: Draw, inputs: int, outputs: int) -> tuple[Array, Array]:
    """All zeros, so that every neuron of a layer starts, and stays, alike."""
    return np.zeros((inputs, outputs)), np.zeros(outputs)


INITIALIZERS: dict[str, Callable[[Draw, int, int], tuple[Array, Array]]] = {
    "normal": normal,
    "small": small,
    "xavier": xavier,
    "he": he,
    "zeros": zeros,
}
