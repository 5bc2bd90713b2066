"""A user's model and data, ready to be copied for each request."""

import copy
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nncore.arrays import Array, Shape
from nncore.checker import Report
from nncore.checker.check import examine
from nncore.checker.parts import Part, required
from nncore.checker.randomness import seeded
from nncore.losses import Loss
from nncore.messages import LANGUAGE, say

from ..data.dataset import Dataset
from ..data.user_source import UserModelStatus
from ..errors import Halt
from ..limits import LIMITS
from ..spec import DEFAULT_SEED, DataSpec
from .data import FEWEST_ROWS_TO_SPLIT, inputs_from, samples_from, spiral_for
from .losses import fitted_loss, supplied_loss
from .network import UserNetwork
from .parts import Parts, layer_part, layers_in, parts_of, unsuitable
from .wiring import Wiring, at, wiring_of
from .wrappers import Caller, UserLayer, running_averages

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
    if W is None or x.ndim != 2 or W.shape != (out.shape[1], x.shape[1]):
        return False
    if W.shape[0] != W.shape[1]:
        return True
    product = out - layer.forward(np.zeros_like(x))
    return np.allclose(product, x @ W.T) and not np.allclose(product, x @ W)


@dataclass
class Stage:
    """A layer of the chain. `place` leads to it through the lists of layers that are opened."""

    place: tuple[int, ...]
    wiring: Wiring
    shape: Shape = ()
    transposed: bool = False

    def wrapped(self, parts: Parts) -> UserLayer:
        layer: Any = parts.layers
        for index in self.place:
            layer = layers_in(layer)[index]
        gathered = []
        for weight in self.wiring.weights:
            param, own = at(weight.path, layer), [at(path, layer) for path in weight.gradients]
            kept = [grad for each, grad in parts.gathered if each is param]
            # Where it is shared, the model holds the gradients of other layers too.
            linked = [grad for grad in own if any(grad is each for each in kept)]
            gathered.append(linked or kept[:1])
        return UserLayer(layer, self.wiring, gathered, self.transposed, self.shape)


