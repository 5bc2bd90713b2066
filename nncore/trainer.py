"""The training loop. The same seed gives the same bits, however the updates are divided."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array
from .batches import Batches
from .layers import check_batch_size
from .messages import say
from .model import Model
from .optimizers import Optimizer
from .passes import Passes
from .stack import Stack
from .streams import stream
from .updater import Updater


class Trainer(Updater):
    """Trains `network` in place, at the rate that `optimizer` has when `train` is called.

    `frozen` names whole parameters ("W1") or single numbers ("W1.0.2"). The penalty is
    l1·Σ|W| + l2·ΣW²/2, on weights only. `period` is the schedule's length in updates.
    `clip` is the most that the loss's gradient may measure, as one vector, or 0 for no bound.
    `fixed` promises that no layer's or optimiser's code or setting but the rate will change,
    which spares each call of `train` a look at them.
    """

    def __init__(
        self,
        network: Model | Stack,
        optimizer: Optimizer,
        x: ArrayLike,
        t: ArrayLike,
        *,
        batch_size: int = 10,
        seed: int = 0,
        l1: float = 0.0,
        l2: float = 0.0,
        frozen: Sequence[str] = (),
        schedule: str = "constant",
        period: int = 2000,
        clip: float = 0.0,
        targets_are_rows: bool = False,
        fixed: bool = False,
    ) -> None:
        super().__init__(network, optimizer, l1, l2, frozen, schedule, period, clip, fixed)
        inputs, targets = np.asarray(x, dtype=float), np.asarray(t)
        if inputs.ndim < 2 or not len(inputs) or batch_size < 1:
            raise ValueError(say("core.no_batches", shape=inputs.shape, batch_size=batch_size))
        if not targets_are_rows or targets.shape[:1] != inputs.shape[:1]:
            shape = self.model.predict(inputs[:1]).shape[1:]
            targets = network.loss_layer.target_rows(targets, (len(inputs), *shape))
        self.batches = Batches(inputs, targets, batch_size, seed)
        if inputs.ndim == 2:  # One sequence is already many rows.
            check_batch_size(self.model.members, self.batches.size)
        self.seed = seed
        self.passes = Passes(network, self.batches)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"passes": Passes(self.network, self.batches)}

    def train(self, steps: int) -> None:
        """Take `steps` updates."""
        rule, rates = self.rule, self.prepare()
        if self.rule is not rule or self.passes.batches is not self.batches:
            self.passes = Passes(self.network, self.batches)
        passes, rule, lr, number = self.passes, self.rule, self.arrays["lr"], self.arrays["number"]
        progress, scheduled, clip = self.progress, self.schedule != "constant", self.clip
        lead = self.count - progress.step
        try:
            # A sigmoid lets e⁻ˣ overflow on purpose, and a replay has none of its `errstate`.
            with np.errstate(over="ignore"):
                for rows in self.batches.take(progress, steps):
                    passes[len(rows)](rows, self.seed, progress.step)
                    if clip:
                        self.arrays["grads"] *= self.clipping()
                    if scheduled:
                        lr[...] = rates * self.rate_share()
                    number[()] = lead + progress.step + 1.0
                    for call in rule:
                        call()
        finally:
            self.count = lead + progress.step

    def draws(self) -> np.random.Generator:
        """The source of the next update's random numbers, such as its dropout masks."""
        return stream(self.seed, "dropout", self.progress.step)

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """A pass in this block draws what the next update will, and leaves no running state."""
        running = self.model.flat_running
        before = running.copy()
        if self.model.is_random:
            self.model.draw_from(self.draws())
        try:
            yield
        finally:
            running[...] = before

    def rehearse(self, x: Array, t: Array) -> None:
        """Leave in the network the gradients that the next update would get from this batch."""
        with self.rehearsal():
            self.model.forward(x, t)
            self.model.backward()

    def next_batch(self) -> tuple[Array, Array]:
        """The batch that the next update will use."""
        rows = self.batches.rows(self.progress)
        return self.batches.x[rows], self.batches.t[rows]
