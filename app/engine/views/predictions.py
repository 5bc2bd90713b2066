"""Predictions set against the truth: a confusion matrix, or predicted against true values."""

import numpy as np
from typing_extensions import TypedDict

from nncore.arrays import Array
from nncore.targets import UNSCORED

from ...data.dataset import Split
from ...jobs import Job
from ...wire import WireArray
from ..metrics import predicted_classes, splits_of
from ..open_run import OpenRun
from ..sizes import rows_per_slice

MOST_CLASSES = 20
POINTS_DRAWN = 300
LARGEST_DRAWN = 1e150


class Confusion(TypedDict):
    rows: int
    counts: WireArray
    """By true class, and then by predicted class."""


class Fit(TypedDict):
    rows: int
    true: WireArray
    predicted: WireArray


def scores_of(opened: OpenRun, split: Split) -> Job[Array]:
    rows, blocks = rows_per_slice(opened.cost.products), []
    for start in range(0, len(split), rows):
        if start:
            yield
        blocks.append(opened.network.predict(split.x[start : start + rows]))
    return np.concatenate(blocks)


def confusion(opened: OpenRun) -> Job[dict[str, Confusion] | None]:
    """For each split, `counts[true][predicted]`. Past 20 classes, the rest share the last place."""
    if opened.data.task != "classification":
        return None
    size = min(len(opened.data.output_names), MOST_CLASSES)
    result: dict[str, Confusion] = {}
    for name, split in zip(("train", "test"), splits_of(opened, sample=True), strict=True):
        if len(split):
            scores = yield from scores_of(opened, split)
            classes = np.array([opened.data.answers(split.t), predicted_classes(scores)])
            true, predicted = np.minimum(classes[:, classes[0] != UNSCORED], size - 1)
            counts = np.bincount(true * size + predicted, minlength=size * size)
            result[name] = {"rows": len(true), "counts": counts.reshape(size, size)}
    return result


def fit(opened: OpenRun) -> Job[dict[str, Fit] | None]:
    """For each split, the first target and its prediction, on at most 300 fixed rows."""
    if opened.data.task != "regression":
        return None
    result: dict[str, Fit] = {}
    for name, whole in (("train", opened.data.train), ("test", opened.data.test)):
        if len(split := whole.sample(POINTS_DRAWN)):
            y = opened.network.loss_layer.predict((yield from scores_of(opened, split)))[:, 0]
            true, predicted = (in_own_units(opened, values) for values in (split.t[:, 0], y))
            result[name] = {"rows": len(split), "true": true, "predicted": predicted}
    return result


def in_own_units(opened: OpenRun, values: Array) -> Array:
    if target := opened.spec.data.scaled_target:
        values = values * target.scale + target.center
    drawable: Array = np.nan_to_num(values).clip(-LARGEST_DRAWN, LARGEST_DRAWN)
    return drawable
