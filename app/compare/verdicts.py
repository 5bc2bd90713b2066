"""What each rate of a sweep did, in a word, and which was best."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal, NotRequired, TypeAlias

import numpy as np
from pydantic import Field
from typing_extensions import TypedDict

from nncore.messages import say

from ..engine.learning import beats_guessing, last_third, learning_goal, level_of
from ..engine.metrics import guessing_loss, sample_of, score
from ..engine.open_run import OpenRun
from ..engine.run import Run
from ..errors import Refusal
from ..jobs import Job
from ..limits import LIMITS
from ..schema import Schema
from ..spec import Rate

Verdict: TypeAlias = Literal["crawls", "learns", "bounces", "diverges"]

DIVERGED = 5.0  # Times the first loss.
LARGEST_STEADY_RISE = 0.5  # As a share of the loss that counts as learning.


class Outcome(Schema):
    lr: Rate
    losses: list[Annotated[float, Field(ge=0)]] = Field(max_length=LIMITS.curve_points)
    """Its training loss at even intervals, ending with the final one."""
    overflowed: bool = False

    @property
    def level(self) -> float:
        return float("inf") if self.overflowed or not self.losses else level_of(self.losses)

    @property
    def largest_rise(self) -> float:
        late = last_third(self.losses)
        return max((after - before for before, after in pairwise(late)), default=0.0)


class Verdicts(TypedDict):
    verdicts: list[Verdict]
    best: float | None


class SweepVerdicts(Verdicts):
    first_loss: float
    guessing: NotRequired[float]
    """The loss of a guess, if neither the run nor any outcome learns to beat it."""


def verdicts_on(run: Run, outcomes: Sequence[Outcome]) -> Job[SweepVerdicts]:
    """Judge the outcomes of a sweep that began at `run`."""
    opened = OpenRun.open(run)
    split = sample_of(opened, opened.data.train)
    first_loss = float((yield from score(opened, split)).loss)
    if not np.isfinite(first_loss):
        raise Refusal("diverged", say("compare.first_loss_overflows"))
    guessing = guessing_loss(opened, split)
    judged = judge(first_loss, guessing, outcomes)
    reply = SweepVerdicts(first_loss=first_loss, verdicts=judged["verdicts"], best=judged["best"])
    if reply["best"] is None and not beats_guessing(first_loss, guessing):
        reply["guessing"] = guessing
    return reply


def judge(first_loss: float, guessing: float, outcomes: Sequence[Outcome]) -> Verdicts:
    """`best` is the rate with the lowest final loss among those that learn, or None."""
    lowest = min(outcomes, key=lambda outcome: (outcome.level, outcome.lr))
    goal = learning_goal(first_loss, guessing, lowest.level)

    def verdict(outcome: Outcome) -> Verdict:
        if outcome.level > max(DIVERGED * first_loss, guessing):
            return "diverges"
        steady = outcome.largest_rise <= LARGEST_STEADY_RISE * goal
        if outcome.level < goal:
            return "learns" if steady or outcome.lr <= lowest.lr else "bounces"
        return "crawls" if outcome.lr <= lowest.lr else "bounces"

    verdicts = [verdict(outcome) for outcome in outcomes]
    learners = [each for each, word in zip(outcomes, verdicts, strict=True) if word == "learns"]
    best = min(learners, key=lambda outcome: outcome.losses[-1]).lr if learners else None
    return {"verdicts": verdicts, "best": best}
