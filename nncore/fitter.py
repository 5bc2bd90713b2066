"""Where a network that is being built has got to, which is all that a new layer needs to know."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array, Shape, written
from .axes import MAPS, SEQUENCE
from .convolution import Flatten
from .initializers import INITIALIZERS, Draw
from .layers import Affine, Layer
from .messages import say
from .windows import Window, Windows

Listed = Iterable[Mapping[str, Any]]


class Made(NamedTuple):
    layer: Layer
    shape: Shape
    """Of what it gives for one sample."""


class Misfit(ValueError):
    """A layer can't take what comes before it. `place` counts the listed layers from 0, in the
    order in which they are written.
    """

    def __init__(self, cause: str, place: int) -> None:
        super().__init__(cause)
        self.place = place


class TooLarge(Misfit):
    pass


@dataclass
class Fitter(ABC):
    """What the layers so far give, and first weights that fit it."""

    shape: Shape
    """Of one sample, as the next layer will get it."""
    init: str = "normal"
    dropout: float = 0.0
    """It follows each activation."""
    draw: Draw = np.random.standard_normal
    affine: type[Affine] = Affine
    most_numbers: float = math.inf
    """Of all the weights, and of any one output. Past it, `TooLarge` comes before the arrays."""
    vocabulary: int = 0
    """While the values are tokens, and not yet vectors: how many there are to tell apart."""
    numbers: int = field(default=0, init=False)
    shapes: dict[Layer, Shape] = field(default_factory=dict, init=False)
    """Of what layers give, at any depth. One that isn't here gives the shape that it takes."""
    layers: list[Layer] = field(default_factory=list, init=False)
    made: list[Made] = field(default_factory=list, init=False)
    """One for each listed layer so far."""

    @abstractmethod
    def build_inside(self, listed: Listed) -> list[Layer]:
        """Layers that must give the shape that they take."""

    @abstractmethod
    def unlisted(self, *listed: Mapping[str, Any]) -> list[Any]:
        """The parts of a listed layer."""

    def check_size(self, numbers: int) -> None:
        if numbers > self.most_numbers:
            raise TooLarge(say("core.layer_too_large", numbers=numbers), len(self.made) - 1)

    def first_weights(self, inputs: int, outputs: int) -> tuple[Array, Array]:
        self.numbers += inputs * outputs
        self.check_size(self.numbers)
        return INITIALIZERS[self.init](self.draw, inputs, outputs)

    @staticmethod
    def has_maps(shape: Shape) -> bool:
        return len(shape) == len(MAPS)

    @property
    def width(self) -> int:
        """The values in a row. A layer that asks needs rows, so any maps are flattened for it."""
        if self.has_maps(self.shape):
            self.layers.append(Flatten())
            self.shape = (math.prod(self.shape),)
        return self.shape[-1]

    @property
    def channels(self) -> int:
        """Or neurons, where there are no maps."""
        return self.shape[0 if self.has_maps(self.shape) else -1]

    @property
    def sequence(self) -> Shape:
        """How many tokens there are, and the length of each one's vector."""
        if len(self.shape) != len(SEQUENCE):
            raise ValueError(say("words.needs_sequence", shape=written(self.shape)))
        return self.shape

    def weights(self, outputs: int) -> tuple[Array, Array]:
        inputs = self.width
        self.shape = (*self.shape[:-1], outputs)
        return self.first_weights(inputs, outputs)

    def slide(self, size: int, stride: int, pad: int) -> None:
        if not self.has_maps(self.shape):
            raise ValueError(say("core.needs_maps", count=self.shape[-1]))
        windows = Windows((0, *self.shape), Window(size, size, stride, pad))
        self.shape = windows.channels, windows.down, windows.across
