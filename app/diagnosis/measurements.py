"""The measurements that every check reads."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nncore.arrays import Array

from ..engine.health import Activity, activities
from ..engine.metrics import Metrics, guessing_loss, sample_of
from ..engine.open_run import OpenRun
from ..engine.rates import suggested_rates
from .past import Past

ROWS = 256
FEWEST_UPDATES = 150


class Curve(NamedTuple):
    step: Array
    rate: Array
    train: Array
    test: Array
    """Zeros, if there is no test data."""

    def since(self, step: float) -> "Curve":
        return Curve(*(column[self.step >= step] for column in self))

    def last(self, count: int) -> "Curve":
        return Curve(*(column[-count:] for column in self))


class Trend(NamedTuple):
    """The typical loss in the third quarter of a stretch of training, and in its last."""

    before: float
    after: float
    updates: int


@dataclass
class Measurements:
    opened: OpenRun
    past: Past
    metrics: Metrics
    overflows: bool
    shown: bool = False
    """Whether the fault that is being considered was found last time."""

    def bar(self, to_appear: float, to_stay: float) -> float:
        """A threshold. A fault stays on less evidence than it appears on, so it can't flicker."""
        return to_stay if self.shown else to_appear

    @cached_property
    def loss(self) -> float:
        loss = self.metrics["train_loss"]
        return np.inf if loss is None else loss

    @cached_property
    def usual_rate(self) -> float:
        spec = self.opened.spec
        return suggested_rates(spec, self.opened.data)[spec.train.optimizer]

    @property
    def hasty(self) -> bool:
        return self.opened.rate > 3 * self.usual_rate

    @cached_property
    def curve(self) -> Curve:
        past = self.past
        columns = [past.step, past.rate, past.train_loss, past.test_loss or [0] * len(past.step)]
        table = np.array(columns, dtype=float)
        return Curve(*table[:, table[0] <= self.opened.step])

    @cached_property
    def guessing(self) -> float:
        """The loss of the best answer that ignores the inputs."""
        split = sample_of(self.opened, self.opened.data.train)
        # Where all targets are the same, guessing is perfect, and no measure of anything.
        return guessing_loss(self.opened, split) if np.ptp(split.t, axis=0).any() else 1.0

    @property
    def learned(self) -> bool:
        """Its loss is a small share of guessing's, so whatever is inside it is doing no harm."""
        typical = np.median([self.loss, *self.curve.last(6).train])
        return bool(typical < self.bar(0.3, 0.22) * self.guessing)

    @property
    def hampered(self) -> bool:
        """It is far from learned. A penalty switches spare neurons off, so it raises the bar."""
        train = self.opened.spec.train
        share = self.bar(0.8, 0.7) if train.l1 or train.l2 else self.bar(0.4, 0.3)
        return self.loss > share * self.guessing

    def trend(self, start: int = 0) -> Trend | None:
        """How the loss has gone since step `start`, if that is long enough to tell."""
        span = self.opened.step - start
        late = self.curve.since(start + span / 2)
        if span < FEWEST_UPDATES or len(late.step) < 4:
            return None
        before, after = (float(np.median(half)) for half in np.array_split(late.train, 2))
        return Trend(before, after, span // 4)

    @property
    def stuck(self) -> bool:
        """It hasn't learned, and has stopped getting better."""
        trend = self.trend()
        if self.learned or not trend:
            return False
        return trend.after > self.bar(0.97, 0.75) * trend.before

    @cached_property
    def x(self) -> Array:
        return self.opened.data.train.sample(ROWS).x

    @cached_property
    def hidden(self) -> list[Activity]:
        return activities(self.opened.network, self.x)

    def stuck_at(self) -> str:
        return f"The loss is {self.loss:.3g}, where ignoring the inputs gives {self.guessing:.3g}."
