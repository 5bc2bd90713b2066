"""What a network makes of images: those that it still gets wrong, and one that it is shown."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from typing_extensions import TypedDict

from nncore.arrays import Array
from nncore.messages import say

from ...data.dataset import Split
from ...data.drawing import Stroke, drawn_like, to_levels
from ...errors import Refusal
from ...jobs import Job
from ...wire import ByteArray, WireArray
from ..metrics import predicted_classes
from ..open_run import OpenRun
from .predictions import in_own_units, scores_of

MOST_JUDGED, MOST_SHOWN = 2000, 40
IMAGES_MEASURED = 200


class Misread(TypedDict):
    row: int
    truth: str
    guess: str


class WrongImages(TypedDict):
    split: Literal["train", "test"]
    """The training images are judged only where there are no others."""
    rows: int
    wrong: int | None
    """None for a regression, where those that are furthest off are shown."""
    shown: list[Misread]
    pixels: ByteArray
    """Of those shown, as (N, C, H, W)."""


class ReadImage(TypedDict):
    x: WireArray
    """The inputs, flat, as the network takes them."""
    pixels: ByteArray
    """The same to draw, as (1, C, H, W)."""
    guess: str
    probability: float | None
    truth: str | None
    """A drawing has none."""


def judged(opened: OpenRun) -> Split:
    data = opened.data
    if data.image is None:
        raise Refusal("invalid", say("data.not_images"))
    return (data.test if len(data.test) else data.train).sample(MOST_JUDGED)


def as_images(opened: OpenRun, x: Array) -> Array:
    return x.reshape(len(x), *(opened.data.image or ()))


def pixels_of(opened: OpenRun, x: Array) -> ByteArray:
    return to_levels(as_images(opened, x))


def answers(opened: OpenRun, y: Array) -> list[str]:
    """For each row of outputs or targets, its class's name or its value."""
    if opened.data.task == "classification":
        return [opened.data.output_names[k] for k in predicted_classes(y)]
    return [f"{value:.3g}" for value in in_own_units(opened, y[:, 0])]


def finite_scores(opened: OpenRun, split: Split) -> Job[Array]:
    scores = yield from scores_of(opened, split)
    if not np.isfinite(scores).all():
        raise Refusal("overflow", say("runs.loss_overflows"))
    return scores


def wrong_images(opened: OpenRun) -> Job[WrongImages]:
    """The classes take turns, in an order that training doesn't change."""
    split, wrong = judged(opened), None
    y = yield from finite_scores(opened, split)
    if opened.data.task == "classification":
        rows = np.flatnonzero(predicted_classes(y) != split.t.argmax(axis=1))
        turns = (split.t.cumsum(axis=0) * split.t).sum(axis=1)
        rows, wrong = rows[np.argsort(turns[rows], kind="stable")], len(rows)
    else:
        y = opened.network.loss_layer.predict(y)
        rows = np.argsort(-np.abs(y - split.t)[:, 0])
    rows = rows[:MOST_SHOWN]
    each = zip(rows.tolist(), answers(opened, split.t[rows]), answers(opened, y[rows]), strict=True)
    return {
        "split": "test" if len(opened.data.test) else "train",
        "rows": len(split),
        "wrong": wrong,
        "shown": [{"row": row, "truth": truth, "guess": guess} for row, truth, guess in each],
        "pixels": pixels_of(opened, split.x[rows]),
    }


def read_image(opened: OpenRun, strokes: Sequence[Stroke], row: int) -> Job[ReadImage]:
    """The drawing, or without one the judged image in `row`, counted round and round."""
    split = judged(opened)
    x, t = (each[[row % len(split)]] for each in (split.x, split.t))
    if strokes:
        like = as_images(opened, opened.data.train.sample(IMAGES_MEASURED).x)
        x = drawn_like(strokes, like).reshape(x.shape)
    scores = yield from finite_scores(opened, Split(x, t))
    y = opened.network.loss_layer.predict(scores)
    classified = opened.data.task == "classification"
    return {
        "x": x.ravel(),
        "pixels": pixels_of(opened, x),
        "guess": answers(opened, scores if classified else y)[0],
        "probability": float(y.max()) if classified and 0 <= y.min() <= y.max() <= 1 else None,
        "truth": None if strokes else answers(opened, t)[0],
    }
