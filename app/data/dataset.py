"""Data as the lab uses it, wherever it came from."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from nncore.arrays import Array, Indices, Shape, one_row_each
from nncore.axes import MAPS, NEURONS, Axes
from nncore.streams import stream

from .projection import Plane, plane_for
from .tokens import Language


@dataclass(frozen=True, eq=False)
class Split:
    """Inputs and targets, a row for each sample. Classes are one-hot, and tokens are numbers."""

    x: Array
    t: Array
    file_rows: Indices | None = None
    """Where each is in a table's file."""
    _samples: dict[int, "Split"] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.x)

    def sample(self, count: int) -> "Split":
        """At most `count` rows, always the same ones."""
        if len(self) <= count:
            return self
        if count not in self._samples:
            rows = np.sort(stream(0, "sample").choice(len(self), count, replace=False))
            self._samples[count] = Split(self.x[rows], self.t[rows])
        return self._samples[count]

    @cached_property
    def largest(self) -> float:
        """The size of the largest number in it."""
        return max(float(max(-a.min(initial=0), a.max(initial=0))) for a in (self.x, self.t))


@dataclass(frozen=True, eq=False)
class Dataset:
    """Where later inputs are made from the first `coordinates`, `expand` makes them."""

    train: Split
    test: Split
    task: Literal["classification", "regression"]
    input_names: list[str]
    output_names: list[str]
    image: tuple[int, int, int] | None = None
    """The channels, rows and columns that a sample's inputs are."""
    coordinates: int | None = None
    expand: Callable[[Array], Array] | None = None
    reach: float | None = None
    """Half the side of the square to draw, where it shouldn't follow the points."""
    held_out: Split | None = None
    """Rows of the training part that aren't trained on, by which the best weights are chosen."""
    note: str | None = None
    """What whoever opens the run should be told about its data."""
    axes: Axes = NEURONS
    """What the axes of one sample count."""
    language: Language | None = None
    """Where the inputs and the targets are tokens."""

    @property
    def shape(self) -> Shape:
        """Of one sample's inputs."""
        return self.train.x.shape[1:]

    @property
    def outputs(self) -> int:
        return len(self.language.tokens) if self.language else self.train.t.shape[1]

    def answers(self, t: Array) -> Array | Indices:
        """Targets as they are said: classes and tokens by their numbers, and other rows whole."""
        if self.language:
            return t.astype(int)
        return t.argmax(axis=1) if self.task == "classification" else t

    @property
    def has_plane(self) -> bool:
        """Whether a flat slice through the inputs is worth drawing."""
        return self.axes == NEURONS and self.image is None

    @cached_property
    def as_maps(self) -> "Dataset":
        """The same numbers, with each image as (channels, rows, columns)."""
        if self.image is None:
            return self
        shape = -1, *self.image
        splits = {name: getattr(self, name) for name in ("train", "test", "held_out")}
        shaped: dict[str, Any] = {
            name: replace(split, x=split.x.reshape(shape))
            for name, split in splits.items()
            if split is not None
        }
        return replace(self, **shaped, axes=MAPS)

    @cached_property
    def plane(self) -> Plane:
        shown = [split.sample(1000) for split in (self.train, self.test)]
        x = one_row_each(np.concatenate([split.x for split in shown]))[:, : self.coordinates]
        t = np.concatenate([split.t for split in shown])
        heights = t[:, 0] if self.task == "regression" else None
        return plane_for(x, heights, self.input_names, self.expand, self.reach)
