"""Learning-rate schedules. Each gives the share of the rate in force after so many periods."""

import math
from collections.abc import Callable

FLOOR = 0.01  # A rate that fell to 0 would leave the slider with nothing to act on.


def constant(periods: float) -> float:
    """The whole rate, always."""
    return 1.0


def step(periods: float) -> float:
    """Halves at the end of each period, down to a hundredth."""
    return max(0.5 ** math.floor(periods), FLOOR)


def cosine(periods: float) -> float:
    """Falls along half a cosine over one period, to a hundredth, and stays there."""
    return FLOOR + (1 - FLOOR) * (1 + math.cos(math.pi * min(periods, 1))) / 2


def warmup(periods: float) -> float:
    """Climbs in a line from a hundredth over one period, then holds the whole rate."""
    return FLOOR + (1 - FLOOR) * min(periods, 1)


SCHEDULES: dict[str, Callable[[float], float]] = {
    "constant": constant,
    "step": step,
    "cosine": cosine,
    "warmup": warmup,
}
