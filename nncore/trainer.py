"""The training loop. The same seed gives the same bits, however the updates are divided."""

import copy
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array
from .batches import Batches, Progress
from .messages import say
from .network import Network
from .optimizers import Optimizer
from .schedules import SCHEDULES
from .streams import stream

Pass: TypeAlias = Callable[[Array, Array], None]


class Trainer:
    """Trains `network` in place, at the rate that `optimizer` has when `train` is called.

    `frozen` names whole parameters ("W1") or single numbers ("W1.0.2"). The penalty is
    l1·Σ|W| + l2·ΣW²/2, on weights only. `period` is the schedule's length in updates.
    """

    def __init__(
        self,
        network: Network,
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
        targets_are_rows: bool = False,
    ) -> None:
        inputs, targets = np.asarray(x, dtype=float), np.asarray(t)
        if inputs.ndim != 2 or not len(inputs) or batch_size < 1:
            raise ValueError(say("core.no_batches", shape=inputs.shape, batch_size=batch_size))
        if not targets_are_rows:
            outputs = network.predict(inputs[:1]).shape[-1]
            targets = network.loss_layer.target_rows(targets, (len(inputs), outputs))
        self.network, self.optimizer = network, optimizer
        self.batches = Batches(inputs, targets, batch_size, seed)
        self.progress = Progress()
        self.seed, self.l1, self.l2 = seed, l1, l2
        self.schedule, self.period = schedule, period
        self.movable = 1 - mask(network, frozen) if frozen else None
        weights = [name for name in network.shapes if name.startswith("W")]
        self.penalised = mask(network, weights) if l1 or l2 else None
        if [slot.shape for slot in optimizer.state] != [network.flat.shape] * len(optimizer.slots):
            optimizer.count = 0
            optimizer.state = [np.zeros_like(network.flat) for _ in optimizer.slots]

    def train(self, steps: int, backpropagate: Pass | None = None) -> None:
        """Take `steps` updates. A caller that wants to watch each pass gives its own."""
        backpropagate = backpropagate or self.network.backpropagate
        network, optimizer, progress = self.network, self.optimizer, self.progress
        flat, state = network.flat, optimizer.state
        scheduled = self.schedule != "constant"
        lr = optimizer.lr
        # Freezing masks the rate, not the gradient: momentum moves a weight with no gradient.
        optimizer.lr = rates = np.asarray(lr if self.movable is None else lr * self.movable)
        try:
            for x, t in self.batches.take(progress, steps):
                if network.dropouts:
                    self.seed_dropout()
                backpropagate(x, t)
                gradient = network.flat_grads
                if self.penalised is not None:
                    gradient = gradient + self.penalty_gradient()
                if scheduled:
                    optimizer.lr = rates * self.rate_share()
                optimizer.count += 1
                optimizer.move(flat, gradient, state)
        finally:
            optimizer.lr = lr

    def next_batch(self) -> tuple[Array, Array]:
        """The batch that the next update will use."""
        rows = self.batches.rows(self.progress)
        return self.batches.x[rows], self.batches.t[rows]

    def seed_dropout(self) -> None:
        """Make the next pass draw the masks that the next update will draw."""
        rng = stream(self.seed, "dropout", self.progress.step)
        for dropout in self.network.dropouts:
            dropout.rng = rng

    def rate_share(self) -> float:
        """The share of the rate that the schedule gives the next update."""
        return SCHEDULES[self.schedule](self.progress.step / self.period)

    def penalty(self) -> float:
        if self.penalised is None:
            return 0.0
        W = self.network.flat * self.penalised
        return float(self.l1 * np.abs(W).sum() + self.l2 * (W * W).sum() / 2)

    def penalty_gradient(self) -> Array:
        """l1·sign(W) + l2·W, laid out like the network's `flat`."""
        W = self.network.flat * (0.0 if self.penalised is None else self.penalised)
        return self.l1 * np.sign(W) + self.l2 * W if self.l1 else self.l2 * W

    def next_direction(self) -> Array:
        """What the next update will subtract for a rate of 1, given the gradients in the network.

        Nothing changes: the optimiser's rule runs on a copy of its state.
        """
        rule = copy.copy(self.optimizer)
        rule.count += 1
        state = [slot.copy() for slot in self.optimizer.state]
        direction = rule.direction(self.network.flat_grads + self.penalty_gradient(), *state)
        return direction if self.movable is None else direction * self.movable


def mask(network: Network, names: Sequence[str]) -> Array:
    """An array laid out like one network's `flat`, with 1 at the named parameters."""
    flat = np.zeros(network.flat.shape[-1])
    views = network.unflatten(flat)
    for name in names:
        whole, *index = name.split(".")
        try:
            views[whole][tuple(map(int, index))] = 1
        except (KeyError, IndexError, ValueError, OverflowError):
            raise ValueError(
                say("core.unknown_parameter", name=repr(name), known=", ".join(views))
            ) from None
    return flat
