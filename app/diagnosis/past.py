"""What a run doesn't hold, but its client does: the curves so far, and what was last said."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from nncore.messages import say

from ..limits import LIMITS
from ..schema import Count, Schema

Figures = Annotated[list[float], Field(max_length=LIMITS.curve_points)]
Loss = Annotated[float, Field(ge=0)]


class Trial(Schema):
    """One change that was tried, and where the loss settled. It is None if training overflowed."""

    settings: dict[str, Any] = Field(max_length=1)
    back_to: Count | None = None
    start: Count
    end: Count
    """The step that it was meant to reach."""
    train_loss: Loss | None = None
    test_loss: Loss | None = None
    timed_out: bool = False


class Past(Schema):
    """Columns of the curves, as replies gave them. Points after the run's step are ignored."""

    step: list[Count] = Field([], max_length=LIMITS.curve_points)
    rate: Figures = Field(default_factory=list)
    train_loss: Figures = Field(default_factory=list)
    test_loss: Figures = Field(default_factory=list)
    changed: Count = 0
    """The step at which a setting or a weight was last changed."""
    showing: list[Annotated[str, Field(max_length=32)]] = Field([], max_length=8)
    """The faults found last time. They need less evidence to stay, so that none flickers."""
    trials: list[Trial] = Field([], max_length=64)
    """Those of the last diagnosis, if nothing has been changed since. They aren't run again."""

    @model_validator(mode="after")
    def columns_agree(self) -> Self:
        count = len(self.step)
        lengths = (len(self.rate), len(self.train_loss), len(self.test_loss) or count)
        if set(lengths) != {count} or self.step != sorted(set(self.step)):
            raise ValueError(say("diagnosis.columns_disagree"))
        return self
