"""What the page needs once for a set-up: the layers, the names and the points to draw."""

import math
from typing import Literal

import numpy as np
from typing_extensions import TypedDict

from nncore.arrays import Array, Indices, one_row_each
from nncore.attention import MASKED
from nncore.trace import layer_kind

from ..data.dataset import Dataset, Split
from ..spec.text import Cut, Predicts
from ..wire import WireArray
from .description import Layer, describe
from .first_weights import Doubt, doubt_about, ends_of
from .metrics import Figures, counting_pairs, guessing
from .open_run import OpenRun
from .rates import suggested_rates
from .stages import Stage, stages_of

POINTS_DRAWN = {"train": 2000, "test": 500}


class PlaneView(TypedDict):
    kind: Literal["inputs", "line", "components"]
    names: list[str]
    extent: list[float]
    """Left, right, bottom, top."""
    captured: float


class DrawnPoints(TypedDict):
    rows: int
    """How many there are in all."""
    points: WireArray
    labels: WireArray
    """Each point's class, or the first of its targets."""


class TextView(TypedDict):
    """The tokens' labels are the scene's `output_names`."""

    by: Cut
    predicts: Predicts
    pairs: Figures | None
    """What counting pairs of tokens scores, where each next token is predicted."""
    masked: float
    """The score that stands for −∞ after a mask."""


class Scene(TypedDict):
    input_shape: list[int]
    """Of one sample."""
    input_axes: list[str]
    layers: list[Layer]
    work: int
    """For one sample, in multiplications. A dense network takes one for each parameter."""
    stages: list[Stage]
    loss: str
    task: Literal["classification", "regression"]
    input_names: list[str]
    output_names: list[str]
    image: tuple[int, int] | None
    """The rows and columns of each channel, where the inputs are pixels."""
    text: TextView | None
    """Where the inputs and the targets are tokens."""
    plane: PlaneView
    target_scale: float
    train: DrawnPoints
    test: DrawnPoints
    rates: dict[str, float]
    """The suggested rate for each optimiser."""
    doubt: Doubt | None
    guessing: Figures | None
    """What a model that ignored its inputs would score."""
    note: str | None
    """What whoever opens the run should be told about its data."""


def scene(opened: OpenRun) -> Scene:
    data, plane = opened.data, opened.data.plane
    return {
        "input_shape": list(data.shape),
        "input_axes": list(data.axes),
        "layers": describe(opened.network, data.train.x[:2], data.axes),
        "work": opened.cost.products,
        "stages": stages_of(opened.network),
        "loss": layer_kind(opened.network.loss_layer),
        "task": data.task,
        "input_names": data.input_names,
        "output_names": data.output_names,
        "image": data.image and data.image[1:],
        "text": text_view(opened),
        "plane": {
            "kind": plane.kind,
            "names": list(plane.names),
            "extent": list(plane.extent),
            "captured": plane.captured,
        },
        "target_scale": target_scale(data),
        "train": drawn(data, data.train, POINTS_DRAWN["train"]),
        "test": drawn(data, data.test, POINTS_DRAWN["test"]),
        "rates": suggested_rates(opened.spec, data),
        "doubt": None if opened.has_user_model else doubt_about(opened.spec.net, ends_of(data)),
        "guessing": None if opened.has_user_model else guessing(opened),
        "note": data.note,
    }


def text_view(opened: OpenRun) -> TextView | None:
    if not (language := opened.data.language):
        return None
    pairs = counting_pairs(opened)
    return {"by": language.by, "predicts": language.predicts, "pairs": pairs, "masked": MASKED}


def first_of_each(t: Array | Indices) -> Array:
    return one_row_each(np.asarray(t))[:, 0]


def target_scale(data: Dataset) -> float:
    """The value that is drawn in full colour."""
    return float(abs(first_of_each(data.train.sample(POINTS_DRAWN["train"]).t)).max()) or 1.0


def points_of(data: Dataset, x: Array, t: Array) -> Array:
    return data.plane.project(x, t[:, 0] if data.task == "regression" else None)


def drawn(data: Dataset, split: Split, most: int) -> DrawnPoints:
    some = split.sample(0 if data.language else most)  # Tokens lie nowhere on a plane.
    labels = first_of_each(data.answers(some.t))
    points = points_of(data, some.x, some.t)
    # A millionth of the plane places a point well enough, and halves the reply.
    left, right, bottom, top = data.plane.extent
    places = 6 - math.floor(math.log10(max(min(right - left, top - bottom), 1e-100)))
    points = np.round(points, places)
    return {"rows": len(split), "points": points, "labels": labels}
