"""From gradients to new weights: clipping, the penalty, the rate and the optimiser's rule."""

import copy
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from .arrays import Array
from .batches import Progress
from .clipping import clipping_factor
from .messages import say
from .model import Model
from .optimizers import Optimizer
from .penalty import penalty_of, with_penalty
from .programs import apply_rule, model_settings, rule_program
from .schedules import SCHEDULES
from .settings import settings_of
from .stack import Stack
from .tape.replay import Call, Replay


class Updater:
    """The part of a `Trainer` that knows nothing of the data. Its arguments are described there."""

    def __init__(
        self,
        network: Model | Stack,
        optimizer: Optimizer,
        l1: float,
        l2: float,
        frozen: Sequence[str],
        schedule: str,
        period: int,
        clip: float,
        fixed: bool,
    ) -> None:
        if not clip >= 0:
            raise ValueError(say("core.negative_clip", clip=clip))
        self.network, self.optimizer, self.progress = network, optimizer, Progress()
        self.l1, self.l2, self.frozen = l1, l2, frozen
        self.schedule, self.period, self.clip, self.fixed = schedule, period, clip, fixed
        self.followed: tuple[object, ...] = ()
        self.follow()

    @property
    def model(self) -> Model:
        return self.network.model if isinstance(self.network, Stack) else self.network

    def follow(self) -> None:
        """Take up the arrays again if a layer, the optimiser, a penalty or `frozen` has changed."""
        network, flat, memory = self.network, self.network.flat, self.optimizer.memory
        followed = (id(flat), memory, self.l1, self.l2, *self.frozen)
        if followed == self.followed:
            return
        self.slots, self.counts = memory.of(flat)
        self.arrays: dict[str, Array] = dict(zip(self.optimizer.slots, self.slots, strict=True))
        self.arrays |= {"params": flat, "grads": network.flat_grads, "number": np.empty(())}
        self.movable = 1 - mask(self.model, self.frozen) if self.frozen else None
        for name, strength in (("l1", self.l1), ("l2", self.l2)):
            if strength:
                weights = [name for name in self.model.shapes if name.startswith("W")]
                self.arrays[name] = np.full(flat.shape, strength * mask(self.model, weights))
        self.settings: object = None
        self.rule: list[Call] = []
        self.followed = followed

    @property
    def count(self) -> int:
        """How many updates the optimiser has made."""
        return int(self.counts.flat[0]) if self.counts.size else 0

    @count.setter
    def count(self, count: int) -> None:
        self.counts[...] = count

    def __getstate__(self) -> dict[str, Any]:
        """A replay is tied to its very arrays, so a copy takes up its own."""
        return vars(self) | {"followed": (), "settings": None, "arrays": {}, "rule": []}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.follow()

    def prepare(self) -> Array | float:
        """Bind `rule` again if anything that a replay froze has changed, and give the rates."""
        self.follow()
        # Freezing masks the rate, not the gradient: momentum moves a weight with no gradient.
        rates = self.optimizer.lr if self.movable is None else self.optimizer.lr * self.movable
        shape = self.arrays["params"].shape if np.ndim(rates) else ()
        settings = shape, self.fixed or (model_settings(self.model), settings_of([self.optimizer]))
        if settings != self.settings:
            self.settings = settings
            self.arrays["lr"] = np.empty(shape)
            self.rule = self.rule_calls()
        self.arrays["lr"][...] = rates
        return rates

    def rule_calls(self) -> list[Call]:
        flat = self.arrays["params"]
        program = rule_program(self.optimizer, tuple(self.arrays))
        if program:
            return Replay(program, self.arrays, flat.size).calls if flat.size else []
        if flat.ndim > 1 or np.ndim(self.optimizer.lr):
            return [partial(apply_rule, self.optimizer, self.arrays)]
        return [self.run_optimizer]

    def run_optimizer(self) -> None:
        """As a loop by hand would, since someone else's rule may treat each array as a whole."""
        optimizer, flat, own = self.optimizer, self.arrays["params"], self.optimizer.lr
        frozen = np.flatnonzero(False if self.movable is None else self.movable == 0)
        held, share = flat[frozen], self.rate_share()
        grads = self.model.unflatten(self.arrays["grads"] + self.penalty_gradient())
        optimizer.lr = own * share
        try:
            optimizer.update(self.model.params, list(grads.values()))
        finally:
            flat[frozen] = held
            if share != 1:
                optimizer.lr = own

    def rate_share(self) -> float:
        """The share of the rate that the schedule gives the next update."""
        return SCHEDULES[self.schedule](self.progress.step / self.period)

    def clipping(self) -> Array | float:
        """What the network's gradients are to be multiplied by. Frozen weights' don't count."""
        grads = self.arrays["grads"]
        if not self.clip:
            return 1.0
        return clipping_factor(grads if self.movable is None else grads * self.movable, self.clip)

    def penalty(self) -> float:
        self.follow()
        return penalty_of(self.network.flat, self.arrays.get("l1"), self.arrays.get("l2"))

    def penalty_gradient(self) -> Array:
        """Laid out like the network's `flat`."""
        self.follow()
        w = self.network.flat
        return with_penalty(np.zeros_like(w), w, self.arrays.get("l1"), self.arrays.get("l2"))

    def next_direction(self) -> Array:
        """What the next update will subtract for a rate of 1, given the gradients in the network.

        Nothing changes: the rule moves zeros, on a copy of its memory.
        """
        moved = np.zeros_like(self.network.flat)
        arrays = {slot: self.arrays[slot].copy() for slot in self.optimizer.slots}
        penalty = self.penalty_gradient()
        arrays |= {"params": moved, "grads": self.network.flat_grads * self.clipping() + penalty}
        arrays |= {"lr": np.array(-1.0), "number": np.array(self.count + 1.0)}
        apply_rule(copy.copy(self.optimizer), arrays)
        return moved if self.movable is None else moved * self.movable


def mask(network: Model, names: Sequence[str]) -> Array:
    """An array laid out like the network's `flat`, with 1 at the named parameters."""
    flat = np.zeros_like(network.flat)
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
