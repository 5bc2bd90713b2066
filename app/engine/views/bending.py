"""A grid over the inputs, and the data on it, as each layer bends them."""

import numpy as np
from typing_extensions import TypedDict

from nncore import Network
from nncore.arrays import Array
from nncore.messages import say
from nncore.trace import layer_names

from ...data.projection import principal_axes
from ...jobs import Job
from ...wire import WireArray
from ..description import hidden_layer_number
from ..open_run import OpenRun
from ..pictures import column_ends
from ..scene import drawn

LINES, POINTS_ON_A_LINE = 9, 33
POINTS_DRAWN = 240


class BentPanel(TypedDict):
    name: str
    width: int
    captured: float
    points: WireArray
    """The grid's, and then the data's."""


class Bending(TypedDict):
    lines: int
    line_points: int
    labels: WireArray
    panels: list[BentPanel]


def grid_lines(opened: OpenRun) -> Array:
    """The inputs along 9 lines across the plane and then 9 down it, point after point."""
    side, skip = POINTS_ON_A_LINE, (POINTS_ON_A_LINE - 1) // (LINES - 1)
    grid = opened.data.plane.grid(side).reshape(side, side, -1)
    lines = np.concatenate([grid[::skip], grid.transpose(1, 0, 2)[::skip]])
    return lines.reshape(-1, grid.shape[-1])


def flatten(values: Array, like: Array) -> tuple[Array, float]:
    """Rows as points from −1 to 1, in proportion, and the share of their variance that shows.

    One or two neurons are the axes themselves. More are seen along their principal components,
    turned to lie as near to `like` as they can, so that the picture doesn't spin as it learns.
    """
    values = np.nan_to_num(values)
    values = values / (np.abs(values).max() or 1)
    if values.shape[1] > 2:
        centred = values - values.mean(axis=0)
        axes, captured = principal_axes(centred)
        points = centred @ axes.T
        left, _, right = np.linalg.svd(points.T @ like)
        points = points @ left @ right
    else:
        points, captured = values @ np.eye(values.shape[1], 2), 1.0
    points = points - (points.min(axis=0) + points.max(axis=0)) / 2
    reach = np.abs(points).max()
    # Any less is rounding error, which must not be magnified into a shape.
    return points / reach if reach > 1e-12 else np.zeros_like(points), captured


def panel_name(network: Network, place: int) -> str:
    if place == len(network.chain) - 1:
        return say("runs.panel_scores")
    number = hidden_layer_number(network, place)
    return say("runs.panel_hidden", number=number) if number else layer_names(network)[place]


def bending(opened: OpenRun) -> Job[Bending | None]:
    """A panel for the inputs and for each later column: the grid's points, then the data's."""
    network, data = opened.network, opened.data
    if not data.has_plane:
        return None
    x = np.concatenate([grid_lines(opened), data.train.sample(POINTS_DRAWN).x])
    plane, _ = flatten(data.plane.project(x), x)
    width, captured = len(data.plane.origin), data.plane.captured
    panels = [BentPanel(name=say("runs.panel_input"), width=width, captured=captured, points=plane)]
    ends = column_ends(network)
    network.set_training(False)
    for place, layer in enumerate(network.chain):
        yield
        x = layer.forward(x)
        if place in ends:
            points, captured = flatten(x, plane)
            name = panel_name(network, place)
            panels.append(
                {"name": name, "width": x.shape[1], "captured": captured, "points": points}
            )
    labels = drawn(data, data.train, POINTS_DRAWN)["labels"]
    return {"lines": 2 * LINES, "line_points": POINTS_ON_A_LINE, "labels": labels, "panels": panels}
