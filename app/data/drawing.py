"""Strokes of a pen, made into an image like those of the data."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nncore.arrays import Array, Shape

from ..wire import ByteArray

Stroke = Sequence[Sequence[float]]
"""The points that the pen passed, each as across and down, in any unit."""

FAINT = 0.05


class Hand(NamedTuple):
    """How the data's images are written. Lengths are in pixels."""

    paper: float
    ink: float
    box: float
    """The longer side of what is written: 20 in MNIST."""
    pen: float
    """A stroke's width."""


def to_levels(images: Array) -> ByteArray:
    """Pixels from 0 to 1, as the page draws them."""
    levels: ByteArray = (255 * images.clip(0, 1)).round().astype(np.uint8)
    return levels


def hand_of(images: Array) -> Hand:
    """Measured on some images, given as (N, C, H, W)."""
    grey = images.mean(axis=1)
    paper = float(np.median(grey[:, [0, -1]][:, :, [0, -1]]))
    ink = float(max(grey.max(), grey.min(), key=lambda level: abs(level - paper)))
    inked = np.abs(grey - paper) / (abs(ink - paper) or 1)
    lines = [(inked > FAINT).any(axis=axis).sum(axis=1) for axis in (1, 2)]
    box = max(3.0, float(np.median(np.maximum(*lines))))
    # A stroke's area is its width times its length, and its outline is twice its length.
    outline = np.hypot(*np.gradient(np.pad(inked, [(0, 0), (1, 1), (1, 1)]), axis=(1, 2))).sum()
    return Hand(paper, ink, box, float(np.clip(2 * inked.sum() / (outline or 1), 1, box / 5)))


def coverage(starts: Array, ends: Array, pen: float, shape: Shape) -> Array:
    """How much of each pixel the pen inks, in going from each start to its end."""
    centres = np.moveaxis(np.indices(shape)[::-1], 0, -1)[:, :, None] + 0.5
    way, offset = ends - starts, centres - starts
    along = (offset * way).sum(axis=-1) / np.maximum((way * way).sum(axis=-1), 1e-12)
    apart = np.linalg.norm(offset - along.clip(0, 1)[..., None] * way, axis=-1).min(axis=-1)
    inked: Array = (pen / 2 + 0.5 - apart).clip(0, 1)
    return inked


def drawn_like(strokes: Sequence[Stroke], images: Array) -> Array:
    """One more of `images`, made as MNIST's were: the drawing is fitted into a box, keeping its
    aspect, and then moved so that its centre of mass is in the middle.
    """
    hand, (channels, *shape) = hand_of(images), images.shape[1:]
    starts = np.concatenate([np.array(stroke) for stroke in strokes])
    ends = np.concatenate([np.array([*stroke[1:], stroke[-1]]) for stroke in strokes])
    low, high, size = starts.min(axis=0), starts.max(axis=0), np.array(shape[::-1])
    scale = (hand.box - hand.pen) / max(float((high - low).max()), 1e-9)
    starts, ends = ((points - (low + high) / 2) * scale + size / 2 for points in (starts, ends))

    inked = coverage(starts, ends, hand.pen, tuple(shape))
    mass = (np.indices(shape)[::-1] + 0.5).reshape(2, -1) @ inked.ravel() / inked.sum()
    room = np.maximum(0, size - (high - low) * scale - hand.pen) / 2
    shift = (size / 2 - mass).clip(-room, room)
    inked = coverage(starts + shift, ends + shift, hand.pen, tuple(shape))
    return np.tile(hand.paper + (hand.ink - hand.paper) * inked, (channels, 1, 1))
