"""Measuring one gradient by nudging its number, and judging backpropagation's answer by it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from nncore.arrays import Array
from nncore.messages import say
from nncore.trace import has_slope

from ..engine.open_run import OpenRun
from ..errors import Refusal
from ..jobs import Job


class Precision(NamedTuple):
    """The first ε is the usual one, the second slips past a near kink, the third beats rounding."""

    epsilons: tuple[float, float, float]
    tolerance: float
    rounding: float


FLOAT64 = Precision((1e-5, 1e-7, 1e-3), 1e-5, 16 * float(np.finfo(np.float64).eps))
FLOAT32 = Precision((1e-2, 3e-3, 3e-2), 2e-3, 4 * float(np.finfo(np.float32).eps))
SLOPE_JUMP = 0.05

Verdict: TypeAlias = Literal["right", "zero", "wrong", "kink", "unmeasurable"]


class Outcome(NamedTuple):
    """`noise` is the most that rounding may have moved the loss."""

    loss: float
    noise: float
    precision: Precision
    slopes: list[Array]


Nudged: TypeAlias = Callable[[float, bool], Outcome]
"""The outcome with one number moved by so much, and with the layers' slopes if they are wanted."""


def rounded_to_float32(x: Array) -> bool:
    """A user's layer may round its output. Round numbers, which float16 holds too, don't count."""
    return np.array_equal(x, x.astype(np.float32)) and not np.array_equal(x, x.astype(np.float16))


class Passes:
    """Forward passes of the next batch, all with the dropout masks that its update will draw."""

    def __init__(self, opened: OpenRun, most_samples: int | None = None) -> None:
        self.opened = opened
        self.x, self.t = (each[:most_samples] for each in opened.trainer.next_batch())
        self.still = self.run()
        if not math.isfinite(self.still.loss):
            message = say("inspect.loss_overflows")
            raise Refusal("overflow", message)
        if self.run().loss != self.still.loss:
            raise Refusal("random", say("inspect.loss_is_random"))

    def run(
        self, slopes: bool = False, into: int = -1, index: tuple[int, ...] = (), by: float = 0
    ) -> Outcome:
        """One pass, in which the input of the layer `into` is moved at `index`."""
        network = self.opened.network
        network.set_training(True)
        x, found, precision = self.x, [], FLOAT64
        with self.opened.trainer.rehearsal():
            for number, layer in enumerate([*network.chain, None]):
                x = np.array(x)  # A user's layer may write into its input.
                if number == into:
                    x[index] += by
                if layer:
                    x = layer.forward(x)
                    if hasattr(layer, "wrapped") and rounded_to_float32(x):
                        precision = FLOAT32
                    if slopes and has_slope(layer):
                        found.append(np.array(layer.backward(np.ones_like(x))))
        loss = float(network.loss_layer.forward(x, self.t))
        noise = precision.rounding * (abs(loss) + float(np.abs(x).max()))
        return Outcome(loss, noise, precision, found)

    def of_input(self, layer: int, index: tuple[int, ...]) -> Nudged:
        return lambda by, slopes: self.run(slopes, layer, index, by)

    def of_param(self, param: Array, index: tuple[int, ...]) -> Nudged:
        def nudged(by: float, slopes: bool) -> Outcome:
            value = param[index]
            param[index] = value + by
            try:
                return self.run(slopes)
            finally:
                param[index] = value

        return nudged


@dataclass(frozen=True)
class Slope:
    epsilon: float
    above: float
    below: float

    @property
    def value(self) -> float:
        return (self.above - self.below) / (2 * self.epsilon)


def judge(
    nudged: Nudged, answer: float, still: Outcome, scale: float
) -> Job[tuple[Verdict, Slope]]:
    """Wrong means that nudges of different sizes agree with each other, and not with `answer`.

    `scale` is the size of the number, as a nudge must not be lost beside it.
    """
    tried = []
    for epsilon in still.precision.epsilons:
        epsilon *= 10 ** max(0, math.floor(math.log10(abs(scale) or 1)))
        yield
        slope = Slope(epsilon, nudged(epsilon, False).loss, nudged(-epsilon, False).loss)
        if not math.isfinite(slope.value):
            return "unmeasurable", slope
        if abs(slope.value - answer) <= still.precision.tolerance * (
            abs(slope.value) + abs(answer)
        ):
            return "right", slope
        tried.append(slope)
    usual, *others = tried
    # Rounding leaves a trace of a gradient that cancels, as that of a bias before batch norm does.
    if all(abs(size) <= still.noise for size in (answer, *(e.above - e.below for e in tried))):
        return "zero", usual
    yield
    if has_kink(nudged, usual, others[0], still):
        return "kink", usual
    if any(abs(each.value - answer) <= still.noise / each.epsilon for each in tried):
        return "unmeasurable", usual
    steady = any(abs(each.value - usual.value) < 0.1 * abs(usual.value - answer) for each in others)
    return "wrong" if steady else "unmeasurable", usual


def has_kink(nudged: Nudged, usual: Slope, fine: Slope, still: Outcome) -> bool:
    """Whether the loss turns a corner at the number, or a layer's slope jumps within a nudge."""
    turn = abs(fine.above + fine.below - 2 * still.loss)
    if turn > 0.01 * abs(fine.above - fine.below) + still.noise:
        return True
    above, below = nudged(usual.epsilon, True), nudged(-usual.epsilon, True)
    pairs = zip(above.slopes, below.slopes, strict=True)
    return any(np.abs(one - other).max() > SLOPE_JUMP for one, other in pairs)
