"""Conditions that stop training on the very update at which they come true."""

import math
from typing import Literal

from pydantic import Field

from .errors import Halt
from .health import gradient_sizes
from .jobs import Job
from .lab import Lab
from .metrics import sample_of, score
from .model import Model


class Breakpoint(Model):
    kind: Literal["update", "epoch", "loss_under", "loss_over", "gradient_under", "gradient_over"]
    value: float = Field(ge=0)

    def updates_to_next_check(self, lab: Lab) -> int:
        if self.kind == "update":
            return max(1, math.ceil(self.value) - lab.step)
        if self.kind != "epoch":
            return 1
        trainer, rows = lab.trainer, len(lab.data.train)
        return -((trainer.progress.position - rows) // trainer.batches.size)

    def check(self, lab: Lab) -> Job[None]:
        """Raise `Halt` if the condition holds."""
        if self.kind == "update":
            if lab.step >= self.value:
                raise self.halt(lab, "that is as far as it was asked to go")
            return
        if self.kind == "epoch":
            if lab.trainer.progress.epoch >= self.value:
                raise self.halt(lab, f"{lab.trainer.progress.epoch:,} epochs are done")
            return
        watched, side = self.kind.split("_")
        if watched == "loss":
            loss = (yield from score(lab.network, sample_of(lab, lab.data.train))).loss
            figures = {"the training loss": float(loss)}
        else:
            # The coming batch's gradient, which is the one that stepping will now show.
            lab.trainer.seed_dropout()
            lab.network.backpropagate(*lab.trainer.next_batch())
            sizes = gradient_sizes(lab.network).items()
            figures = {f"the size of {name}'s gradient": size for name, size in sizes}
        for name, figure in figures.items():
            if figure < self.value if side == "under" else figure > self.value:
                raise self.halt(lab, f"{name} is {figure:.4g}, which is {side} {self.value:g}")

    def halt(self, lab: Lab, because: str) -> Halt:
        return Halt("breakpoint", f"Stopped after update {lab.step:,}: {because}.")
