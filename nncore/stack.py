"""K networks of one shape, which replay one recording together."""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array
from .model import Model
from .programs import evaluation_program
from .tape.program import Program
from .tape.replay import Replay

MOST_REPLAYS = 4


class Stack:
    """A row of `flat` for each network. They begin with the running state of `model`."""

    def __init__(self, model: Model, flat: Array) -> None:
        self.model, self.flat = model, np.ascontiguousarray(flat, dtype=float)
        self.flat_grads = np.zeros_like(self.flat)
        self.flat_running = np.tile(model.flat_running, (len(flat), 1))
        self.loss_layer = model.loss_layer
        self.replays: dict[Program, tuple[Replay, dict[str, Array]]] = {}

    def __getstate__(self) -> dict[str, Any]:
        """A replay is tied to its very arrays, so a copy binds its own."""
        return vars(self) | {"replays": {}}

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
        replay, arrays = self.replays.get(program) or self.bound(program, x, t)
        arrays["x"][...], arrays["t"][...], replay.rng = x, t, rng
        with np.errstate(all="ignore"):
            replay()
        return arrays["scores"].copy(), arrays["losses"].copy()

    def bound(self, program: Program, x: Array, t: Array) -> tuple[Replay, dict[str, Array]]:
        if len(self.replays) == MOST_REPLAYS:
            self.replays.clear()
        count, shapes = len(self.flat), {"x": x.shape, "t": t.shape}
        shapes |= {name: (count, *program.shapes[name]) for name in ("scores", "losses")}
        arrays = {name: np.empty(shape) for name, shape in shapes.items()}
        arrays |= {"params": self.flat, "running": self.flat_running}
        return self.replays.setdefault(program, (Replay(program, arrays, count), arrays))

    def in_turn(self) -> Iterator[Model]:
        """One copy of the model, over each row in turn."""
        member = self.model.copy_over()
        for flats in zip(self.flat, self.flat_grads, self.flat_running, strict=True):
            member.bind(
                **dict(zip(("params", "grads", "running"), flats, strict=True)),
                shares=member.flat_shares,
            )
            yield member
