"""A user's model and data, ready to be copied for each request."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, repeat
from typing import Any

import numpy as np

from nncore import SquaredError
from nncore.arrays import Array
from nncore.checker import check_layer
from nncore.checker.randomness import seeded
from nncore.checker.subject import Crash, Subject, required
from nncore.checker.trial import draws_random_numbers
from nncore.losses import Loss
from nncore.messages import say

from ..data.dataset import Dataset
from ..data.user_source import UserModelStatus
from ..errors import Halt
from ..spec import DEFAULT_SEED, DataSpec
from .data import FEWEST_ROWS_TO_SPLIT, inputs_from, samples_from, spiral_for
from .losses import fitted_loss, supplied_loss
from .network import UserNetwork
from .parts import Parts, parts_of, unsuitable
from .wrappers import Traits, UserLayer

ROWS_TRIED = 5


def made_by(maker: Callable[[], Any], seed: int) -> Any:
    name = getattr(maker, "__name__", type(maker).__name__)
    if needs := required(maker):
        message = say("user_code.maker_needs_arguments", name=name, arguments=", ".join(needs))
        raise unsuitable(message)
    try:
        with seeded(seed):
            return maker()
    except Exception as error:
        frame = inspect.trace(0)[-1]
        message = say(
            "user_code.maker_raises",
            name=name,
            error=type(error).__name__,
            line=frame.lineno,
            file=frame.filename,
            cause=error,
        )
        raise unsuitable(message) from error


def multiplies_by_transpose(layer: UserLayer, x: Array, out: Array) -> bool:
    """By the shape of its W, or, if that is square, by what it does."""
    W = next((param for param in layer.params if param.ndim == 2), None)
    if W is None or W.shape != (out.shape[1], x.shape[1]):
        return False
    if W.shape[0] != W.shape[1]:
        return True
    product = out - layer.forward(np.zeros_like(x))
    return np.allclose(product, x @ W.T) and not np.allclose(product, x @ W)


class UserModel:
    """`model` may be a function that returns one. Then each seed of a run gets its own weights."""

    def __init__(self, model: Any, x: Any = None, t: Any = None) -> None:
        is_maker = callable(model) and (isinstance(model, type) or not hasattr(model, "layers"))
        self.maker = model if is_maker else None
        model = made_by(model, DEFAULT_SEED) if is_maker else model
        self.name, self.parts = type(model).__name__, parts_of(model)
        self.by_seed = {DEFAULT_SEED: self.parts}
        self.notes: list[str] = []
        self.traits: list[Traits] = []
        with np.errstate(all="ignore"):
            self.choose_data(x, t)
            self.traits = self.study_layers()
            self.make_loss = self.choose_loss()
            self.slips = self.find_slips()

    def choose_data(self, x: Any, t: Any) -> None:
        if x is not None and t is not None:
            x = inputs_from(x)
            self.samples = samples_from(x, t, self.scores(x)[0].shape[1])
            if len(x) < FEWEST_ROWS_TO_SPLIT:
                self.notes.append(say("user_code.too_few_to_split", count=len(x)))
            return
        scores, fault = self.scores(np.zeros((ROWS_TRIED, 2)))
        first = next(param for own in self.parts.params for param in own)
        self.samples = spiral_for(len(first) if fault else 2, scores.shape[1])
        missing = "t" if x is not None else "x" if t is not None else "both"
        self.notes.append(say(f"user_code.spiral_for_{missing}"))

    def scores(self, x: Array) -> tuple[Array, Halt | None]:
        """For a few rows, and why they are NaN, if a layer raised."""
        network = UserNetwork(self.wrapped_layers(self.parts.copy()), SquaredError())
        with seeded(0):
            return network.predict(x[:ROWS_TRIED]), network.fault

    def study_layers(self) -> list[Traits]:
        """Layers after one that raises are taken to be plain."""
        x, found = self.samples.x[:ROWS_TRIED].copy(), []
        with seeded(0), suppress(Crash, Halt):
            for layer in self.wrapped_layers(self.parts.copy()):
                out = layer.forward(x.copy())
                random = draws_random_numbers(Subject(layer.wrapped), (x, *layer.flags))
                found.append(Traits(random, multiplies_by_transpose(layer, x, out)))
                x = out
        for layer, traits in zip(self.parts.layers, found, strict=False):
            note = say("user_code.weights_transposed", layer=type(layer).__name__)
            if traits.transposed and note not in self.notes:
                self.notes.append(note)
        return found

    def choose_loss(self) -> Callable[[Any], Loss]:
        if self.parts.loss is not None:
            return fitted_loss(self.parts, self.samples)
        ours = supplied_loss(self.parts, self.samples)
        self.notes.append(say("user_code.loss_supplied", model=self.name, loss=ours.__name__))
        return lambda _: ours()

    def find_slips(self) -> list[str]:
        """What `check` would say of each kind of layer, and what stops the data getting through."""
        layers = [each for each in (*self.parts.layers, self.parts.loss) if each is not None]
        reports = [check_layer(each) for each in {type(each): each for each in layers}.values()]
        unchecked = (each for each in reports if each.verdict == "unchecked")
        self.notes += [
            say("user_code.layer_unchecked", layer=each.name, reason=each.summary)
            for each in unchecked
        ]
        slips = [finding.describe(each.name) for each in reports for finding in each.findings]
        _, fault = self.scores(self.samples.x)
        return [fault.message] if fault and not slips else slips

    def wrapped_layers(self, parts: Parts) -> list[UserLayer]:
        traits = chain(self.traits, repeat(Traits()))
        return list(map(UserLayer, parts.layers, parts.params, parts.grads, traits))

    def dataset(self, spec: DataSpec) -> Dataset:
        return self.samples.dataset(spec)

    def network(self, seed: int) -> UserNetwork:
        if self.maker and seed not in self.by_seed:
            self.by_seed = {DEFAULT_SEED: self.parts, seed: parts_of(made_by(self.maker, seed))}
        parts = self.by_seed.get(seed, self.parts).copy()
        return UserNetwork(self.wrapped_layers(parts), self.make_loss(parts.loss))

    def status(self) -> UserModelStatus:
        return {"name": self.name, "notes": self.notes, "slips": self.slips}
