"""Conditions that stop training on the very update at which they come true."""

import math
from typing import Literal

from pydantic import Field

from ..errors import Halt
from ..jobs import Job
from ..schema import Schema
from .health import gradient_sizes
from .metrics import sample_of, score
from .open_run import OpenRun


class Breakpoint(Schema):
    kind: Literal["update", "epoch", "loss_under", "loss_over", "gradient_under", "gradient_over"]
    value: float = Field(ge=0)

    def updates_to_next_check(self, opened: OpenRun) -> int:
        if self.kind == "update":
            return max(1, math.ceil(self.value) - opened.step)
        if self.kind != "epoch":
            return 1
        trainer, rows = opened.trainer, len(opened.data.train)
        return -((trainer.progress.position - rows) // trainer.batches.size)

    def check(self, opened: OpenRun) -> Job[None]:
        """Raise `Halt` if the condition holds."""
        if self.kind == "update":
            if opened.step >= self.value:
                raise self.halt(opened, "that is as far as it was asked to go")
            return
        if self.kind == "epoch":
            if opened.trainer.progress.epoch >= self.value:
                raise self.halt(opened, f"{opened.trainer.progress.epoch:,} epochs are done")
            return
        watched, side = self.kind.split("_")
        if watched == "loss":
            loss = (yield from score(opened.network, sample_of(opened, opened.data.train))).loss
            figures = {"the training loss": float(loss)}
        else:
            # The coming batch's gradient, which is the one that stepping will now show.
            opened.trainer.seed_dropout()
            opened.network.backpropagate(*opened.trainer.next_batch())
            sizes = gradient_sizes(opened.network).items()
            figures = {f"the size of {name}'s gradient": size for name, size in sizes}
        for name, figure in figures.items():
            if figure < self.value if side == "under" else figure > self.value:
                raise self.halt(opened, f"{name} is {figure:.4g}, which is {side} {self.value:g}")

    def halt(self, opened: OpenRun, because: str) -> Halt:
        return Halt("breakpoint", f"Stopped after update {opened.step:,}: {because}.")
