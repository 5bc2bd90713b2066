"""A built-in set in a few hundred bytes, since every visitor loads all of them."""

from typing import NotRequired

import numpy as np
from typing_extensions import TypedDict

from nncore.arrays import Array

from ..data.dataset import Dataset
from ..engine.scene import drawn, target_scale
from ..wire import ByteArray

POINTS = 150
LEVELS = 44  # About one for each pixel of a thumbnail.


class Thumbnail(TypedDict):
    levels: int
    pixels: NotRequired[ByteArray]
    """Of one image."""
    points: NotRequired[ByteArray]
    """Rows of across, down, and the class or the target + `levels`."""


def of_image(pixels: Array) -> Thumbnail:
    return {"levels": LEVELS, "pixels": (LEVELS * pixels).round().astype(np.uint8)}


def thumbnail(data: Dataset) -> Thumbnail:
    if data.image:
        three = data.train.x[data.train.t[:, 3].argmax()]
        return of_image(three.reshape(data.image[1:]))
    some = drawn(data, data.train, POINTS)
    left, right, bottom, top = data.plane.extent
    places = (some["points"] - (left, top)) / (right - left, bottom - top)
    labels = some["labels"]
    if data.task == "regression":
        labels = LEVELS * (1 + labels / target_scale(data))
    points = np.column_stack([LEVELS * places, labels]).round().astype(np.uint8)
    return {"levels": LEVELS, "points": points}
