"""The flat picture of the input space, on which points, regions and heat maps are drawn."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nncore.arrays import Array, one_row_each
from nncore.messages import say
from nncore.streams import stream


@dataclass(frozen=True, eq=False)
class Plane:
    """A plane through `origin` along the two rows of `axes`.

    Two inputs are the plane itself. One input is a `line`, whose height shows the target. More are
    seen along their two principal `components`, which hold the share `captured` of their variance.
    """

    kind: Literal["inputs", "line", "components"]
    origin: Array
    axes: Array
    names: tuple[str, str]
    extent: tuple[float, float, float, float]
    """Left, right, bottom, top."""
    captured: float
    expand: Callable[[Array], Array] | None

    def project(self, x: Array, heights: Array | None = None) -> Array:
        """Where rows of inputs lie on the plane."""
        points: Array = (one_row_each(x)[:, : len(self.origin)] - self.origin) @ self.axes.T
        if self.kind == "line" and heights is not None:
            points[:, 1] = heights
        return points

    def lift(self, points: Array) -> Array:
        """The rows of inputs at points of the plane."""
        x: Array = self.origin + points @ self.axes
        return self.expand(x) if self.expand else x

    def grid(self, size: int) -> Array:
        """The inputs at size × size points, edges included, row by row from the top left."""
        left, right, bottom, top = self.extent
        points = np.empty((size, size, 2))
        points[..., 0] = np.linspace(left, right, size)
        points[..., 1] = np.linspace(top, bottom, size)[:, None]
        return self.lift(points.reshape(-1, 2))


def plane_for(
    x: Array,
    heights: Array | None,
    names: list[str],
    expand: Callable[[Array], Array] | None,
    reach: float | None,
) -> Plane:
    width = x.shape[1]
    if width > 2:
        origin = x.mean(axis=0)
        axes, captured = principal_axes(x - origin)
        extent = bounds((x - origin) @ axes.T)
        labels = (say("data.first_component"), say("data.second_component"))
        return Plane("components", origin, axes, labels, extent, captured, expand)
    if width == 1:
        points = np.column_stack([x, np.zeros(len(x)) if heights is None else heights])
        labels = (names[0], "" if heights is None else say("data.target_axis"))
    else:
        points, labels = x, (names[0], names[1])
    extent = (-reach, reach, -reach, reach) if reach else bounds(points)
    kind: Literal["line", "inputs"] = "line" if width == 1 else "inputs"
    return Plane(kind, np.zeros(width), np.eye(2, width), labels, extent, 1.0, expand)


def principal_axes(centred: Array) -> tuple[Array, float]:
    """The two directions in which rows vary most, and the share of the variance along them.

    A few rounds of subspace iteration find them, since a full SVD of wide data takes seconds.
    """
    scaled = centred / (np.abs(centred).max() or 1)
    width = scaled.shape[1]
    basis = stream(0, "sample").standard_normal((width, min(width, 10)))
    for _ in range(5):
        basis, _ = np.linalg.qr(scaled.T @ (scaled @ basis))
    within = scaled @ basis
    variances, directions = np.linalg.eigh(within.T @ within)
    axes = (basis @ directions[:, :-3:-1]).T
    # Either sign is as good, so fix one: each axis's largest entry is positive.
    axes *= np.sign(axes[[0, 1], np.abs(axes).argmax(axis=1)])[:, None]
    total = np.vdot(scaled, scaled)
    return axes, min(1.0, float(variances[-2:].sum() / total)) if total else 1.0


def bounds(points: Array) -> tuple[float, float, float, float]:
    low, high = points.min(axis=0), points.max(axis=0)
    margin = np.where(high > low, 0.08 * (high - low), 1 + 0.1 * np.abs(high))
    (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
    return left, right, bottom, top
