"""The training loop. The same seed gives the same bits, however the updates are divided."""

import copy
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Indices
from .batches import Batches, Progress
from .clipping import clipping_factor
from .layers import check_batch_size
from .messages import say
from .model import Model
from .optimizers import Optimizer
from .penalty import penalty_of, with_penalty
from .programs import apply_rule, model_settings, pass_program, rule_program
from .schedules import SCHEDULES
from .settings import settings_of
from .stack import Stack
from .streams import Streams, stream
from .tape.replay import Call, Replay

Pass: TypeAlias = Callable[[Indices], None]


class Trainer:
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
        self.network, self.optimizer = network, optimizer
        inputs, targets = np.asarray(x, dtype=float), np.asarray(t)
        if inputs.ndim < 2 or not len(inputs) or batch_size < 1:
            raise ValueError(say("core.no_batches", shape=inputs.shape, batch_size=batch_size))
        if not targets_are_rows or targets.shape[:1] != inputs.shape[:1]:
            shape = self.model.predict(inputs[:1]).shape[1:]
            targets = network.loss_layer.target_rows(targets, (len(inputs), *shape))
        if not clip >= 0:
            raise ValueError(say("core.negative_clip", clip=clip))
        self.batches = Batches(inputs, targets, batch_size, seed)
        if inputs.ndim == 2:  # One sequence is already many rows.
            check_batch_size(self.model.members, self.batches.size)
        self.progress = Progress()
        self.seed, self.l1, self.l2, self.frozen = seed, l1, l2, frozen
        self.schedule, self.period, self.clip, self.fixed = schedule, period, clip, fixed
        self.followed: tuple[object, ...] = ()
        self.follow()

    @property
    def model(self) -> Model:
        return self.network.model if isinstance(self.network, Stack) else self.network

    def follow(self) -> None:
        """Take up the arrays again if a layer, the optimiser, a penalty or `frozen` has changed."""
        network, flat, memory = self.network, self.network.flat, self.optimizer.memory
        followed = (id(flat), memory, self.batches, self.l1, self.l2, *self.frozen)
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
        self.passes: dict[int, Pass] = {}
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
        return vars(self) | {
            "followed": (),
            "settings": None,
            "arrays": {},
            "passes": {},
            "rule": [],
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.follow()

    def train(self, steps: int) -> None:
        """Take `steps` updates."""
        rates = self.prepare()
        passes, rule, lr, number = self.passes, self.rule, self.arrays["lr"], self.arrays["number"]
        progress, scheduled, clip = self.progress, self.schedule != "constant", self.clip
        lead = self.count - progress.step
        try:
            # A sigmoid lets e⁻ˣ overflow on purpose, and a replay has none of its `errstate`.
            with np.errstate(over="ignore"):
                for rows in self.batches.take(progress, steps):
                    (passes.get(len(rows)) or self.pass_for(rows))(rows)
                    if clip:
                        self.arrays["grads"] *= self.clipping()
                    if scheduled:
                        lr[...] = rates * self.rate_share()
                    number[()] = lead + progress.step + 1.0
                    for call in rule:
                        call()
        finally:
            self.count = lead + progress.step

    def prepare(self) -> Array | float:
        """Bind the replays again if anything that they froze has changed, and give the rates."""
        self.follow()
        # Freezing masks the rate, not the gradient: momentum moves a weight with no gradient.
        rates = self.optimizer.lr if self.movable is None else self.optimizer.lr * self.movable
        shape = self.arrays["params"].shape if np.ndim(rates) else ()
        settings = shape, self.fixed or (model_settings(self.model), settings_of([self.optimizer]))
        if settings != self.settings:
            self.settings, self.passes = settings, {}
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

    def pass_for(self, rows: Indices) -> Pass:
        """What works out the gradients for batches of this size."""
        take_x, take_t = self.batches.x.take, self.batches.t.take
        x, t = take_x(rows, 0), take_t(rows, 0)
        program = pass_program(self.model, x, t)
        if program is None:
            return self.passes.setdefault(len(rows), self.run_layers)
        arrays = self.arrays | {"x": x, "t": t, "running": self.network.flat_running}
        count = len(self.network.flat) if isinstance(self.network, Stack) else None
        replay = Replay(program, arrays, count)
        calls, streams = replay.calls, Streams("dropout") if program.draws else None

        def replay_pass(rows: Indices) -> None:
            take_x(rows, 0, x, "clip")  # By default it would go through a buffer.
            take_t(rows, 0, t, "clip")
            if streams:
                replay.rng = streams.at(self.seed, self.progress.step)
            for call in calls:
                call()

        return self.passes.setdefault(len(rows), replay_pass)

    def run_layers(self, rows: Indices) -> None:
        x, t = self.batches.x[rows], self.batches.t[rows]
        for model in self.network.in_turn() if isinstance(self.network, Stack) else [self.network]:
            if model.is_random:
                model.draw_from(self.draws())
            flat = model.flat
            model.forward(x, t)
            model.fill_grads()
            if model.flat is not flat:  # The update would move weights that no layer holds.
                raise ValueError(say("core.array_replaced_in_pass"))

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
