"""What can be read off a run and its curves, without training it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from nncore.arrays import Array

from ..data.dataset import Split
from ..engine.health import Activity, activities
from ..engine.metrics import Metrics, guessing_loss, sample_of
from ..engine.open_run import OpenRun
from ..engine.sizes import rows_at_once
from .past import Past

ROWS = 256
RECENT_POINTS = 8
# With a loss under this share of guessing's, whatever is inside a network is doing no harm.
LEARNED = 0.3


class Curve(NamedTuple):
    step: Array
    rate: Array
    train: Array
    test: Array
    """Zeros, if there is no test data."""

    def where(self, chosen: NDArray[np.bool | np.intp] | slice) -> "Curve":
        return Curve(*(column[chosen] for column in self))

    def since(self, step: float) -> "Curve":
        return self.where(self.step >= step)

    def last(self, count: int) -> "Curve":
        return self.where(slice(-count, None))


@dataclass
class Measurements:
    opened: OpenRun
    past: Past
    metrics: Metrics
    overflows: bool

    def bar(self, to_appear: float, to_stay: float) -> float:
        """A threshold. A fault stays on less evidence than it appears on, so it can't flicker."""
        return to_stay if self.past.showing else to_appear

    @cached_property
    def loss(self) -> float:
        loss = self.metrics["train_loss"]
        return np.inf if loss is None else loss

    @cached_property
    def curve(self) -> Curve:
        past = self.past
        columns = [past.step, past.rate, past.train_loss, past.test_loss or [0] * len(past.step)]
        table = np.array(columns, dtype=float).clip(0, 1e300)
        return Curve(*table[:, table[0] <= self.opened.step])

    @property
    def changed(self) -> int:
        return min(self.past.changed, self.opened.step)

    @property
    def age(self) -> int:
        """How many updates it has taken with its present settings."""
        return self.opened.step - self.changed

    @cached_property
    def recent(self) -> Curve:
        """The last points, of the second half of those updates."""
        return self.curve.since(self.changed + (self.age + 1) / 2).last(RECENT_POINTS)

    @cached_property
    def level(self) -> float:
        """The typical training loss of late."""
        return np.inf if self.overflows else float(np.median([self.loss, *self.recent.train]))

    @cached_property
    def test_level(self) -> float | None:
        now, recent = self.metrics["test_loss"], self.recent.test
        return now and float(np.median([now, *recent[recent > 0]]))

    @cached_property
    def smooth_test(self) -> Array:
        """The test loss as a running median, which lacks the first two points and the last two."""
        return np.asarray(np.median(sliding_window_view(self.curve.test, 5), axis=1))

    @property
    def best_point(self) -> int:
        """The place in the curve around which the test loss was lowest."""
        return int(self.smooth_test.argmin()) + 2

    @cached_property
    def guessing(self) -> float:
        """The loss of the best answer that ignores the inputs."""
        split = sample_of(self.opened, self.opened.data.train)
        # Where all targets are the same, guessing is perfect, and no measure of anything.
        return guessing_loss(self.opened, split) if np.ptp(split.t, axis=0).any() else 1.0

    @property
    def learned_level(self) -> float:
        return self.bar(LEARNED, 0.22) * self.guessing

    @property
    def learned(self) -> bool:
        return self.level < self.learned_level

    @property
    def rows(self) -> Split:
        """Those on which the layers are looked into."""
        return self.opened.data.train.sample(rows_at_once(self.opened.cost, ROWS))

    @cached_property
    def hidden(self) -> list[Activity]:
        return activities(self.opened.network, self.rows.x, self.opened.data.axes)
