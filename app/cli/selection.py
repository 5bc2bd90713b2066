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
from ..engine.rates import to_one_digit
from ..errors import Halt
from ..jobs import finish
from ..limits import LIMITS
from ..spec import Spec

Sections = dict[str, dict[str, Any]]

HELD_OUT_SHARE = 0.1
FEWEST_ROWS_TO_HOLD_OUT = 40
ROWS_JUDGED = 5000
FOLDS, ENOUGH_ROWS, TRIAL_UPDATES, LOOKS = 5, 600, 3000, 10
TRIAL_PRODUCTS = 50_000_000_000  # Only convolutions come to this.


def candidates(rows: int, inputs: int, outputs: int, asked: Sections) -> list[Sections]:
    """A network and a linear model, each under a light and a heavy penalty, where `asked` allows.

    The loss is a mean, so a penalty of c / rows weighs the same against any amount of data.
    """
    layers = min(LIMITS.layers, 1 if rows < 2000 or inputs > 50 else 2)
    network = {"hidden": [affordable_width(64, inputs, outputs)] * layers, "activation": "relu"}
    linear = {"hidden": [], "init": "small"}
    models: list[tuple[dict[str, Any], int]] = [
        (network, 1),
        (network, 4),
        (linear, 1),
        (linear, 8),
    ]
    if asked.get("net", {}).keys() - {"seed"}:
        models = [({}, 1), ({}, 4)]
    train: dict[str, Any] = {"batch_size": 32 if rows < 20_000 else 64}
    if "optimizer" not in asked.get("train", {}) and models[0][0]:
        # Slower than the page's rate, so that the weights that are kept don't jitter.
        train["lr"] = to_one_digit(min(0.005, 2 / inputs))
    return [{"net": net, "train": train | {"l2": to_one_digit(c / rows)}} for net, c in models]


def loss_on(opened: OpenRun, split: Split) -> float:
    loss = float(finish(score(opened, split.sample(ROWS_JUDGED))).loss)
    return loss if math.isfinite(loss) else math.inf


def cross_validated_loss(spec: Spec) -> float:
    """The mean loss on each fifth of the training rows in turn, where a short run would stop.

    A small table's held-out rows are too few to tell networks apart. A large one needs few folds.
    """
    whole = OpenRun(spec)
    data = whole.data
    train = data.train
    fold_of = stream(spec.data.seed, "sample").permutation(len(train)) % FOLDS
    folds = min(FOLDS, math.ceil(ENOUGH_ROWS * FOLDS / len(train)))
    updates = min(TRIAL_UPDATES, TRIAL_PRODUCTS // (spec.train.batch_size * whole.cost.products))
    losses = np.zeros(LOOKS)
    for fold in range(folds if len(train) >= FOLDS else 0):
        opened, out = OpenRun(spec), fold_of == fold
        opened.data = replace(opened.data, train=Split(train.x[~out], train.t[~out]))
        opened.trainer = opened.trainer_for(opened.network, opened.trainer.optimizer)
        judged = Split(train.x[out], train.t[out])
        for look in range(LOOKS):
            try:
                finish(update(opened, max(1, updates // folds // LOOKS)))
            except Halt:
                return math.inf
            losses[look] += loss_on(opened, judged) / folds
    return float(losses.min() if data.held_out else losses[-1])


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
