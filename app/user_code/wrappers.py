"""The user's layers behind the lab's interface, with their slips left in."""

import copy
from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nncore import Layer
from nncore.arrays import Array
from nncore.checker.causes import explain_crash
from nncore.checker.inputs import training_flags
from nncore.checker.places import place_computing, place_matching
from nncore.checker.randomness import generators_of, seeded
from nncore.checker.report import Finding, Place
from nncore.checker.spelling import misspellings
from nncore.checker.subject import Crash, Subject, required
from nncore.losses import Loss
from nncore.messages import say

from ..engine.recording import SAMPLES_SHOWN
from ..errors import Halt

MODE_FLAGS = ("training", "train_flg", "is_training", "train_mode", "train")


def fault(layer: Any, message: str, place: Place) -> Halt:
    return Halt("exception", Finding("exception", message, place).describe(type(layer).__name__))


def call(layer: Any, method: str, *arguments: Any) -> Any:
    cls = type(layer)
    if not hasattr(layer, method):
        typo = next(iter(misspellings(cls)), None)
        if typo:
            raise fault(layer, typo.message, typo.place)
        raise Halt("exception", say("user_code.method_missing", layer=cls.__name__, method=method))
    try:
        return getattr(layer, method)(*arguments)
    except (Exception, SystemExit) as error:
        finding = explain_crash(cls, Crash(method, error))
        raise fault(layer, finding.message, finding.place) from None


def as_array(layer: Any, method: str, value: Any, rows: int, columns: int | None = None) -> Array:
    """What a method returned, once it is known to be a matrix of this shape."""
    is_matrix = isinstance(value, np.ndarray) and value.ndim == 2
    if is_matrix and len(value) == rows and columns in (value.shape[1], None):
        return np.asarray(value, dtype=float)
    raise wrong_return(layer, method, value, "shape" if columns else "rows", (rows, columns))


def wrong_return(
    layer: Any,
    method: str,
    value: Any,
    wanted: Literal["shape", "rows", "number"],
    wanted_shape: object = None,
) -> Halt:
    got = "nothing" if value is None else "array" if isinstance(value, np.ndarray) else "object"
    message = say(
        f"user_code.returns_{got}_for_{wanted}",
        shape=getattr(value, "shape", None),
        type=type(value).__name__,
        wanted=wanted_shape,
    )
    return fault(layer, message, place_computing(type(layer), method, None))


class Traits(NamedTuple):
    random: bool = False
    transposed: bool = False
    """Its W has a row for each output, where the lab draws one for each input."""


class UserLayer(Layer):
    """`params` and `grads` are the network's views. The user's layer keeps arrays of its own."""

    children = ()

    def __init__(self, wrapped: Any, params: list[Array], grads: list[Any], traits: Traits) -> None:
        self.wrapped, self.kind = wrapped, type(wrapped).__name__
        self.their_params, self.their_grads = params, grads
        self.traits, self.random = traits, traits.random
        super().__init__(*map(self.oriented, params))
        self.rng = np.random.default_rng(0) if traits.random else None
        self.copies_input = False
        """The first layer's input is the data, which it must not be able to change."""

    def oriented(self, array: Array) -> Array:
        return array.T if self.traits.transposed else array

    def forward(self, x: Array) -> Array:
        for theirs, ours in zip(self.their_params, self.params, strict=True):
            theirs[...] = self.oriented(ours)
        self.input_shape = x.shape
        x = x.copy() if self.copies_input else x
        out = self.draw(x) if self.rng else call(self.wrapped, "forward", x, *self.flags)
        return as_array(self.wrapped, "forward", out, len(x))

    @cached_property
    def flags(self) -> list[bool]:
        """For `forward(x, train_flg)`."""
        return training_flags(Subject(self.wrapped)) if hasattr(self.wrapped, "forward") else []

    def draw(self, x: Array) -> Any:
        """A random layer's `forward`, with draws that follow from the run's seed and step."""
        seed = int(self.rng.integers(2**32)) if self.rng and self.training else 0
        for generator in generators_of(self.wrapped):
            generator.state = type(generator)(seed).state
        for flag in MODE_FLAGS:
            if isinstance(getattr(self.wrapped, flag, None), bool):
                setattr(self.wrapped, flag, self.training)
        with seeded(seed):
            return call(self.wrapped, "forward", x, *[self.training] * len(self.flags))

    def backward(self, dout: Array) -> Array:
        # The lab finds a slope by an extra call with ones, which must not use up what was saved.
        for_slope = not self.params and dout.flat[0] == 1 and (dout == 1).all()
        dx = call(copy.deepcopy(self.wrapped) if for_slope else self.wrapped, "backward", dout)
        for index, ours in enumerate(self.grads):
            ours[...] = self.oriented(self.gathered(index))
        return as_array(self.wrapped, "backward", dx, *self.input_shape)

    def gathered(self, index: int) -> Any:
        grad = self.their_grads[index] if index < len(self.their_grads) else None
        shape = self.their_params[index].shape
        if isinstance(grad, np.ndarray) and grad.shape == shape:
            return grad
        if isinstance(grad, np.ndarray):
            message = say("user_code.grad_shape", index=index, grad_shape=grad.shape, shape=shape)
        else:
            message = say("user_code.grad_missing", index=index, shape=shape)
        place = place_matching(type(self.wrapped), "__init__", r"grads.*=")
        raise fault(self.wrapped, message, place)


class UserLoss(Loss):
    """`in_user_form` turns rows of targets into the form that the user's loss takes.

    `link` is a loss of ours that turns scores into predictions in the same way, and `adds_up` says
    that the user's is a sum over the batch, and not a mean.
    """

    def __init__(
        self, wrapped: Any, in_user_form: Callable[[Array], Any], link: Loss, adds_up: bool
    ) -> None:
        super().__init__()
        self.wrapped, self.kind = wrapped, type(wrapped).__name__
        self.in_user_form, self.link, self.adds_up = in_user_form, link, adds_up
        # Measuring must not disturb what `wrapped` has saved for its backward.
        self.measurer = copy.deepcopy(wrapped)
        self.t = np.zeros(0)
        self.fault: Halt | None = None

    def loss_from(self, layer: Any, s: Array, t: Array) -> float:
        loss = call(layer, "forward", s.copy(), self.in_user_form(t))
        if not isinstance(loss, float | int | np.number | np.ndarray) or np.size(loss) != 1:
            raise wrong_return(layer, "forward", loss, "number")
        return float(np.asarray(loss).item())

    def forward(self, s: ArrayLike, t: ArrayLike) -> float:
        s, self.t = np.asarray(s), np.asarray(t).view()
        self.y, self.scores_shape = self.predict(s), s.shape
        return self.loss_from(self.wrapped, s, self.t)

    @cached_property
    def needs_dout(self) -> bool:
        return hasattr(self.wrapped, "backward") and bool(required(self.wrapped.backward))

    def backward(self, dout: float = 1.0) -> Array:
        dx = call(self.wrapped, "backward", *[dout] * self.needs_dout)
        return as_array(self.wrapped, "backward", dx, *self.scores_shape)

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
