"""The loss over a plane through the present weights, with the path of training seen on it."""

from collections.abc import Iterable, Sequence

import numpy as np
from typing_extensions import TypedDict

from nncore.arrays import Array
from nncore.messages import say
from nncore.updater import mask

from ..engine.metrics import sample_of
from ..engine.open_run import OpenRun, fill
from ..engine.run import Run
from ..engine.sizes import PRODUCTS_PER_SLICE
from ..errors import Refusal
from ..jobs import Job
from ..schema import quoted
from ..wire import WireArray, finite_or_none
from .stacks import Stacks, products

SIZES = (41, 31, 21, 15, 11)
MOST_PRODUCTS = 600 * PRODUCTS_PER_SLICE
MOVERS_NAMED = 200
MARGIN = 0.25
NUDGE = 1e-6


class Landscape(TypedDict):
    x: list[float]
    y: list[float]
    losses: list[list[float | None]]
    """A row for each of `y`."""
    sampled: bool
    here: list[float]
    loss: float | None
    gradient: list[float] | None
    path: list[list[float]]
    captured: float | None
    directions: list[dict[str, WireArray]]
    weights: Sequence[str] | None
    movers: list[str]
    """The weights that moved most."""


def landscape(
    run: Run,
    path: Sequence[dict[str, Array]] = (),
    weights: Sequence[str] | None = None,
    aspect: float = 1.0,
) -> Job[Landscape]:
    """The plane is that of two `weights`, such as W1.0.2, or else the path's two main directions.

    Missing weights are those that moved most. A point (a, b) stands for the present parameters
    with their components along the two `directions` changed from `here` to a and b.
    """
    opened = OpenRun.open(run)
    present, split = opened.network.flat.copy(), sample_of(opened, opened.data.train)
    offsets = yield from offsets_of(opened, path)
    movers = names_of(opened, np.argsort(-np.ptp(offsets, axis=0), kind="stable")[:MOVERS_NAMED])
    if weights is None:
        axes, here = main_directions(offsets), np.zeros(2)
    else:
        weights = [*weights, *(name for name in movers if name not in weights)][:2]
        axes = weight_directions(opened, weights)
        here = axes @ present
    yield

    stacks = Stacks(opened)

    def losses_at(points: Iterable[Sequence[float] | Array]) -> Job[Array]:
        flats = (present + (point - here) @ axes for point in points)
        return (yield from stacks.scores(flats, split)).loss

    seen = offsets @ axes.T
    size = next(
        (n for n in SIZES if n * n * products(opened, len(split)) <= MOST_PRODUCTS), SIZES[-1]
    )
    across, up = grid_around(here + seen, aspect, size)
    grid = yield from losses_at((a, b) for b in up for a in across)
    nudge = NUDGE * (across[-1] - across[0])
    loss, *near = yield from losses_at(here + nudge * np.vstack([[0, 0], np.eye(2), -np.eye(2)]))
    gradient = (np.array(near[:2]) - near[2:]) / (2 * nudge)
    return {
        "x": across.tolist(),
        "y": up.tolist(),
        "losses": [list(map(finite_or_none, row)) for row in grid.reshape(size, size).tolist()],
        "sampled": split is not opened.data.train,
        "here": here.tolist(),
        "loss": finite_or_none(loss),
        "gradient": gradient.tolist() if np.isfinite(gradient).all() else None,
        "path": (here + seen[:-1]).tolist(),
        "captured": share_seen(offsets, seen),
        "directions": [opened.network.unflatten(axis) for axis in axes],
        "weights": weights,
        "movers": movers,
    }


def offsets_of(opened: OpenRun, path: Sequence[dict[str, Array]]) -> Job[Array]:
    """Each point of the path less the present parameters, and then a row of zeros for those."""
    present = opened.network.flat
    if present.size < 2:
        raise Refusal("invalid", say("compare.too_few_parameters"))
    rows = []
    for number, params in enumerate(path):
        point = np.empty(present.size)
        fill(opened.network.unflatten(point), params, f"path.{number}")
        rows.append(point - present)
        if number % max(1, 100_000 // present.size) == 0:
            yield
    offsets = np.array([*rows, np.zeros(present.size)])
    if not np.isfinite(np.vdot(offsets, offsets) + np.vdot(present, present)):
        raise Refusal("invalid", say("compare.weights_too_large"))
    return offsets


def main_directions(offsets: Array) -> Array:
    """Two unit rows, whose plane holds more of the offsets' squared length than any other.

    A path has far fewer points than a large network has parameters, so the eigenvectors are found
    among the points.
    """
    _, vectors = np.linalg.eigh(offsets @ offsets.T)
    leading = np.zeros((offsets.shape[1], 2))
    leading[:, : len(offsets)] = offsets.T @ vectors[:, :-3:-1]
    axes: Array = np.linalg.qr(leading).Q.T
    # Either sign is as good, so the path is made to begin at the lower left.
    return axes * np.where(axes @ offsets[0] > 0, -1.0, 1.0)[:, None]


def share_seen(offsets: Array, seen: Array) -> float | None:
    """The share of the path's squared distance from the present weights that lies in the plane."""
    total = float(np.vdot(offsets, offsets))
    return min(1.0, float(np.vdot(seen, seen)) / total) if total else None


def weight_directions(opened: OpenRun, names: Sequence[str]) -> Array:
    try:
        axes = np.array([mask(opened.network, [name]) for name in names])
    except ValueError as error:
        raise Refusal("invalid", say("requests.fault_at", place="weights", fault=error)) from None
    if not np.array_equal(axes @ axes.T, np.eye(2)):
        raise Refusal("invalid", say("compare.not_two_weights", weights=quoted(list(names))))
    return axes


def names_of(opened: OpenRun, places: Iterable[int]) -> list[str]:
    """W1.0.2 and the like, for places in the flat array."""
    shapes = opened.network.shapes
    starts = np.cumsum([0, *(param.size for param in opened.network.params)])
    names = []
    for place in places:
        which = int(np.searchsorted(starts, place, side="right")) - 1
        name = list(shapes)[which]
        index = np.unravel_index(place - starts[which], shapes[name])
        names.append(".".join([name, *map(str, index)]))
    return names


def grid_around(points: Array, aspect: float, size: int) -> tuple[Array, Array]:
    """Coordinates for a rectangle around the points, `aspect` times as wide as it is high."""
    centre, shape = (points.min(axis=0) + points.max(axis=0)) / 2, np.array([aspect, 1.0])
    reach = (1 + 2 * MARGIN) * (np.ptp(points, axis=0) / shape).max() / 2
    least = 1e-6 * (1 + np.abs(centre).max())  # Closer points would differ by rounding alone.
    half = shape * (reach if reach > least else max(3.0, least))
    across, up = np.linspace(centre - half, centre + half, size, axis=1)
    return across, up
