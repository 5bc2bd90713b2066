"""The check's runs of a program, made again with their lines watched, and which loss to draw."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

import numpy as np

from nncore.follow.graph import Line

from ..user_code.time_limit import Within
from ..user_code.training.fitting import Comparison
from ..user_code.training.trial import Trial
from .lines import LineWatcher


@dataclass
class WatchedTrial(Trial):
    watcher: LineWatcher = field(init=False)

    def __post_init__(self) -> None:
        within, self.within = self.within, partial(self.watched, self.within)
        super().__post_init__()
        self.within = within

    def watched(self, within: Within, seconds: float, run: Callable[[], Any]) -> Any:
        self.watcher = LineWatcher(self.tape, self.text_of)
        return within(seconds, partial(self.watcher.run, run))

    def text_of(self, file: str) -> str | None:
        return self.sources[file].text if file in self.sources else None


def watched_again(trial: Trial, **changes: Any) -> WatchedTrial:
    settings = {each.name: getattr(trial, each.name) for each in fields(trial) if each.init}
    length = len(trial.tape.operations) if trial.round else 0
    settings |= {"length": length, **changes}
    return WatchedTrial(**settings)


def ran_alike(again: Trial, trial: Trial) -> bool:
    """What the check found is told by its operations, so the two runs must have the same.

    The gradient of a loss that it assumed holds only for the same numbers, too.
    """
    end = trial.round.end + 1 if trial.round else 0
    ours, theirs = (each.tape.operations[:end] for each in (again, trial))
    if [each.first for each in ours] != [each.first for each in theirs]:
        return False
    loss = trial.comparison and trial.comparison.loss
    if not (loss and loss.name):
        return True
    results = [loss.ids, *(update.new for update in loss.round.updates)]
    return all(
        np.allclose(again.tape.values[ids], trial.tape.values[ids], equal_nan=True)
        for ids in results
    )


def mended_trial(trial: Trial, line: Line, fix: str) -> WatchedTrial:
    source = trial.sources[line[0]]
    text = source.lines[line[1] - 1]
    edited = source.with_line(line[1], text.removesuffix(text.lstrip()) + fix)
    return watched_again(trial, sources=trial.sources | {line[0]: edited})


def first_comparison(trial: Trial) -> Comparison | None:
    """A loss that the program doesn't compute is drawn only if some gradient bears it out."""
    found = max(trial.comparisons, key=lambda each: each.right, default=None)
    return found if found and (found.evidence or not found.loss.name) else None


def same_round(trial: Trial, like: Comparison) -> Comparison | None:
    end = like.loss.round.end
    return min(trial.comparisons, key=lambda each: abs(each.loss.round.end - end), default=None)


def whole_loss(blamed: Comparison, trial: Trial, passed: Comparison | None) -> Comparison:
    """What fits a wrong program best may be a term of the loss that its mend `passed`."""
    if not (passed and trial.comparison):
        return blamed
    loss = passed.loss.name, passed.loss.operation
    rivals = trial.comparison.rivals
    return next((each for each in rivals if (each.loss.name, each.loss.operation) == loss), blamed)
