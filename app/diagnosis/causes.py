"""Naming the cause: of the single changes that cure a run, that of its most unusual setting."""

import math
from itertools import groupby

import numpy as np

from nncore.schedules import SCHEDULES

from ..engine.learning import PLENTY, beats_guessing, learning_goal, level_of
from ..engine.metrics import sample_of, score
from ..engine.open_run import OpenRun
from ..jobs import Job
from .findings import Finding, cured, stopped_early, uncured
from .measurements import LEARNED, Measurements
from .past import Trial
from .suspects import Suspect, is_unusual, missing_penalty, suspects_of
from .symptoms import Symptom
from .trials import Trials, trial_length

# A cure leaves at most this share of the loss. Less of a gain could be luck.
LEFT_BY_A_CURE = 0.8
# With a cure under this share of guessing's loss, more usual settings aren't suspected.
CONVINCING = 0.5

Change = tuple[dict[str, object], bool]
"""Settings, and whether they are tried from the first weights."""


def find_cause(measured: Measurements, symptom: Symptom, trials: Trials) -> Job[Finding | None]:
    """None if the run gets well by itself, or learns something and no change does much better."""
    search = penalty_search if symptom.fault == "overfitting" else cause_search
    return search(measured, symptom, trials)


def cause_search(measured: Measurements, symptom: Symptom, trials: Trials) -> Job[Finding | None]:
    opened, guessing = measured.opened, measured.guessing
    suspects = suspects_of(opened)
    count = sum(len(changes_for(suspect, measured)) for suspect in suspects)
    updates = trial_length(opened, measured.age, count + 1)
    level, test_level = yield from left_alone(measured, trials, updates)
    if level < measured.learned_level:
        return None
    learns_something, steady = beats_guessing(level, guessing), symptom.fault != "bouncing"
    if learns_something and steady:
        suspects = [suspect for suspect in suspects if is_unusual(suspect.distance)]

    # Lifting a penalty that is there to stop overfitting would lower only the training loss.
    most_on_test = test_level if learns_something and test_level else math.inf

    def helps(trial: Trial) -> bool:
        loss = loss_of(trial)
        lower = loss <= LEFT_BY_A_CURE * level and beats_guessing(loss, guessing)
        return lower and loss_of(trial, test=True) <= most_on_test

    # If the settings are innocent, any trial from the first weights would seem to cure.
    groups: list[list[Change]] = [[({}, True)]] if (yield from was_altered(measured)) else []
    groups += [changes_for(suspect, measured) for suspect in suspects]
    helpful = list(filter(helps, earlier_rate(measured)))
    for changes in groups:
        if any(loss_of(trial) < CONVINCING * guessing for trial in helpful):
            break
        for settings, restart in changes:
            trial = yield from trials.tried(settings, restart, updates)
            if trial and helps(trial):
                helpful.append(trial)
                if restart and loss_of(trial) < LEARNED * guessing:
                    break

    if not helpful:
        count = sum(map(len, groups))
        return None if learns_something else uncured(symptom, count, updates, trials.fair(updates))
    goal = learning_goal(guessing, guessing, min(map(loss_of, helpful)))
    if level < goal and steady:
        return None
    cure = best_cure([trial for trial in helpful if loss_of(trial) <= goal], guessing)
    return cured(symptom, opened, cure, loss_of(cure))


def best_cure(cures: list[Trial], guessing: float) -> Trial:
    """Of those for the first setting, the first that does about as well as any."""
    alike = [trial for trial in cures if trial.settings.keys() == cures[0].settings.keys()]
    enough = max(min(map(loss_of, alike)) / LEFT_BY_A_CURE, PLENTY * guessing)
    return next(trial for trial in alike if loss_of(trial) <= enough)


def left_alone(
    measured: Measurements, trials: Trials, updates: int
) -> Job[tuple[float, float | None]]:
    """Its training and test loss once it has had as many updates as a change will get."""
    if measured.age < updates and not measured.overflows:
        trial = yield from trials.tried({}, False, updates - measured.age)
        if trial:
            return loss_of(trial), trial.test_loss
    return measured.level, measured.test_level


def penalty_search(measured: Measurements, symptom: Symptom, trials: Trials) -> Job[Finding | None]:
    """Overfitting is judged on the test loss, which a trial must keep down for long enough.

    A penalty is no cure if it gives up over half of what the run, at its best, gained on guessing.
    It is better then to go back to that best.
    """
    opened, test = measured.opened, measured.curve.test
    setting, _, values = missing_penalty(opened, noise=float(test.min()))
    updates = trial_length(opened, opened.step, len(values))
    best = float(test[measured.best_point])
    most = min(
        LEFT_BY_A_CURE * (measured.test_level or 0), max(best, (best + measured.guessing) / 2)
    )
    for value in values:
        trial = yield from trials.tried({setting: value}, True, updates)
        loss = loss_of(trial, test=True) if trial else math.inf
        if trial and loss <= most and beats_guessing(loss_of(trial), measured.guessing):
            return cured(symptom, opened, trial, loss)
    finding = uncured(symptom, len(values), updates, trials.fair(updates))
    return stopped_early(finding, int(measured.curve.step[measured.best_point]))


def loss_of(trial: Trial, test: bool = False) -> float:
    loss = trial.test_loss if test else trial.train_loss
    return math.inf if loss is None else loss


def changes_for(suspect: Suspect, measured: Measurements) -> list[Change]:
    """It is better to keep what the run has learned, so the first value is tried both ways."""
    changes: list[Change] = [({suspect.setting: value}, True) for value in suspect.values]
    if suspect.setting.startswith("train.") and measured.opened.step and not measured.overflows:
        return [(settings, False) for settings, _ in changes[:1]] + changes
    return changes


def was_altered(measured: Measurements) -> Job[bool]:
    """Whether the run may be other than what its settings make of their first weights."""
    if measured.changed:
        return True
    fresh, curve = OpenRun(measured.opened.spec), measured.curve
    if measured.opened.step:
        if not len(curve.step) or curve.step[0]:
            return True
        first = yield from score(fresh, sample_of(fresh, fresh.data.train))
        return not np.isclose(first.loss, curve.train[0])
    return not np.array_equal(fresh.network.flat, measured.opened.network.flat)


def earlier_rate(measured: Measurements) -> list[Trial]:
    """The run itself has tried the lower rates that it had. The last at which it had learned."""
    train, curve = measured.opened.spec.train, measured.curve
    curve = curve.where(curve.step <= measured.changed)
    shares = [SCHEDULES[train.schedule](step / train.period) for step in curve.step]
    rates = [float(f"{rate:.3g}") for rate in curve.rate / shares]
    found = []
    for rate, places in groupby(range(len(rates)), key=rates.__getitem__):
        stretch = curve.where(np.array(list(places)))
        level = level_of(stretch.last(15).train.tolist())
        lower = 0 < rate <= measured.opened.rate / 2
        if lower and len(stretch.step) >= 3 and level < CONVINCING * measured.guessing:
            start, end = map(int, stretch.step[[0, -1]])
            test_loss = level_of(stretch.last(15).test.tolist())
            found = [
                Trial(
                    settings={"train.lr": rate},
                    back_to=end,
                    start=start,
                    end=end,
                    train_loss=level,
                    test_loss=test_loss,
                )
            ]
    return found
