"""Extra inputs that can be made from a point's two coordinates."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .arrays import Array


class Feature(NamedTuple):
    label: str
    compute: Callable[[Array, Array], Array]
    coordinates: int


FEATURES: dict[str, Feature] = {
    "x1_squared": Feature("x₁²", lambda x1, x2: x1 * x1, 1),
    "x2_squared": Feature("x₂²", lambda x1, x2: x2 * x2, 2),
    "x1_x2": Feature("x₁x₂", lambda x1, x2: x1 * x2, 2),
    "sin_x1": Feature("sin x₁", lambda x1, x2: np.sin(x1), 1),
    "sin_x2": Feature("sin x₂", lambda x1, x2: np.sin(x2), 2),
}


def with_features(points: Array, names: Sequence[str]) -> Array:
    """The points' coordinates, followed by a column for each named feature."""
    if not names:
        return points
    x1, x2 = points[:, 0], points[:, -1]
    return np.column_stack([points, *(FEATURES[name].compute(x1, x2) for name in names)])
