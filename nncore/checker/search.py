"""Chooses, of all the ways in which a part can be run, the one that its author meant."""

import copy
import linecache
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice, takewhile
from typing import Any

import numpy as np

from ..follow.mends import candidates
from .arguments import ACTIVATIONS, described, spread_values
from .building import resettings
from .causes import explain, lost_an_axis
from .feeding import needs_probabilities, on_probabilities, one_sample_of, setups_for
from .handing import ways_back
from .holdings import is_float
from .live_code import LiveCode
from .parts import Part
from .passes import Crash, Pass, Setup, call
from .places import lines_before, lines_in, lines_of_error
from .trial import Trial
from .weights import with_fresh_weights

MOST_SETUPS = 10
BATCHES = re.compile(r"axis|batch")
TELLS_FORMS_APART = re.compile(r"\bif\b.*(ndim|shape|size)")
COUNTING = re.compile(r"axis|batch|len\(|shape\[0\]|sum\(-?\d")


@dataclass
class Search:
    """`layer` is None if it is to be built. `inputs` are the user's arguments for `forward`."""

    part: Part
    layer: Any
    inputs: tuple[Any, ...]
    code: LiveCode
    crashes: list[Crash] = field(default_factory=list)
    silent: bool = False
    """`forward` ran, and gave nothing."""
    unfed: Setup | None = None
    """`forward` ran, but nothing is known that `backward` could be handed."""

    def setups(self) -> Iterator[Setup]:
        """After the likely ones, the names of its constructor's arguments are doubted."""
        for doubting in (False, True) if self.layer is None else (False,):
            yield from chain.from_iterable(islice(self.runnable(doubting), MOST_SETUPS))

    def runnable(self, doubting: bool) -> Iterator[list[Setup]]:
        """Those that `forward` accepts, each with the ways in which `backward` might be called."""
        for setup in setups_for(self.part, self.layer, self.inputs, self.crashes, doubting):
            setup = replace(setup, generators=self.code.generators)
            try:
                done = Pass(setup).forward()
                if done.outputs and needs_probabilities(setup, done):
                    done = Pass(setup := on_probabilities(setup)).forward()
                self.silent |= not done.outputs or (done.result is None and setup.has_lists)
                if self.silent and done.result is None and setup.has_lists:
                    return
                if not (done.outputs and done.is_finite and np.size(done.outputs[0])):
                    continue
                setup = with_fresh_weights(setup)
            except Crash as crash:
                self.crashes.append(crash)
                if lost_an_axis(crash) and len(setup.inputs) == 1 and not setup.holds_floats:
                    raise
                continue
            if not setup.watched or (np.size(setup.x) < 2 and not self.inputs):
                continue
            self.unfed = setup
            if ways := list(ways_back(setup, done.outputs)):
                yield ways


def chosen_trial(first: Setup, rest: Iterator[Setup], code: LiveCode) -> tuple[Trial, list[Trial]]:
    """The one to report on, and the others that a mend might make pass instead."""
    trials = [Trial(first, code)]
    with suppress(Crash):
        while not trials[-1].settles_it and (setup := next(rest, None)):
            trials += [Trial(setup, code)] if is_another_reading(trials[0], setup) else []
    best = min(trials, key=lambda each: distance(each, first))
    for other in trials_of(twins(best, trials, rest) if best.passes else [], code):
        # A helper that takes both forms may be shared, but a branch in `forward` is a promise.
        forward = (linecache.getline(*line) for line in lines_in(first.part, first.part.forward))
        other.is_meant = any(map(TELLS_FORMS_APART.search, forward))
        if other.faults or (other.crash and other.is_meant):
            return other, []
    for other in trials_of(variations(best) if best.passes else [], code):
        if other.faults:
            return other, []
    for other in trials_of(resettled(best) if best.settles_it else [], code):
        # Its author may never have meant it to take that value, unless one edit would let it.
        if not other.passes and explain(other, [])[0].fix:
            return other, []
    if best is not trials[0] and is_one_edit_away(trials[0], best):
        return trials[0], []
    for other in trials_of(one_column(best), code):
        if other.claims and all(each.fits for each in other.claims):
            other.convention = "one_column"
            return other, []
    for other in trials_of(single_samples(trials), code):
        shaped = all(np.shape(each.value) == each.true.shape for each in other.claims if each.at)
        if shaped and (other.settles_it or (best.crash and not other.crash)):
            other.convention = "one_sample"
            return other, []
    return best, [each for each in trials if each is not best]


def is_one_edit_away(likeliest: Trial, other: Trial) -> bool:
    """Then the other ran only for having a square matrix, one sample, or a branch of its own."""
    error = likeliest.crash and likeliest.crash.error
    lines = [*lines_of_error(error)[:1], *lines_before(error)[:2]] if error else []
    for mend, edited in candidates(likeliest.code.sources, lines):
        if mend.cause in ("transpose", "operator") and likeliest.passes_with(edited):
            return not other.passes or other.passes_with(edited)
    return False


