"""Tries small edits, and keeps the first with which the whole program passes."""

from dataclasses import replace

import numpy as np

from nncore.follow.blame import multiple
from nncore.follow.following import NUMBERS_PER_LOOK, Follower, Stop
from nncore.follow.graph import Line, members
from nncore.follow.mends import Mend, candidates

from ..time_limit import TookTooLong
from .fitting import Fit
from .habits import crossed_broadcast, softmax_across_batch, unaccounted
from .losses import Loss, meetings
from .running import SECONDS_TO_RUN, Runner, Sources
from .trial import MOST_ROUNDS, NUMBERS_PER_OPERATION, Trial

WORK_TO_MEND, FEWEST_TRIES = 40_000, 12
"""The work is in operations on the tape. Compiling three lines takes as long as one."""


def tries_for(trial: Trial) -> int:
    lines = sum(len(each.lines) for each in trial.sources.values())
    cost = trial.cost if trial.tape.operations else 0
    cost += lines / 3 + trial.tape.passed_over / NUMBERS_PER_OPERATION
    return max(FEWEST_TRIES, int(WORK_TO_MEND / cost))


def mend_of(
    trial: Trial,
    lines: list[Line],
    wide: bool = True,
    forward: bool = False,
    like: Loss | None = None,
    length: int = 0,
) -> Mend | None:
    """Unless the `forward` pass is at fault, a mend must leave it and the loss as they are."""
    known, first = trial.comparison, trial.first
    trained = len(first.updates) if first else 0
    trained += bool(known and unaccounted(trial.comparisons[0])[0])
    if not like and known and known.evidence and not trial.comparisons[0].loss.name:
        like = trial.comparisons[0].loss
    length = length or (first.reach(0.6) if first else 6 * len(trial.tape.operations) + 200)
    if known and trial.comparisons[0].loss.round.before:
        length = trial.length
    faults = {fit.fault for fit in known.faults} if known and known.evidence else set()
    sure = faults & {"gradient", "factor"}
    spoiled = [fit for fit in known.faults if fit.fault == "gradient"] if known and sure else []
    in_one = (fit for fit in spoiled if fit.update.step == fit.update.operation and not fit.idle)
    wanted = next(in_one, None) if known and known.loss.round is first and like else None
    for mend, sources in candidates(trial.sources, lines, wide, tries_for(trial)):
        # With nothing to go on, dropping a part may only turn one loss into another.
        if mend.cause in ("extra", "number") and not sure:
            continue
        if wanted and not computes(trial, sources, wanted):
            continue
        other = replace(
            trial, sources=sources, length=trial.length if wanted else length, like=like
        )
        if not (runs(other, trial) and other.first and len(other.first.updates) >= trained):
            continue
        if not (other.comparison and not other.comparison.faults):
            continue
        # Only now is it worth following for longer.
        if other.length != trial.length or not first:
            other = replace(other, length=trial.length) if first else other.with_fresh_weights()
        if runs(other, trial) and other.passes and (forward or keeps_the_loss(trial, other)):
            return mend
    return None


def computes(trial: Trial, sources: Sources, fit: Fit) -> bool:
    """A quick first test: whether the true gradient now turns up at all, before its update."""

    def stop(tape: Follower) -> None:
        raise Stop

    tape = Follower(sources, stop, trial.share)
    trial.prepare(tape)
    tape.next_look = 1.1 * fit.update.step + 20 + trial.tape.held / NUMBERS_PER_LOOK
    Runner(trial.path, sources, tape, trial.within).run_main(SECONDS_TO_RUN, trial.folder)
    arrays = (ids for each in reversed(tape.operations) for ids in each.operands)
    alike = (tape.values[ids] for ids in arrays if ids.shape == fit.true.shape)
    return any(multiple(each, fit.true) for each in alike)


def runs(trial: Trial, before: Trial) -> bool:
    """A program may go on to fail in the same way as before, once it has trained."""
    as_before = before.first and repr(trial.ending) == repr(before.ending)
    ended_well = as_before or not isinstance(trial.ending, Exception | TookTooLong)
    return bool(
        ended_well
        and trial.first
        and softmax_across_batch(trial.first) is None
        and not crossed_broadcast(trial.graph)
    )


def keeps_the_loss(trial: Trial, other: Trial) -> bool:
    assert other.first
    loss = other.comparisons[0].loss
    if loss.name and loss.operation not in [each.operation for each in meetings(other.first)[:2]]:
        return False
    if loss.name and any(loss.forward >> each.operation & 1 for each in meetings(other.first)):
        return False  # The edit made targets of something else.
    if not trial.first:
        return True
    divides = loss.name and other.graph.operations[loss.operation].function is np.divide
    if divides and len(trial.first.updates) == 1:
        return False  # One array and a new quotient can fit by chance.
    known = trial.comparison
    if known and len(trial.comparisons) > MOST_ROUNDS:
        # Many updates were right, so the outputs that showed the fault must come again.
        outputs = known.loss.graph.values(known.loss.ids)
        again = (other.graph.values(each.loss.ids) for each in other.comparisons)
        if not any(each.shape == outputs.shape and np.allclose(each, outputs) for each in again):
            return False
    # The same instructions must give the same numbers, for the first sample at least.
    for index in members(loss.forward)[-60:]:
        site = other.graph.site(index)
        place = other.graph.site_readers[site].index(index) if other.graph.parents[index] else -1
        twins = trial.graph.site_readers[site][place : place + 1] if place >= 0 else []
        for twin in twins:
            ours, theirs = trial.graph.operations[twin], other.graph.operations[index]
            values = trial.tape.values[ours.ids], other.tape.values[theirs.ids]
            if ours.shape != theirs.shape or not np.allclose(*values, equal_nan=True):
                return False
    return True
