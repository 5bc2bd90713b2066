"""Conditions that stop training on the very update at which they come true."""

import math
from typing import Literal

from pydantic import Field

from nncore.messages import say

from ..errors import Halt
from ..jobs import Job
from ..schema import Schema
from .digits import beside, exact
from .health import gradient_sizes
from .metrics import can_measure_all, sample_of, score
from .open_run import OpenRun


class Breakpoint(Schema):
    kind: Literal["update", "epoch", "loss_under", "loss_over", "gradient_under", "gradient_over"]
    value: float = Field(ge=0)

    def updates_to_next_check(self, opened: OpenRun) -> int:
        if self.kind == "update":
            return math.ceil(self.value) - opened.step
        if self.kind != "epoch":
            return 1
        trainer, rows = opened.trainer, len(opened.data.train)
        return -((trainer.progress.position - rows) // trainer.batches.size)

    def is_reached(self, opened: OpenRun) -> bool:
        counts = {"update": opened.step, "epoch": opened.trainer.progress.epoch}
        return counts.get(self.kind, -1) >= self.value

    def check_is_ahead(self, opened: OpenRun) -> None:
        """Raise `Halt` if the run has come that far already, so that it takes no update."""
        if self.is_reached(opened):
            raise Halt("breakpoint", say("runs.breakpoint_is_past", update=opened.step))

    def check(self, opened: OpenRun) -> Job[None]:
        """Raise `Halt` if the condition holds."""
        if self.is_reached(opened):
            raise self.halt(opened, count=opened.trainer.progress.epoch)
        if self.kind in ("update", "epoch"):
            return
        watched, _ = self.kind.split("_")
        if watched == "loss":
            figures = {watched: (yield from self.loss(opened))}
        else:
            # The coming batch's gradient, which is the one that stepping will now show.
            opened.trainer.rehearse(*opened.trainer.next_batch())
            figures = gradient_sizes(opened.network)
        for name, figure in figures.items():
            if self.is_met_by(figure):
                shown = beside(figure, self.value)
                raise self.halt(opened, name=name, figure=shown, bound=exact(self.value))

    def is_met_by(self, figure: float) -> bool:
        return figure < self.value if self.kind.endswith("under") else figure > self.value

    def loss(self, opened: OpenRun) -> Job[float]:
        """The training loss that a paused page shows, unless a quick sample rules out a stop."""
        train = opened.data.train
        quick = sample_of(opened, train)
        loss = float((yield from score(opened, quick)).loss)
        if self.is_met_by(loss) and quick is not train and can_measure_all(opened):
            loss = float((yield from score(opened, train)).loss)
        return loss

    def halt(self, opened: OpenRun, **values: object) -> Halt:
        return Halt("breakpoint", say(f"runs.stopped_at_{self.kind}", update=opened.step, **values))
