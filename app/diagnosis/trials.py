"""Training copies of a run, each with one change, within a budget of work."""

from statistics import median
from time import perf_counter
from typing import Any

from ..engine.metrics import Metrics, measure, splits_of
from ..engine.open_run import OpenRun
from ..engine.overflow import update
from ..errors import Halt, Refusal
from ..jobs import SLICE_SECONDS, Job, Turns, pieces_within
from .past import Trial
from .suspects import with_settings

# Work is counted in about the microseconds of a laptop, so that a diagnosis is the same anywhere.
BUDGET = 1_400_000
# Only a slow machine or a slow model of a user's gets this far. Others' turns don't count.
MOST_SECONDS = 1.9
FAIR_UPDATES = 2000
FEWEST_TRIALS = 4
POINTS = 5


def work_of(opened: OpenRun, updates: int) -> float:
    """That of a trial: its updates, and the measuring of its loss."""
    network, slots = opened.network, len(opened.trainer.optimizer.slots)
    size = network.flat.size
    per_row = 0.0002 * opened.cost.products + 0.005 * opened.cost.neurons
    fixed = 8 + 2 * len(network.shapes) + slots * (5 + 0.007 * size) + 0.003 * size
    rows = POINTS * sum(map(len, splits_of(opened, sample=True)))
    return updates * (fixed + opened.trainer.batches.size * per_row) + rows * per_row / 2


def trial_length(opened: OpenRun, age: int, count: int) -> int:
    """Long enough to be fair, and as long as the run itself if `count` such trials can be had."""
    updates = FAIR_UPDATES
    while updates < age and count * work_of(opened, 2 * updates) <= BUDGET:
        updates *= 2
    while updates > 1 and FEWEST_TRIALS * work_of(opened, updates) > BUDGET:
        updates = 3 * updates // 4
    return updates


class Trials:
    """Those that are `known` are used again, and count as work, so that they change no result."""

    def __init__(self, opened: OpenRun, known: list[Trial]) -> None:
        self.opened, self.known = opened, known
        self.used: list[Trial] = []
        self.work, self.seconds = 0.0, 0.0
        self.complete = True
        """Whether every trial that was asked for could be run."""

    def fair(self, updates: int) -> bool:
        """Whether trials of this length would have found a cure among the changes asked for."""
        return self.complete and updates >= FAIR_UPDATES

    def tried(self, settings: dict[str, Any], restart: bool, updates: int) -> Job[Trial | None]:
        """From the first weights or from the present ones. None if it can't be afforded."""
        self.work += work_of(self.opened, updates)
        if self.work > BUDGET or any(trial.timed_out for trial in self.used):
            self.complete = False
            return None
        start = 0 if restart else self.opened.step
        back_to = 0 if restart else None
        wanted = Trial.model_construct(
            settings=settings, back_to=back_to, start=start, end=start + updates
        )
        trial = next((each for each in self.known if stands_for(each, wanted)), None)
        self.used.append(trial := trial or (yield from self.carried_out(wanted)))
        self.complete &= not trial.timed_out
        return None if trial.timed_out else trial

    def carried_out(self, trial: Trial) -> Job[Trial]:
        job = settled_losses(self.opened, trial)
        while self.seconds < MOST_SECONDS:
            began = perf_counter()
            try:
                next(job)
            except StopIteration as end:
                return trial.model_copy(update=end.value)
            finally:
                self.seconds += perf_counter() - began
            yield
        return trial.model_copy(update={"timed_out": True})


def stands_for(known: Trial, wanted: Trial) -> bool:
    """A change to the present weights is tried again once the run has grown twice as long."""
    if (known.settings, known.back_to) != (wanted.settings, wanted.back_to):
        return False
    if wanted.settings and wanted.back_to is None:
        return known.start <= wanted.start <= 2 * known.start
    return known.end == wanted.end


def settled_losses(present: OpenRun, trial: Trial) -> Job[dict[str, float]]:
    """The median losses over the trial's last third, or none if it couldn't be finished."""
    gap, points = (trial.end - trial.start) // (3 * POINTS), list[Metrics]()
    try:
        spec = with_settings(present.spec, trial.settings)
        if trial.back_to is None:
            opened = OpenRun.open(present.run().model_copy(update={"spec": spec}))
        else:
            opened = OpenRun(spec)
        for left in reversed(range(POINTS)):
            yield from train_until(opened, trial.end - left * gap)
            points.append((yield from measure(opened, sample=True)))
    except Halt:
        return {}
    except Refusal as refusal:
        # A larger batch may be too large, and a list of layers too long.
        if refusal.code != "too_large" and "net.layers" not in trial.settings:
            raise
        return {}
    columns = {
        "train_loss": [point["train_loss"] for point in points],
        "test_loss": [point["test_loss"] for point in points],
    }
    return {
        name: median(loss or 0.0 for loss in losses)
        for name, losses in columns.items()
        if None not in losses
    }


def train_until(opened: OpenRun, last: int) -> Job[None]:
    per_slice, turns = 1, Turns()
    while opened.step < last:
        steps, began = min(per_slice, last - opened.step), perf_counter()
        yield from update(opened, steps)
        per_slice = pieces_within(SLICE_SECONDS, steps, perf_counter() - began)
        yield from turns.offer()
    yield
