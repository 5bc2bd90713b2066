"""A built-in set in a few hundred bytes, since every visitor loads all of them."""

import numpy as np
from numpy.typing import NDArray

from ..data.dataset import Dataset
from ..engine.scene import drawn, target_scale

POINTS = 150
LEVELS = 44  # About one for each pixel of a thumbnail.


def thumbnail(data: Dataset) -> dict[str, NDArray[np.uint8]]:
    """`pixels` of one image, or `points`: rows of across, down and class, or target + LEVELS."""
    if data.image:
        three = data.train.x[data.train.t[:, 3].argmax()]
        return {"pixels": (LEVELS * three).round().astype(np.uint8).reshape(data.image)}
    some = drawn(data, data.train, POINTS)
    left, right, bottom, top = data.plane.extent
    places = (some["points"] - (left, top)) / (right - left, bottom - top)
    labels = some["labels"]
    if data.task == "regression":
        labels = LEVELS * (1 + labels / target_scale(data))
    return {"points": np.column_stack([LEVELS * places, labels]).round().astype(np.uint8)}
