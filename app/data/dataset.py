"""Data as the lab uses it, wherever it came from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from nncore.arrays import Array, Indices
from nncore.streams import stream

from .projection import Plane, plane_for


@dataclass(frozen=True, eq=False)
class Split:
    """Inputs and targets, a row for each sample. Classes are one-hot."""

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
    image: tuple[int, int] | None = None
    coordinates: int | None = None
    expand: Callable[[Array], Array] | None = None
    reach: float | None = None
    """Half the side of the square to draw, where it shouldn't follow the points."""
    held_out: Split | None = None
    """Rows of the training part that aren't trained on, by which the best weights are chosen."""
    note: str | None = None
    """What whoever opens the run should be told about its data."""

    @cached_property
    def plane(self) -> Plane:
        shown = [split.sample(1000) for split in (self.train, self.test)]
        x = np.concatenate([split.x for split in shown])[:, : self.coordinates]
        t = np.concatenate([split.t for split in shown])
        heights = t[:, 0] if self.task == "regression" else None
        return plane_for(x, heights, self.input_names, self.expand, self.reach)
