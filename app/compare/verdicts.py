"""What each rate of a sweep did, in a word, and which was best."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import Annotated, Literal, TypeAlias

import numpy as np
from pydantic import Field
from typing_extensions import TypedDict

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
LEAST_GAIN = 0.01  # A smaller share of the first loss isn't learning.
PLENTY = 0.05  # A loss that fell to this share of the first has learned, whatever others did.
LARGEST_STEADY_RISE = 0.5  # As a share of the loss that counts as learning.


class Outcome(Schema):
    lr: Rate
    losses: list[Annotated[float, Field(ge=0)]] = Field(max_length=LIMITS.curve_points)
    """Its training loss at even intervals, ending with the final one."""
    overflowed: bool = False

    @property
    def late(self) -> list[float]:
        """The last third of the losses."""
        return self.losses[2 * len(self.losses) // 3 :]

    @property
    def level(self) -> float:
        """Where the loss settled. The median lets no lucky or unlucky batch decide."""
        return float("inf") if self.overflowed or not self.losses else median(self.late)

    @property
    def largest_rise(self) -> float:
        return max((after - before for before, after in pairwise(self.late)), default=0.0)


class Verdicts(TypedDict):
    verdicts: list[Verdict]
    best: float | None


class SweepVerdicts(Verdicts):
    first_loss: float


def verdicts_on(run: Run, outcomes: Sequence[Outcome]) -> Job[SweepVerdicts]:
    """Judge the outcomes of a sweep that began at `run`."""
    opened = OpenRun.open(run)
    split = sample_of(opened, opened.data.train)
    first_loss = float((yield from score(opened.network, split)).loss)
    if not np.isfinite(first_loss):
        raise Refusal(
            "diverged", "With these weights the loss overflows, so no rate can help. Reset first."
        )
    return {"first_loss": first_loss, **judge(first_loss, guessing_loss(opened, split), outcomes)}


def judge(first_loss: float, guessing: float, outcomes: Sequence[Outcome]) -> Verdicts:
    """`best` is the rate with the lowest final loss among those that learn, or None."""
    lowest = min(outcomes, key=lambda outcome: (outcome.level, outcome.lr))
    # Falling from a huge first loss to that of a guess is no achievement, if any rate does better.
    beats_guessing = lowest.level < (1 - LEAST_GAIN) * guessing
    start = min(first_loss, guessing) if beats_guessing else first_loss
    halfway = start**0.5 * min(lowest.level, start) ** 0.5  # On a logarithmic scale.
    goal = min(max(halfway, PLENTY * start), (1 - LEAST_GAIN) * start)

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
