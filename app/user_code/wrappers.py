"""The user's layers behind the lab's interface, with their slips left in."""

import copy
from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from nncore import Layer
from nncore.arrays import Array, Shape
from nncore.axes import MAPS, NEURONS
from nncore.checker.arguments import RATE, setting
from nncore.checker.causes import explain_crash
from nncore.checker.holdings import held, is_float
from nncore.checker.live_code import LiveCode
from nncore.checker.parts import misspellings
from nncore.checker.passes import Crash, call
from nncore.checker.places import place_in, place_matching
from nncore.checker.randomness import seeded
from nncore.checker.report import Finding, Place
from nncore.losses import Loss
from nncore.messages import say

from ..engine.recording import SAMPLES_SHOWN
from ..errors import Halt
from .wiring import Wiring, at

MODE_FLAGS = ("training", "train_flg", "is_training", "train_mode", "train")


class Caller:
    """Calls a layer in its own way. An error halts the run, and names the user's line."""

    def __init__(self, layer: Any, wiring: Wiring) -> None:
        self.layer, self.wiring, self.part = layer, wiring, wiring.part
        self.typos = misspellings(self.part.home)

    def fault(self, message: str, place: Place) -> Halt:
        return Halt("exception", Finding("exception", message, place).describe(self.part.name))

    def call(self, proper: str, method: str | None, arguments: dict[str, Any]) -> Any:
        if method == self.typos.get(proper, ""):
            message = say("checker.misspelt", name=method, proper=proper)
            raise self.fault(message, place_in(self.part, str(method)))
        if not hasattr(self.layer, method or ""):
            raise Halt(
                "exception", say("user_code.method_missing", layer=self.part.name, method=proper)
            )
        try:
            return call(str(method), getattr(self.layer, str(method)), arguments)
        except Crash as crash:
            finding = explain_crash(self.part, crash)
            raise self.fault(finding.message, finding.place) from None

    def forward(self, x: Any, t: Any = None, training: bool = True) -> Any:
        roles, settings = self.wiring.roles, self.wiring.settings(training)
        self.x = x
        self.inputs = {
            name: x if role == "x" else settings.get(name, t) for name, role in roles.items()
        }
        returned = self.call("forward", self.part.forward, self.inputs)
        self.out = at(self.wiring.output, self.layer, returned)
        return self.out

    def in_mode(self, x: Any, training: bool) -> Any:
        """`forward`, with its flags set as well as passed."""
        for _, each in held(self.layer):
            for flag in MODE_FLAGS:
                if isinstance(getattr(each, flag, None), bool):
                    setattr(each, flag, training)
        return self.forward(x, training=training)

    def backward(self, dout: Any) -> Any:
        known = {f"input:{name}": value for name, value in self.inputs.items()}
        known |= {"dout": dout, "out": self.out, "rate": RATE, "number": RATE, "store": {}}
        known["x"] = self.x
        handed = {name: known.get(each, setting(name)) for name, each in self.wiring.handed.items()}
        self.returned = self.call("backward", self.part.backward, handed)
        dx = at(self.wiring.dx, self.layer, self.returned)
        gives_slope = "dout" not in self.wiring.handed.values() and np.shape(dx) == np.shape(dout)
        return dx * dout if gives_slope and dx is not None else dx

    def wrong_return(
        self,
        method: str | None,
        value: Any,
        wanted: Literal["shape", "rows", "number"],
        shape: Shape = (),
    ) -> Halt:
        got = "nothing" if value is None else "array" if isinstance(value, np.ndarray) else "object"
        message = say(
            f"user_code.returns_{got}_for_{wanted}",
            shape=getattr(value, "shape", None),
            type=type(value).__name__,
            wanted=shape,
        )
        return self.fault(message, place_matching(self.part, str(method), r"\breturn\b"))

    def as_dx(self, value: Any, shape: Shape) -> Array:
        if isinstance(value, np.ndarray) and value.shape == shape:
            return np.asarray(value, dtype=float)
        raise self.wrong_return(self.part.backward, value, "shape", shape)


def running_averages(layer: Any, wiring: Wiring, x: Array) -> dict[str, Array]:
    """The attributes that a pass in training changes, and that its predictions depend on."""
    trained = Caller(copy.deepcopy(layer), wiring)
    trained.in_mode(x.copy(), training=True)

    def predicted(**changed: Array) -> Any:
        other = copy.deepcopy(trained)
        vars(other.layer).update(changed)
        return other.in_mode(x.copy(), training=False)

    found = {}
    for name, after in getattr(trained.layer, "__dict__", {}).items():
        before: Any = getattr(layer, name, None)
        changes = is_float(after) and not np.array_equal(before, after)
        if changes and not np.array_equal(predicted(**{name: after + 1}), predicted()):
            # One that it makes from its first batch starts as that leaves it.
            first = after if before is None else np.broadcast_to(before, after.shape)
            found[name] = first.astype(float)
    return found


