"""K networks of one shape, which replay one recording together."""

import copy
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array
from .model import Model
from .programs import evaluation_program
from .tape.replay import Replay


class Stack:
    """A row of `flat` for each network. They begin with the running state of `model`."""

    def __init__(self, model: Model, flat: Array) -> None:
        self.model, self.flat = model, np.ascontiguousarray(flat, dtype=float)
        self.flat_grads = np.zeros_like(self.flat)
        self.flat_running = np.tile(model.flat_running, (len(flat), 1))
        self.loss_layer = model.loss_layer

    def predict(self, x: ArrayLike) -> Array:
        """The scores, as (K, N, outputs)."""
        return np.array([member.predict(x) for member in self.in_turn()])

    def evaluate(
        self, x: Array, t: Array, rng: np.random.Generator | None = None
    ) -> tuple[Array, Array]:
        """As a network's, with a leading axis. All the networks get the same random draws."""
        program = evaluation_program(self.model, x, t, training=rng is not None)
        if program is None:
            each = [member.evaluate(x, t, copy.deepcopy(rng)) for member in self.in_turn()]
            return np.array([s for s, _ in each]), np.array([losses for _, losses in each])
        count = len(self.flat)
        scores, losses = np.empty((count, *t.shape)), np.empty((count, *t.shape[:-1]))
        arrays = {
            "params": self.flat,
            "running": self.flat_running,
            "scores": scores,
            "losses": losses,
        }
        arrays |= {"x": np.ascontiguousarray(x, float), "t": np.ascontiguousarray(t, float)}
        replay = Replay(program, arrays, count)
        replay.rng = rng
        with np.errstate(all="ignore"):
            replay()
        return scores, losses

    def in_turn(self) -> Iterator[Model]:
        """One copy of the model, over each row in turn."""
        member = self.model.copy_over()
        for flats in zip(self.flat, self.flat_grads, self.flat_running, strict=True):
            member.bind(
                **dict(zip(("params", "grads", "running"), flats, strict=True)),
                shares=member.flat_shares,
            )
            yield member
