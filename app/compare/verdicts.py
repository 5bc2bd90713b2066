"""What each rate of a sweep did, in a word, and which was best."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from ..model import Model
from ..reports import Reply
from ..spec import Rate

Verdict: TypeAlias = Literal["crawls", "learns", "bounces", "diverges"]

DIVERGED = 5.0  # Times the first loss.
LEAST_GAIN = 0.01  # A smaller share of the first loss isn't learning.
PLENTY = 0.05  # A loss that fell to this share of the first has learned, whatever others did.
LARGEST_STEADY_RISE = 0.5  # As a share of the loss that counts as learning.


class Outcome(Model):
    lr: Rate
    losses: list[Annotated[float, Field(ge=0)]] = Field(max_length=10_000)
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


def judge(first_loss: float, outcomes: Sequence[Outcome]) -> Reply:
    """`best` is the rate with the lowest final loss among those that learn, or None."""
    lowest = min(outcomes, key=lambda outcome: (outcome.level, outcome.lr))
    # Halfway from the first loss to the lowest, on a logarithmic scale.
    halfway = first_loss**0.5 * min(lowest.level, first_loss) ** 0.5
    goal = min(max(halfway, PLENTY * first_loss), (1 - LEAST_GAIN) * first_loss)

    def verdict(outcome: Outcome) -> Verdict:
        if outcome.level > DIVERGED * first_loss:
            return "diverges"
        steady = outcome.largest_rise <= LARGEST_STEADY_RISE * goal
        if outcome.level < goal:
            return "learns" if steady or outcome.lr <= lowest.lr else "bounces"
        return "crawls" if outcome.lr <= lowest.lr else "bounces"

    verdicts = [verdict(outcome) for outcome in outcomes]
    learners = [each for each, word in zip(outcomes, verdicts, strict=True) if word == "learns"]
    best = min(learners, key=lambda outcome: outcome.losses[-1]).lr if learners else None
    return {"verdicts": verdicts, "best": best}
