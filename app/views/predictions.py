"""Predictions set against the truth: a confusion matrix, or predicted against true values."""

from typing import Any

import numpy as np

from nncore.arrays import Array

from ..dataset import Split
from ..jobs import Job
from ..lab import Lab
from ..metrics import splits_of
from ..sizes import rows_per_slice

MOST_CLASSES = 20
POINTS_DRAWN = 300
LARGEST_DRAWN = 1e150


def scores_of(lab: Lab, split: Split) -> Job[Array]:
    rows, blocks = rows_per_slice(lab.network.flat.size), []
    for start in range(0, len(split), rows):
        if start:
            yield
        blocks.append(lab.network.predict(split.x[start : start + rows]))
    return np.concatenate(blocks)


def confusion(lab: Lab) -> Job[dict[str, Any] | None]:
    """For each split, `counts[true][predicted]`. Past 20 classes, the rest share the last place."""
    if lab.data.task != "classification":
        return None
    size = min(len(lab.data.output_names), MOST_CLASSES)
    result = {}
    for name, split in zip(("train", "test"), splits_of(lab, sample=True), strict=True):
        if len(split):
            scores = yield from scores_of(lab, split)
            true, predicted = np.minimum([split.t.argmax(axis=1), scores.argmax(axis=1)], size - 1)
            counts = np.bincount(true * size + predicted, minlength=size * size)
            result[name] = {"rows": len(split), "counts": counts.reshape(size, size)}
    return result


def fit(lab: Lab) -> Job[dict[str, Any] | None]:
    """For each split, the first target and its prediction, on at most 300 fixed rows."""
    if lab.data.task != "regression":
        return None
    result = {}
    for name, whole in (("train", lab.data.train), ("test", lab.data.test)):
        if len(split := whole.sample(POINTS_DRAWN)):
            y = lab.network.loss_layer.predict((yield from scores_of(lab, split)))[:, 0]
            true, predicted = (in_own_units(lab, values) for values in (split.t[:, 0], y))
            result[name] = {"rows": len(split), "true": true, "predicted": predicted}
    return result


def in_own_units(lab: Lab, values: Array) -> Array:
    if target := lab.spec.data.scaled_target:
        values = values * target.scale + target.center
    drawable: Array = np.nan_to_num(values).clip(-LARGEST_DRAWN, LARGEST_DRAWN)
    return drawable
