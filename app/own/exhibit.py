"""A user's model and data, ready to be copied for each request."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from nncore import SquaredError
from nncore.arrays import Array
from nncore.checker import check_layer
from nncore.checker.randomness import seeded
from nncore.checker.subject import Crash, Subject, required
from nncore.checker.trial import draws_random_numbers
from nncore.losses import Loss

from ..dataset import Dataset
from ..spec import DEFAULT_SEED, DataSpec
from .data import FEWEST_ROWS_TO_SPLIT, inputs_from, samples_from, spiral_for
from .losses import fitted_loss, supplied_loss
from .network import OwnNetwork
from .parts import Parts, parts_of, unfit
from .wrappers import OwnLayer

ROWS_TRIED = 5


def made_by(maker: Callable[[], Any], seed: int) -> Any:
    name = getattr(maker, "__name__", "The function")
    if needs := required(maker):
        message = f"{name} needs {', '.join(needs)}. Name a model, or a function with no arguments"
        raise unfit(f"{message}, such as `model = {name}(...)`.")
    try:
        with seeded(seed):
            return maker()
    except Exception as error:
        frame = inspect.trace(0)[-1]
        where = f"line {frame.lineno} of {frame.filename}"
        raise unfit(f"{name}() raises {type(error).__name__} at {where}: {error}.") from error


class Exhibit:
    """`model` may be a function that returns one. Then each seed of a run gets its own weights."""

    def __init__(self, model: Any, x: Any = None, t: Any = None) -> None:
        is_maker = callable(model) and (isinstance(model, type) or not hasattr(model, "layers"))
        self.maker = model if is_maker else None
        model = made_by(model, DEFAULT_SEED) if is_maker else model
        self.name, self.parts = type(model).__name__, parts_of(model)
        self.by_seed = {DEFAULT_SEED: self.parts}
        self.notes: list[str] = []
        self.random = [False] * len(self.parts.layers)
        with np.errstate(all="ignore"):
            self.choose_data(x, t)
            self.random = self.random_layers()
            self.make_loss = self.choose_loss()
        self.slips = self.find_slips()

    def choose_data(self, x: Any, t: Any) -> None:
        if x is not None and t is not None:
            x = inputs_from(x)
            self.samples = samples_from(x, t, self.scores(x)[0].shape[1])
            if len(x) < FEWEST_ROWS_TO_SPLIT:
                self.notes.append(f"x has only {len(x)} rows, so none is held back for testing.")
            return
        scores, ran = self.scores(np.zeros((ROWS_TRIED, 2)))
        first = next(param for own in self.parts.params for param in own)
        self.samples = spiral_for(2 if ran else len(first), scores.shape[1])
        missing = " and ".join(name for name, value in (("x", x), ("t", t)) if value is None)
        self.notes.append(f"There is no {missing}, so the data is the spiral.")

    def scores(self, x: Array) -> tuple[Array, bool]:
        """For a few rows, and whether every layer ran."""
        network = OwnNetwork(self.wrapped_layers(self.parts.copy()), SquaredError())
        with seeded(0):
            return network.predict(x[:ROWS_TRIED]), network.fault is None

    def random_layers(self) -> list[bool]:
        x, found = self.samples.x[:ROWS_TRIED].copy(), []
        with seeded(0), suppress(Crash):
            for layer in self.wrapped_layers(self.parts.copy()):
                subject, inputs = Subject(layer.wrapped), (x, *layer.flags)
                found.append(draws_random_numbers(subject, inputs))
                x = subject.forward(inputs)
        return found + self.random[len(found) :]

    def choose_loss(self) -> Callable[[Any], Loss]:
        if self.parts.loss is not None:
            return fitted_loss(self.parts, self.samples)
        ours = supplied_loss(self.parts, self.samples)
        self.notes.append(f"{self.name} has no loss_layer, so the lab supplies {ours.__name__}.")
        return lambda _: ours()

    def find_slips(self) -> list[str]:
        """What `check` would say of each kind of layer in the model."""
        layers = [each for each in (*self.parts.layers, self.parts.loss) if each is not None]
        reports = map(check_layer, {type(layer): layer for layer in layers}.values())
        return [finding.describe(each.name) for each in reports for finding in each.findings]

    def wrapped_layers(self, parts: Parts) -> list[OwnLayer]:
        random = self.random + [False] * len(parts.layers)
        return list(map(OwnLayer, parts.layers, parts.params, parts.grads, random))

    def dataset(self, spec: DataSpec) -> Dataset:
        return self.samples.dataset(spec)

    def network(self, seed: int) -> OwnNetwork:
        if self.maker and seed not in self.by_seed:
            self.by_seed = {DEFAULT_SEED: self.parts, seed: parts_of(made_by(self.maker, seed))}
        parts = self.by_seed.get(seed, self.parts).copy()
        return OwnNetwork(self.wrapped_layers(parts), self.make_loss(parts.loss))

    def status(self) -> dict[str, object]:
        return {"name": self.name, "notes": self.notes, "slips": self.slips}