def trials_of(setups: Iterable[Setup], code: LiveCode) -> Iterator[Trial]:
    for setup in setups:
        with suppress(Crash):
            if Pass(setup).forward().is_finite:
                yield Trial(setup, code)


def single_samples(trials: list[Trial]) -> Iterator[Setup]:
    """Code that never counts samples or names an axis may be written for one at a time.

    A plain layer may be fed by any model, so its whole file must be like that. A wrong factor is
    no sign of it: one sample would only hide a missing 1/N.
    """
    first = trials[0]
    setup, code = first.setup, first.code
    counts = bool(COUNTING.search(code.own_text) or (setup.is_plain and BATCHES.search(code.text)))
    if counts and first.crash and not setup.has_lists:  # Unless that is a slip, it takes no batch.
        counts = explain(first, trials[1:6])[0].fix is not None
    scaled = not first.crash and all(claim.factor for claim in first.faults)
    if not (counts or scaled or setup.has_lists or any(each.passes for each in trials)):
        for trial in trials:
            if (
                trial.setup.form != "given"
                and trial.setup.samples is not None
                and np.ndim(trial.setup.x) > 1
            ):
                yield from one_sample_of(trial.setup)


def one_column(trial: Trial) -> Iterator[Setup]:
    """A loss that flattens its input, and so its gradient, may be written for one output."""
    setup, shape = trial.setup, np.shape(trial.setup.x)
    flat = any(not each.fits and np.size(each.value) == np.size(setup.x) for each in trial.faults)
    if flat and setup.form != "given" and len(shape) == 2 and not np.ndim(trial.plain.outputs[0]):
        columns = {name: x[:, :1] for name, x in setup.inputs.items() if np.shape(x) == shape}
        yield replace(setup, inputs=setup.inputs | columns, later=None)


def is_another_reading(first: Trial, setup: Setup) -> bool:
    """Whether the first trial may have failed only for being fed in a way that wasn't meant."""
    before = first.setup
    if is_float(before.x) and not is_float(setup.x):
        return False
    misfit = (
        first.passes or first.crash or any(claim.at and not claim.fits for claim in first.faults)
    )
    alike = described(setup.inputs) == described(before.inputs) and setup.form == before.form
    in_columns = setup.samples == 1 and "target" in (*setup.roles.values(), *setup.handed.values())
    return bool(misfit or in_columns or (alike and setup.handed != before.handed))


def distance(trial: Trial, first: Setup) -> tuple[Any, ...]:
    """How far a trial is from passing. Other weights for the same input count only if they pass."""
    other_weights = trial.setup.layer is not first.layer and np.shape(trial.setup.x) == np.shape(
        first.x
    )
    strays = trial.setup.handed != first.handed and not any(each.factor for each in trial.claims)
    misfits = sum(not claim.fits for claim in trial.faults)
    empty = not (trial.crash or any(not claim.true.idle for claim in trial.claims))
    more_axes = bool(trial.crash or misfits) and np.ndim(trial.setup.x) > np.ndim(first.x)
    reached = max(lines_of_error(trial.crash.error) if trial.crash else (), default=("", 0))[1]
    wrong = sum(not claim.right for claim in trial.claims)
    return (
        not trial.settles_it,
        empty,
        other_weights or strays,
        bool(trial.crash) or more_axes,
        more_axes,
        -reached,
        misfits > 0,
        wrong,
    )


def twins(trial: Trial, tried: list[Trial], rest: Iterator[Setup]) -> Iterator[Setup]:
    """A loss needs to take only one form of target, but must be right for each that it takes."""
    forms = {"labels", "one_hot"}
    untried = takewhile(lambda each: each.form in forms, rest)
    for setup in (
        chain((each.setup for each in tried), untried) if trial.setup.form in forms else ()
    ):
        if {setup.form, trial.setup.form} == forms and setup.handed == trial.setup.handed:
            one, other = trial.plain.outputs[0], Pass(setup).forward().outputs[0]
            if np.shape(one) == np.shape(other) and np.allclose(one, other):
                yield setup
            return


def resettled(trial: Trial) -> Iterator[Setup]:
    setup = trial.setup
    for arguments in resettings(setup.part, setup.built_from) if setup.built_from else ():
        with suppress(Crash):
            layer = call("__init__", setup.part.home, copy.deepcopy(arguments))
            yield with_fresh_weights(replace(setup, layer=layer, built_from=arguments))


def variations(trial: Trial) -> Iterator[Setup]:
    """Other branches: more axes, another batch size and range, and each named activation."""
    setup = trial.setup
    if setup.form != "given" and trial.plain.gives([setup.x]):  # As Flatten does, on rows.
        yield setup.with_x(spread_values((2, 3, 4, 5), 2))
    if setup.later and not setup.holds_floats and np.ndim(setup.x) < 4:
        yield replace(setup, inputs=setup.later)
    for name, value in setup.inputs.items():
        for word in ACTIVATIONS[1:] if value is ACTIVATIONS[0] else ():
            if re.search(rf"""["']{word}["']""", trial.code.text):
                yield replace(setup, inputs=setup.inputs | {name: word})
