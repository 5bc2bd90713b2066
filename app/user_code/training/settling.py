"""Chooses the run to judge. Where the program can't be followed as it is, this tries the least
change with which it can, and says what that was."""

import ast
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from nncore.follow.following import MakesData
from nncore.follow.source import Source
from nncore.messages import say

from ..time_limit import Within
from .assignments import Assignments, Unfollowed, stepped_names
from .blame import Blame
from .doubts import shares_weights
from .refusals import is_shape_error, missing_file, where
from .rounds import replacements
from .running import lines_of
from .sizes import is_too_large, made_to_fit, scaled_down, untruncated, without_side_work
from .source import without_broken_cells
from .trial import DEAR, Trial
from .untrained import replaced

PATIENCE, MOST_REPAIRS = 30_000, 8
PARTS = re.compile(r"^class |^\s*def \w+_back(ward|prop)", re.MULTILINE)


def first_trial(source: Source, within: Within) -> Trial:
    sources = {str(source.path): without_broken_cells(source)}
    return Trial(source.path, sources, within, assignments=Assignments(patience=PATIENCE))


def settled(trial: Trial) -> tuple[Trial, bool]:
    """Also whether its limit on going back through time was lifted."""
    trial = with_literal_weights(past_errors(trial))
    if isinstance(trial.ending, Unfollowed) and not trial.first:
        trial = replace(trial, assignments=replace(trial.assignments, patience=math.inf))
        trial = past_errors(trial)
    endless = is_too_large(trial) and trial.tape.size < DEAR * 1000
    if endless and replaced(trial, set(replacements(trial.graph)) & trial.tape.in_place):
        return trial, False
    trial = with_steps_taken(made_to_fit(trial))
    if not trial.first:
        return trial, False
    failed = bool(trial.comparison and trial.comparison.faults)
    if failed and trial.cost > DEAR and (small := scaled_down(trial)):
        trial = small if small.first and small.comparison and small.comparison.faults else trial
    trial = trial.with_fresh_weights()
    known = trial.comparison
    over_time = known and known.faults and shares_weights(Blame(known))
    whole = untruncated(trial) if over_time else None
    if known and whole and whole.first and whole.first.end > known.loss.round.end:
        return whole.with_fresh_weights(), True
    return trial, False


def past_errors(trial: Trial) -> Trial:
    """Those that have nothing to do with the network. A repair counts only if it leads on."""
    repairs: list[Callable[[Trial], Trial | None]] = [
        with_data_found,
        without_failing_call,
        with_plain_data,
    ]
    other = trial
    for _ in range(MOST_REPAIRS):
        if other.first or not (repaired := next(filter(None, (f(other) for f in repairs)), None)):
            break
        other = repaired
    leads_on = other.first or is_too_large(other) or isinstance(other.ending, Unfollowed)
    crashes = other.ending and is_shape_error(other.ending)
    return other if leads_on or crashes or isinstance(trial.ending, MakesData) else trial


def with_plain_data(trial: Trial) -> Trial | None:
    if not isinstance(trial.ending, MakesData):
        return None
    return replace(trial, data_lines=trial.data_lines | set(trial.ending.args))


def with_data_found(trial: Trial) -> Trial | None:
    """The path may be meant from another folder, or be one on the author's own machine."""
    if not (path := missing_file([*trial.passed_over, trial.ending])):
        return None
    folders = (Path.cwd(), *trial.path.parents[1:3])
    if not trial.folder and (folder := next((f for f in folders if (f / path).exists()), None)):
        return replace(trial, folder=folder)
    home = trial.path.parent
    near = (home / path.replace("\\", "/"), home / PureWindowsPath(path).name)
    found = next((each for each in near if each.is_file()), None)
    for file, source in trial.sources.items():
        for node in source.nodes if found else ():
            here = isinstance(node, ast.Constant) and node.value == path
            if here and (key := (vars(node)["lineno"], ast.unparse(node))) not in source.values:
                edited = source.with_value(*key, str(found))
                return replace(trial, sources=trial.sources | {file: edited})
    return None


def without_failing_call(trial: Trial) -> Trial | None:
    error = trial.ending
    if not isinstance(error, Exception) or isinstance(error, SyntaxError) or is_shape_error(error):
        return None
    return without_side_work(trial, lines_of(error, trial.sources)[:2])


def with_literal_weights(trial: Trial) -> Trial:
    """Weights may be Python numbers, or whole ones, which the tape passes over. Those that meet
    followed numbers are known only by their values, and two of them may be equal."""
    if trial.first:
        hidden = any(each.is_number for each in trial.first.updates) and not trial.passes
    else:
        hidden = isinstance(trial.ending, Unfollowed | None)
    if not hidden or not (names := stepped_names(trial.sources.values())):
        return trial
    other = replace(trial, assignments=Assignments(names, patience=20 * PATIENCE))
    return other if other.first and other.comparison else trial


def with_steps_taken(trial: Trial) -> Trial:
    """A worked example may stop at its gradients, or at the changes, which have the other sign."""
    if trial.first or trial.ending or trial.earlier or PARTS.search(trial.main.text):
        return trial
    for steps in (-1, 1) if trial.tape.operations else ():
        other = replace(trial, steps=steps)
        if not (other.first and (known := other.comparison)):
            break
        if steps > 0 or not all(fit.fault == "climbs" for fit in known.fits if fit.reading):
            return other
        if not any(fit.reading for fit in known.fits):
            return other
    return trial


def changes_made(trial: Trial, cut_short: bool) -> Iterator[str]:
    sources = trial.sources
    values = [(old, new) for each in sources.values() for (_, old), new in each.values.items()]
    sizes = [f"{old} → {new}" for old, new in values if old.isdigit() and new < int(old)]
    if samples := trial.assignments.samples:
        sizes.append("{} → {}".format(*samples))
    if sizes:
        yield say("programs.scaled_down", sizes=", ".join(dict.fromkeys(sizes)))
    for old, new in values:
        if isinstance(new, str):
            yield say("programs.data_found", path=old, file=Path(new).name)
        elif not old.isdigit():
            yield say("programs.call_left_out", call=old)
    for line in trial.cut:
        yield say("programs.loop_cut", place=where(sources, line))
    if trial.answers:
        yield say("programs.answers_made_up", answers=", ".join(trial.answers))
    if trial.downloads:
        yield say("programs.data_made_up", name=trial.downloads[0])
    if trial.steps:
        yield say("programs.no_step")
    if cut_short:
        yield say("programs.untruncated")
