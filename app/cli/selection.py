"""Choosing a network and its weights by rows that it isn't trained on. Test rows play no part."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from nncore.streams import stream

from ..data.dataset import Split
from ..data.tables.defaults import affordable_width
from ..engine.metrics import score
from ..engine.open_run import OpenRun
from ..engine.overflow import update
from ..errors import Halt
from ..jobs import finish
from ..limits import LIMITS
from ..spec import Spec

Sections = dict[str, dict[str, Any]]

HELD_OUT_SHARE = 0.1
FEWEST_ROWS_TO_HOLD_OUT = 40
ROWS_JUDGED = 5000
FOLDS, ENOUGH_ROWS, TRIAL_UPDATES, LOOKS = 5, 600, 3000, 10


def candidates(rows: int, inputs: int, outputs: int) -> list[Sections]:
    """A network under a light and a heavy penalty, and a linear model.

    The loss is a mean, so a penalty of c / rows weighs the same against any amount of data.
    """
    width = affordable_width(32 if rows < 2000 else 64, inputs, outputs)
    hidden = [width] * min(LIMITS.layers, 1 if rows < 2000 or inputs > 50 else 2)
    return [
        {
            "net": {"hidden": layers, "activation": "relu"},
            "train": {"l2": float(f"{c / rows:.0e}"), "batch_size": 32 if rows < 20_000 else 64},
        }
        for layers, c in ((hidden, 1), (hidden, 4), ([], 1))
    ]


def loss_on(opened: OpenRun, split: Split) -> float:
    loss = float(finish(score(opened.network, split.sample(ROWS_JUDGED))).loss)
    return loss if math.isfinite(loss) else math.inf


def cross_validated_loss(spec: Spec) -> float:
    """The least mean loss, over a short run, on each fifth of the training rows in turn.

    A small table's held-out rows are too few to tell networks apart. A large one needs few folds.
    """
    train = OpenRun(spec).data.train
    fold_of = stream(spec.data.seed, "sample").permutation(len(train)) % FOLDS
    folds = min(FOLDS, math.ceil(ENOUGH_ROWS * FOLDS / len(train)))
    losses = np.zeros(LOOKS)
    for fold in range(folds if len(train) >= FOLDS else 0):
        opened, out = OpenRun(spec), fold_of == fold
        opened.data = replace(opened.data, train=Split(train.x[~out], train.t[~out]))
        opened.trainer = opened.trainer_for(opened.network, opened.trainer.optimizer)
        judged = Split(train.x[out], train.t[out])
        for look in range(LOOKS):
            try:
                finish(update(opened, TRIAL_UPDATES // folds // LOOKS))
            except Halt:
                return math.inf
            losses[look] += loss_on(opened, judged) / folds
    return float(losses.min())


class BestWeights:
    """The state of a run that has done best on its held-out rows so far."""

    def __init__(self, opened: OpenRun, held_out: Split) -> None:
        self.opened, self.held_out, self.first = opened, held_out, opened.step
        self.loss, self.snapshot = loss_on(opened, held_out), opened.snapshot()

    def look(self) -> None:
        if (loss := loss_on(self.opened, self.held_out)) < self.loss:
            self.loss, self.snapshot = loss, self.opened.snapshot()

    def is_long_past(self, patience: int) -> bool:
        """Whether the run has gone on as long again as it took to reach it, and `patience` more."""
        best = self.snapshot.progress.step
        return self.opened.step - best > best - self.first + patience
