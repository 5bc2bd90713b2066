"""The layer under test, behind one way of calling it whatever its style."""

import copy
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .randomness import RandomSources
from .spelling import method_name

Inputs = tuple[Any, ...]

TRUTH = {"y_true", "target", "targets", "label", "labels"}


class Crash(Exception):
    """The user's method raised."""

    def __init__(self, method: str, error: BaseException) -> None:
        super().__init__(f"{type(error).__name__}: {str(error).strip().rstrip('.')}")
        self.method = method
        self.error = error


def call(method: str, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except (Exception, SystemExit) as error:
        raise Crash(method, error) from error


def positional(function: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        every = inspect.signature(function).parameters.values()
    except ValueError:  # A built-in, or a method that has no `self`.
        return []
    return [p for p in every if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]


def required(function: Callable[..., Any]) -> list[str]:
    return [p.name for p in positional(function) if p.default is p.empty]


def listed(owner: Any, name: str) -> list[Any]:
    """`params` or `grads` as a list, be it kept as a list, a tuple or a dictionary."""
    held = getattr(owner, name, None)
    if isinstance(held, dict):
        keys = owner.params if set(held) == set(owner.params) else held
        return [held[key] for key in keys]
    return list(held) if isinstance(held, list | tuple) else []


def is_float(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == "f"


@dataclass
class Result:
    """Copies of what one `backward` gave: a gradient for each input, and one for each parameter."""

    dxs: list[Any]
    grads: list[Any]


class Subject:
    def __init__(self, layer: Any) -> None:
        self.layer = layer
        self.cls = type(layer)
        self.forward_name = method_name(self.cls, "forward") or "forward"
        self.backward_name = method_name(self.cls, "backward") or "backward"
        self.backward: Any = getattr(layer, self.backward_name, None)
        self.random_sources = RandomSources(layer)
        forward = getattr(layer, self.forward_name, None)
        self.arguments = required(forward) if forward else []

    @property
    def params(self) -> list[Any]:
        return listed(self.layer, "params")

    @property
    def grads(self) -> list[Any]:
        return listed(self.layer, "grads")

    def can_measure(self, param: Any) -> bool:
        """An array that is listed twice has two gradients, each only a part of its slope."""
        return is_float(param) and sum(param is other for other in self.params) == 1

    @property
    def is_model(self) -> bool:
        return hasattr(self.layer, "layers")

    def reordered(self, inputs: Inputs) -> Inputs:
        """We keep the targets second, but a loss in Keras's style takes `(y_true, y_pred)`."""
        targets_first = len(self.arguments) == 2 and self.arguments[0] in TRUTH
        return inputs[::-1] if targets_first else inputs

    def forward_on(self, inputs: Inputs) -> Any:
        """Hands the layer these very arrays, which it might change."""
        self.random_sources.rewind()
        forward = getattr(self.layer, self.forward_name)
        return call(self.forward_name, forward, *self.reordered(inputs))

    def forward(self, inputs: Inputs) -> Any:
        return copy.deepcopy(self.forward_on(copy.deepcopy(inputs)))

    def backward_on(self, dout: Any) -> Result:
        starts_the_chain = np.ndim(dout) == 0 and not required(self.backward)
        dx = call(self.backward_name, self.backward, *([] if starts_the_chain else [dout]))
        several = isinstance(dx, tuple) or (isinstance(dx, list) and len(dx) == len(self.arguments))
        dxs = list(dx) if several else [dx]
        return Result(copy.deepcopy(dxs), copy.deepcopy(self.grads))

    def run(self, inputs: Inputs, dout: Any) -> Result:
        """One round of training, without the update."""
        if hasattr(self.layer, "zero_grad"):
            call("zero_grad", self.layer.zero_grad)
        self.forward(inputs)
        return self.backward_on(copy.copy(dout))


def gradient_from_above(out: Any) -> Any:
    """1 for a loss. Else uneven numbers, since ones would hide a `dout` that is never used."""
    if np.ndim(out) == 0:
        return 1.0
    rng = np.random.default_rng(1)
    dout = rng.uniform(0.5, 1.5, np.shape(out)) * rng.choice([-1, 1], np.shape(out))
    return dout.astype(out.dtype) if is_float(out) else dout