class UserModel:
    """`model` may be a function that returns one. Then each seed of a run gets its own weights."""

    def __init__(self, model: Any, x: Any = None, t: Any = None) -> None:
        self.given = model, x, t
        self.in_language = {LANGUAGE.get(): self}
        is_maker = callable(model) and (isinstance(model, type) or not hasattr(model, "layers"))
        self.maker = model if is_maker else None
        model = made_by(model, DEFAULT_SEED) if is_maker else model
        self.name, self.parts = type(model).__name__, parts_of(model)
        self.by_seed = {DEFAULT_SEED: self.parts}
        self.notes: list[str] = []
        self.reports: list[Report] = []
        self.halts: list[str] = []
        """What stops the data getting through."""
        given = x is not None and t is not None
        self.data_type: type = int if given and np.asarray(x).dtype.kind in "iu" else float
        with np.errstate(all="ignore"), seeded(0):
            self.rows = inputs_from(x)[:ROWS_TRIED] if given else spiral_for(2, 2).x[:ROWS_TRIED]
            self.stages = list(self.studied(self.parts.copy().layers, ()))
            self.choose_data(x, t)
            self.make_loss = self.choose_loss()
            self.check_whole(model)
        self.notes += [
            say("user_code.layer_unchecked", layer=each.name, reason=each.summary)
            for each in self.reports
            if each.verdict == "unchecked"
        ]
        slips = [finding.describe(each.name) for each in self.reports for finding in each.findings]
        self.slips = list(dict.fromkeys(slips)) or self.halts

    def wired(self, layer: Any, *inputs: Any, first: bool = False) -> Wiring:
        """Made-up inputs are small, so the user's own are tried only if none of those fits."""
        part = layer_part(layer) or Part(type(layer).__name__, type(layer), "forward", None)
        part = replace(part, comes_first=first)
        report, trial = examine(part, layer, ())
        if inputs and not trial and report.verdict == "unchecked" and not self.halts:
            report, trial = examine(part, layer, inputs)
        self.reports.append(report)
        return wiring_of(part, layer, trial)

    def studied(self, layers: list[Any], place: tuple[int, ...]) -> Iterator[Stage]:
        """It takes `rows` through them. One that only runs its own layers in a row is opened."""
        for index, layer in enumerate(layers):
            x = self.rows
            if not place and not index:
                self.data_type = self.data_type if looks_up(layer, x) else float
                x = x.astype(self.data_type)
            stage = Stage((*place, index), self.wired(layer, x, first=not any((*place, index))))
            if layers_in(layer) and np.array_equal(own_output(layer, x), in_a_row(layer, x)):
                self.reports, own = self.reports[:-1], self.reports[-1]
                yield from self.studied(layers_in(layer), stage.place)
                self.reports += [] if any(each.findings for each in self.reports) else [own]
                continue
            if mixes := not stage.wiring.random and mixes_samples(layer, x):
                with suppress(Halt):
                    running = running_averages(layer, stage.wiring, x)
                    stage.wiring = replace(stage.wiring, running=running)
            wrapped = UserLayer(layer, stage.wiring, [], False, ())
            try:
                self.rows = wrapped.forward(x.copy())
                if mixes and not stage.wiring.running:
                    self.notes.append(say("user_code.batch_statistics", layer=wrapped.kind))
                stage.transposed = multiplies_by_transpose(wrapped, x, self.rows)
            except Halt as halt:
                self.halts = self.halts or [halt.message]
                width = wrapped.params[-1].shape[-1] if wrapped.params else x.shape[-1]
                self.rows = np.zeros((len(x), width))
            if stage.transposed:
                self.notes.append(say("user_code.weights_transposed", layer=wrapped.kind))
            stage.shape = self.rows.shape[1:]
            if stage.shape != x.shape[1:]:  # On the made-up input, it may have changed nothing.
                stage.wiring = replace(stage.wiring, elementwise=False)
            yield stage

    def choose_data(self, x: Any, t: Any) -> None:
        weights = [each for stage in self.stages for each in stage.wrapped(self.parts).params]
        if not weights:
            raise unsuitable(say("user_code.no_params"))
        if (count := sum(each.size for each in weights)) > LIMITS.parameters:
            raise unsuitable(
                say("user_code.too_many_parameters", parameters=count, limit=LIMITS.parameters)
            )
        if self.rows.ndim != 2:
            raise unsuitable(say("user_code.scores_not_rows", shape=self.rows.shape[1:]))
        if x is not None and t is not None:
            self.samples = samples_from(inputs_from(x), t, self.rows.shape[1])
            if len(x) < FEWEST_ROWS_TO_SPLIT:
                self.notes.append(say("user_code.too_few_to_split", count=len(x)))
            return
        self.samples = spiral_for(len(weights[0]) if self.halts else 2, self.rows.shape[1])
        missing = "t" if x is not None else "x" if t is not None else "both"
        self.notes.append(say(f"user_code.spiral_for_{missing}"))

    def choose_loss(self) -> Callable[[Any], Loss]:
        if self.parts.loss is not None:
            return fitted_loss(self.parts, self.wired(self.parts.loss), self.samples)
        ours = supplied_loss(self.stages[-1].wiring, self.samples)
        self.notes.append(say("user_code.loss_supplied", model=self.name, loss=ours.__name__))
        return lambda _: ours()

    def check_whole(self, model: Any) -> None:
        """The page runs the layers, so only a check can see a slip in how the model joins them."""
        part, samples = layer_part(model), self.samples
        if not (part and part.backward) or any(each.findings for each in self.reports):
            return
        x: Any = samples.x[:ROWS_TRIED].astype(self.data_type)
        t = samples.t[:ROWS_TRIED]
        report, trial = examine(part, model, ())
        if not trial and not self.halts:
            inputs = (x, samples.in_user_form(t))[: len(required(getattr(model, part.forward)))]
            report, trial = examine(part, model, inputs)
        self.reports.append(report)
        if trial and not self.halts and not trial.plain.draws:
            network = self.network(DEFAULT_SEED)
            with suppress(Halt):
                theirs = Caller(copy.deepcopy(model), wiring_of(part, model, trial))
                out = theirs.forward(x, samples.in_user_form(t))
                ours = network.predict(x) if np.ndim(out) else network.forward(x, t)
                if np.shape(out) != np.shape(ours) or not np.allclose(out, ours, 1e-3, 1e-6):
                    self.notes.append(say("user_code.forward_differs", model=self.name))

    def dataset(self, spec: DataSpec) -> Dataset:
        return self.samples.dataset(spec)

    def network(self, seed: int) -> UserNetwork:
        if self.maker and seed not in self.by_seed:
            self.by_seed = {DEFAULT_SEED: self.parts, seed: parts_of(made_by(self.maker, seed))}
        parts = self.by_seed.get(seed, self.parts).copy()
        layers = [stage.wrapped(parts) for stage in self.stages]
        return UserNetwork(layers, self.make_loss(parts.loss), self.data_type)

    def status(self) -> UserModelStatus:
        """Its sentences come from studying it, so another language takes another study."""
        said = self.in_language.get(LANGUAGE.get()) or UserModel(*self.given)
        self.in_language[LANGUAGE.get()] = said
        return {"name": self.name, "notes": list(dict.fromkeys(said.notes)), "slips": said.slips}


def own_output(layer: Any, x: Any) -> Any:
    """Or None, if it can't be had."""
    with suppress(Halt), seeded(0):
        if x is not None and (part := layer_part(layer)):
            return Caller(copy.deepcopy(layer), wiring_of(part, layer, None)).forward(x.copy())
    return None


def in_a_row(container: Any, x: Any) -> Any:
    """What its layers give, one after another; or NaN, which equals nothing."""
    with suppress(Halt), seeded(0):
        for layer in copy.deepcopy(layers_in(container)):
            if not (part := layer_part(layer)):
                return np.nan
            x = Caller(layer, wiring_of(part, layer, None)).forward(copy.copy(x))
        return np.nan if x is None else x
    return np.nan


def mixes_samples(layer: Any, x: Array) -> bool:
    """Whether one sample's output depends on the others, as in batch normalisation."""
    whole, part = own_output(layer, x), own_output(layer, x[1:])
    arrays = isinstance(whole, np.ndarray) and isinstance(part, np.ndarray)
    return arrays and whole[1:].shape == part.shape and not np.allclose(whole[1:], part, 1e-3, 1e-6)


def looks_up(layer: Any, x: Array) -> bool:
    """Whether it takes only whole numbers, as an embedding does."""
    return own_output(layer, x) is None and own_output(layer, x.astype(int)) is not None
