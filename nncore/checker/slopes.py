"""The true gradients, measured by nudging each number and calling `forward` again."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..gradients import numerical_gradient
from .subject import Inputs, Result, Subject, is_float

MOST_ENTRIES = 36


@dataclass(frozen=True)
class Precision:
    step: float
    rounding: float
    tolerance: float


DOUBLE = Precision(step=1e-5, rounding=2e-16, tolerance=1e-4)
SINGLE = Precision(step=4e-3, rounding=1e-7, tolerance=1e-3)


@dataclass(frozen=True)
class Slopes:
    """∂L/∂array at some of its entries, each with the error that is forgiven there."""

    shape: tuple[int, ...]
    entries: Any
    values: Any
    allowed_error: Any

    def pick(self, gradient: Any) -> Any:
        return np.asarray(gradient, dtype=float).reshape(-1)[self.entries]

    def match(self, gradient: Any) -> bool:
        if gradient is None:
            return not self.values.any()
        if np.shape(gradient) != self.shape:
            return False
        return bool((np.abs(self.pick(gradient) - self.values) <= self.allowed_error).all())


@dataclass(frozen=True)
class Target:
    """An array that has a gradient: an input, or a parameter."""

    is_param: bool
    index: int
    slopes: Slopes

    @property
    def name(self) -> str:
        if self.is_param:
            return f"grads[{self.index}]"
        return f"dx{self.index + 1}" if self.index else "dx"

    def claimed(self, result: Result) -> Any:
        return claim(result, self.is_param, self.index)

    def is_right(self, result: Result) -> bool:
        return self.slopes.match(self.claimed(result))


def claim(result: Result | None, is_param: bool, index: int) -> Any:
    gradients = [] if result is None else result.grads if is_param else result.dxs
    return gradients[index] if index < len(gradients) else None


def choose_entries(array: Any, claimed: Any) -> Any:
    """All of a small array. Of a large one, some at random and those said to matter most."""
    if array.size <= MOST_ENTRIES:
        return np.arange(array.size)
    some = np.random.default_rng(3).choice(array.size, MOST_ENTRIES // 2, replace=False)
    if np.shape(claimed) != array.shape:
        return some
    return np.union1d(some, np.argsort(np.abs(claimed), axis=None)[-MOST_ENTRIES // 2 :])


def slopes_around(loss: Callable[[], float], array: Any, entries: Any, step: float) -> Any:
    """Rows of slopes: a step to the left of each entry, at it, and a step to the right.

    They part at a kink, such as ReLU's, and where rounding drowns the nudge.
    """
    slopes = np.empty((3, len(entries)))
    for column, entry in enumerate(entries):
        kept = array.flat[entry]

        def nudged(value: Any, entry: int = entry) -> float:
            array.flat[entry] = value[0]
            return loss()

        for row, shift in enumerate((-step, 0, step)):
            start = np.array([float(kept) + shift])
            slopes[row, column] = numerical_gradient(nudged, start, step)[0]
        array.flat[entry] = kept
    return slopes


def measure(
    loss: Callable[[], float], array: Any, entries: Any, size: float, single: bool
) -> Slopes:
    """`size` is that of the terms in the loss, which sets how much rounding there is."""
    precision = SINGLE if single else DOUBLE
    around = slopes_around(loss, array, entries, precision.step)
    values, spread = around[1], np.ptp(around, axis=0)
    largest = np.abs(values).max(initial=0)
    if not single and (spread.sum() > 1e-3 * np.abs(values).sum() or largest == 0):
        # The layer may work in float32 inside, whatever it returns.
        coarse = slopes_around(loss, array, entries, SINGLE.step)
        if largest == 0 or np.ptp(coarse, axis=0).sum() < spread.sum() / 2:
            return measure(loss, array, entries, size, single=True)
    rounding = 2 * size * precision.rounding / precision.step
    allowed_error = spread + rounding + precision.tolerance * (largest + 5 * np.abs(values))
    return Slopes(array.shape, entries, values, allowed_error)


def measure_targets(
    subject: Subject, inputs: Inputs, dout: Any, result: Result | None
) -> list[Target]:
    """The slopes of L = Σ out·dout, whose gradient at the output is `dout`."""
    inputs = copy.deepcopy(inputs)
    out = subject.forward(inputs)
    weights = np.asarray(dout, dtype=float)

    def loss() -> float:
        handed = tuple(copy.copy(each) for each in inputs)
        return float(np.vdot(weights, subject.forward_on(handed)))

    size = float(np.linalg.norm(weights * out))
    single = any(np.asarray(each).dtype == np.float32 for each in (out, inputs[0], *subject.params))
    # A model need not hand a gradient back to the data.
    returned = len(result.dxs) if result else 1
    if subject.is_model and claim(result, False, 0) is None:
        returned = 0
    arrays = [(False, i, x) for i, x in enumerate(inputs[:returned])]
    arrays += [
        (True, i, param) for i, param in enumerate(subject.params) if subject.can_measure(param)
    ]
    targets = []
    for is_param, index, array in arrays:
        if is_float(array):
            entries = choose_entries(array, claim(result, is_param, index))
            targets.append(Target(is_param, index, measure(loss, array, entries, size, single)))
    return targets
