"""One pass through the network, in the form that a reply carries."""

from collections.abc import Iterable
from typing import Literal, NotRequired

import numpy as np
from typing_extensions import TypedDict

from nncore.arrays import Array
from nncore.targets import UNSCORED, marked
from nncore.trace import Stage, trace

from ..wire import WireArray
from .open_run import OpenRun
from .overflow import diverged
from .scene import points_of
from .views.words import fading_in

SAMPLES_SHOWN = 64
VALUES_SHOWN = 500_000


class Inputs(TypedDict):
    x: WireArray
    size: int
    points: WireArray
    """Where the samples lie on the plane."""


class Batch(Inputs):
    t: WireArray
    """Classes, tokens or rows, as the data has it. A token that isn't scored is −1."""
    targets: WireArray
    """Always rows."""
    scored: int
    """How many losses L is the mean of: one for each sample, or for each token that is scored."""


class TracedStage(TypedDict):
    phase: Literal["forward", "backward", "update"]
    layer: str
    index: NotRequired[int]
    output: NotRequired[WireArray]
    losses: NotRequired[WireArray]
    dx: NotRequired[WireArray]
    slope: NotRequired[WireArray]
    fading: NotRequired[WireArray]
    """Of a recurrent layer: the length, at each step, of the last scored token's gradient."""
    lr: NotRequired[float]
    clipping: NotRequired[float]
    """With `train.clip`: what the gradients are multiplied by, before any penalty's is added."""
    penalty: NotRequired[float]
    penalty_grads: NotRequired[dict[str, WireArray]]
    direction: NotRequired[dict[str, WireArray]]


class Pass(TypedDict):
    """A batch, forward and backward."""

    batch: Batch
    loss: float | None
    stages: list[TracedStage]


class Recording:
    """Keeps the stages as they run, so that those before an overflow or an error are not lost."""

    def __init__(self, opened: OpenRun, samples: int = SAMPLES_SHOWN) -> None:
        self.opened, self.samples = opened, samples
        self.stages: list[TracedStage] = []
        self.grads: dict[str, Array] = {}
        self.loss: float | None = None
        self.fading: dict[int, Array] = {}

    def backpropagate(self, x: Array, t: Array) -> None:
        self.fading = fading_in(self.opened, x[: self.samples], t[: self.samples])
        with self.opened.trainer.rehearsal():
            self.keep(trace(self.opened.network, x, t))

    def keep(self, stages: Iterable[Stage]) -> None:
        for stage in stages:
            if not all_finite([stage.values, stage.loss, stage.slope, *stage.grads.values()]):
                raise diverged(self.opened)
            self.stages.append(self.shown(stage))
            self.grads = stage.grads | self.grads
            if stage.loss is not None:
                self.loss = stage.loss

    def grads_arrived(self) -> bool:
        """Whether the arrays that the optimiser reads hold the gradients that the layers gave."""
        read = zip(self.opened.network.shapes, self.opened.network.grads, strict=True)
        return all(np.array_equal(self.grads[name], grad) for name, grad in read)

    def shown(self, stage: Stage) -> TracedStage:
        shown: TracedStage = {"phase": stage.phase, "layer": stage.layer, "index": stage.index}
        if stage.phase == "forward":
            shown["output"] = self.sent(stage.values)
        else:
            shown["dx"] = self.sent(stage.values)
            if stage.index in self.fading:
                shown["fading"] = self.fading[stage.index]
        if stage.losses is not None:
            shown["losses"] = stage.losses[: self.samples]
        if stage.slope is not None:
            shown["slope"] = self.sent(stage.slope)
        return shown

    def sent(self, values: Array) -> Array:
        """Where a sample is more than a row, only the first few may be sent."""
        if values.ndim <= 2:
            return values[: self.samples]
        return values[: min(self.samples, max(1, VALUES_SHOWN // self.opened.cost.values))]

    def batch(self, x: Array, t: Array) -> Batch:
        data, size = self.opened.data, len(x)
        scored = int(np.sum(t != UNSCORED)) if data.language else size
        x, t = x[: self.samples], t[: self.samples]
        return {
            "x": x,
            "t": data.answers(t),
            "targets": self.sent(marked(t, data.outputs)) * 1.0 if data.language else t,
            "size": size,
            "scored": scored,
            "points": points_of(data, x, t),
        }


def all_finite(values: Iterable[Array | float | None]) -> bool:
    return all(np.isfinite(each).all() for each in values if each is not None)
