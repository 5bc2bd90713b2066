"""Where each activation is flat, found by running it."""

from typing import NamedTuple

import numpy as np

from nncore import ACTIVATIONS, Layer

# A slope is flat below this share of the activation's steepest: where |tanh| passes 0.98, say.
FLAT = 0.04


class Profile(NamedTuple):
    """An activation's steepest slope, and whether it is flat far to each side."""

    steepest: float
    flat_left: bool
    flat_right: bool


def profile_of(layer: Layer) -> Profile:
    x = np.concatenate([[-100], np.arange(-5, 5, 0.25), [100]])
    layer.forward(x)
    slopes = np.abs(layer.backward(np.ones_like(x)))
    steepest = float(slopes.max())
    return Profile(steepest, *(bool(end < FLAT * steepest) for end in slopes[[0, -1]]))


PROFILES = {name: profile_of(kind()) for name, kind in ACTIVATIONS.items()}
RECTIFIERS = {name for name, each in PROFILES.items() if each.flat_left and not each.flat_right}
# By the class's name, so that a user's own Sigmoid counts too.
STEEPEST_OF_BOUNDED = {
    ACTIVATIONS[name].__name__: each.steepest
    for name, each in PROFILES.items()
    if each.flat_left and each.flat_right
}