class UserLayer(Layer):
    """`params` and `grads` are the network's views. The user's layer keeps arrays of its own.

    `gathered` has, for each weight, the arrays from which its model reads the gradient, if it keeps
    any. A `transposed` layer's W has a row for each output, where the lab draws one for each input.
    """

    children = ()

    def __init__(
        self,
        wrapped: Any,
        wiring: Wiring,
        gathered: list[list[Any]],
        transposed: bool,
        shape: Shape,
    ) -> None:
        self.wrapped, self.kind, self.caller = wrapped, wiring.part.name, Caller(wrapped, wiring)
        self.weights, self.gathered, self.transposed = wiring.weights, gathered, transposed
        self.random, self.elementwise, self.shape = wiring.random, wiring.elementwise, shape
        self.axes = MAPS if len(shape) == 3 else NEURONS  # type: ignore[misc]
        super().__init__(*(self.oriented(at(each.path, wrapped)) for each in self.weights))
        self.running_names = tuple(wiring.running)  # type: ignore[misc]
        self.running = [each.copy() for each in wiring.running.values()]
        self.rng = np.random.default_rng(0) if wiring.random else None
        self.data_type: Any = None
        """Of the first layer's input. That is the data, which it may not change, nor owes a dx."""

    def oriented(self, array: Array) -> Array:
        return array.T if self.transposed and array.ndim == 2 else array

    def forward(self, x: Array) -> Array:
        for weight, ours in zip(self.weights, self.params, strict=True):
            at(weight.path, self.wrapped)[...] = self.oriented(ours)
        self.input_shape = x.shape
        if self.data_type:
            x = (x if self.data_type is float else np.rint(x)).astype(self.data_type)
        kept = dict(zip(self.running_names, self.running, strict=True))
        for name, ours in kept.items():
            setattr(self.wrapped, name, ours.copy())
        out = self.in_mode(x) if self.rng or kept else self.caller.forward(x)
        for name, ours in kept.items() if self.training else ():
            ours[...] = getattr(self.wrapped, name)
        if isinstance(out, np.ndarray) and out.ndim > 1 and len(out) == len(x):
            return np.asarray(out, dtype=float)
        raise self.caller.wrong_return(self.caller.part.forward, out, "rows")

    def in_mode(self, x: Array) -> Any:
        """Training or predicting, as the lab is. Its draws follow from the run's seed and step."""
        seed = int(self.rng.integers(2**32)) if self.rng and self.training else 0
        with seeded(seed, self.generators):
            return self.caller.in_mode(x, self.training)

    @cached_property
    def generators(self) -> list[np.random.BitGenerator]:
        return LiveCode(self.wrapped).generators

    def backward(self, dout: Array) -> Array:
        # The lab finds a slope by an extra call with ones, which must not use up what was saved.
        for_slope = self.elementwise and dout.flat[0] == 1 and (dout == 1).all()
        dx = (copy.deepcopy(self.caller) if for_slope else self.caller).backward(dout)
        for index, ours in enumerate(self.grads):
            ours[...] = self.oriented(self.gradient(index))
        if dx is None and self.data_type:
            return np.zeros(self.input_shape)
        return self.caller.as_dx(dx, self.input_shape)

    def gradient(self, index: int) -> Any:
        weight, before = self.weights[index], self.oriented(self.params[index])
        if weight.rate:
            return (before - at(weight.path, self.wrapped)) / weight.rate
        found = (at(path, self.wrapped, self.caller.returned) for path in weight.gradients)
        shares = self.gathered[index] or list(found)
        for path, share in zip(weight.gradients, shares, strict=False):
            if share is None or np.squeeze(share).shape != before.squeeze().shape:
                message = say(
                    f"user_code.grad_{'missing' if share is None else 'shape'}",
                    grad=path.removeprefix("self."),
                    param=weight.path.removeprefix("self."),
                    grad_shape=np.shape(share),
                    shape=before.shape,
                )
                raise self.caller.fault(
                    message, place_matching(self.caller.part, "__init__", "grads.*=")
                )
        return np.reshape(sum(shares), before.shape)


class UserLoss(Loss):
    """`in_user_form` turns rows of targets into the form that the user's loss takes.

    `link` is a loss of ours that turns scores into predictions in the same way, and `adds_up` says
    that the user's is a sum over the batch, and not a mean.
    """

    def __init__(
        self,
        wrapped: Any,
        wiring: Wiring,
        in_user_form: Callable[[Array], Any],
        link: Loss,
        adds_up: bool,
    ) -> None:
        super().__init__()
        self.wrapped, self.kind, self.caller = wrapped, wiring.part.name, Caller(wrapped, wiring)
        self.in_user_form, self.link, self.adds_up = in_user_form, link, adds_up
        # Measuring must not disturb what `wrapped` has saved for its backward.
        self.measurer = copy.deepcopy(self.caller)
        self.t = np.zeros(0)
        self.fault: Halt | None = None

    def loss_from(self, caller: Caller, s: Array, t: Array) -> float:
        loss = caller.forward(s.copy(), self.in_user_form(t))
        if np.ndim(loss) and "dout" not in caller.wiring.handed.values():
            loss = np.sum(loss) / len(s)  # It gives a loss for each sample.
        if not isinstance(loss, float | int | np.number | np.ndarray) or np.size(loss) != 1:
            raise caller.wrong_return(caller.part.forward, loss, "number")
        return float(np.asarray(loss).item())

    def forward(self, s: ArrayLike, t: ArrayLike) -> float:
        s, self.t = np.asarray(s), np.asarray(t).view()
        self.y, self.scores_shape = self.predict(s), s.shape
        return self.loss_from(self.caller, s, self.t)

    def backward(self, dout: float = 1.0) -> Array:
        return self.caller.as_dx(self.caller.backward(dout), self.scores_shape)

    def predict(self, s: Array) -> Array:
        return self.link.predict(s)

    def sample_losses(self, s: Array, t: Array) -> Array:
        """A call for each sample is slow, so only a traced batch gets it. The mean is the same."""
        try:
            whole = self.loss_from(self.measurer, s, t)
            losses = np.full(len(s), whole / len(s) if self.adds_up else whole)
            for n in range(min(len(s), SAMPLES_SHOWN) if t is self.t else 0):
                losses[n] = self.loss_from(self.measurer, s[n : n + 1], t[n : n + 1])
        except Halt as halt:
            self.fault = halt
            return np.full(len(s), np.nan)
        return losses
