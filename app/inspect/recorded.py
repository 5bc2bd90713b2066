"""Formulas for all the numbers of a layer on rows of neurons, read from a tape of its code."""

from typing import Literal, NamedTuple

import numpy as np

from nncore.arrays import Array
from nncore.explanations import Explanation, Topic, sentence_id
from nncore.layers import Layer
from nncore.tape import NoRule, Operation, Recorded
from nncore.tape.formulas import Axes, Formulas, maker

from ..engine.recording import SAMPLES_SHOWN
from .layer_tape import CANNOT_FOLLOW, LayerTape

Phase = Literal["forward", "backward"]

MOST_NUMBERS = 4_000_000
RESERVED = {"x", "y", "dx", "dy", "N", "L", "f", "lr", "pi"}


class InBetween(NamedTuple):
    """An array that is neither the layer's input, its output, nor a parameter."""

    axes: str
    values: Array
    phase: Phase | None
    """The one that works it out. None is for running state, as the last update left it."""


class Derived(NamedTuple):
    explanation: Explanation
    axes: dict[str, str]
    """Of x and each parameter."""
    in_between: dict[str, InBetween]


def derive(layer: Layer, x: Array, dy: Array) -> Derived | None:
    """None if the tape can't follow the layer, or its arrays have axes that the page lacks."""
    if layer.random or x.ndim != 2 or dy.ndim != 2:
        return None
    try:
        with np.errstate(all="ignore"):
            return Derivation(layer, x, dy).derived()
    except CANNOT_FOLLOW:
        return None


class Derivation:
    """The numbers come from a tape of the whole batch, and the formulas from one of a few rows.

    A constant that follows the number of rows from one tape to the other is N.
    """

    def __init__(self, layer: Layer, x: Array, dy: Array) -> None:
        self.layer, self.samples, self.rows = layer, len(x), 4 if len(x) == 3 else 3
        self.whole = LayerTape(layer, x, dy, MOST_NUMBERS).tape
        few = np.arange(self.rows) % len(x)
        self.few = LayerTape(layer, x[few], dy[few], MOST_NUMBERS, names=True)
        if self.whole.looked:
            raise NoRule("looked")
        self.twins = dict(zip(self.few.tape.operations, self.whole.operations, strict=True))
        self.axes = self.lettered_axes()
        self.results = {
            name: maker(self.few.tape, array.ids) for name, (array, _) in self.few.results.items()
        }
        self.names = {operation: name for name, operation in self.few.given.items()}
        self.names |= {operation: "N" for operation in self.twins if self.is_count(operation)}
        for name, operation in self.results.items():
            if operation.operands:
                self.names.setdefault(operation, name)
        self.known = set(self.names)
        self.formulas = Formulas(self.axes, self.names | self.own_names())
        self.in_between: dict[str, InBetween] = {}

    def lettered_axes(self) -> Axes:
        axes, given = Axes(self.few.tape), self.few.given
        for array, like in self.few.results.values():
            axes.line_up(array.ids, given[like])
        x, dy = given["x"], given["dy"]
        axes.join((x, 0), (dy, 0))
        if x.shape[1] == dy.shape[1] == 1:
            axes.join((x, 1), (dy, 1))
        for axis, letter in ((x, 0), "n"), ((dy, 1), "j"), ((x, 1), "i"):
            axes.call(axis, letter)
        return axes

    def is_count(self, operation: Operation) -> bool:
        if operation.kind != "constant" or operation.shape:
            return False
        values = (
            self.few.tape.values[operation.first],
            self.whole.values[self.twins[operation].first],
        )
        if values[0] != values[1] and values != (self.rows, self.samples):
            raise NoRule("size")
        return bool(values[0] != values[1])

    def own_names(self) -> dict[Operation, str]:
        """What the layer's attributes, and then its local variables, call the arrays it made."""
        names: dict[Operation, str] = {}
        for name, value in self.few.variables:
            if isinstance(value, Recorded):
                operation = maker(self.few.tape, value.ids)
                taken = {*RESERVED, *self.names.values(), *self.results, *names.values()}
                new = operation.operands and operation not in self.names and name not in taken
                if new and len(self.axes.of(operation)) <= 2:
                    names.setdefault(operation, name)
        return names

    def derived(self) -> Derived:
        given = self.few.given
        running = [name for name in self.results if name.startswith("running_")]
        gradients = [name for name in self.results if name.startswith("d")]
        for name in self.layer.running_names:
            self.keep(f"running_{name}", given[f"running_{name}"], None)
        for name in running:
            self.keep(name, self.results[name], "forward")
        forward = [self.topic("y" if self.layer.training else "prediction", ["y"], "forward")]
        forward += [self.topic("running", running, "forward")] if running else []
        backward = [self.topic(name, [name], "backward") for name in gradients]
        axes = {name: self.axes_of_given(given[name]) for name in ("x", *self.layer.param_names)}
        return Derived({"forward": forward, "backward": backward}, axes, self.in_between)

    def axes_of_given(self, operation: Operation) -> str:
        """The trace has these whole, so an axis of length 1 needs a letter too."""
        self.axes.of(operation)
        usual = "ij"[-len(operation.shape) :]
        return "".join(self.axes.call((operation, k), each) for k, each in enumerate(usual))

    def topic(self, part: str, targets: list[str], phase: Phase) -> Topic:
        formulas, names = self.formulas, self.formulas.names
        results = {name: self.results[name] for name in targets}
        made = [each for name, each in results.items() if names.get(each) == name]
        below = {step for each in made for step in formulas.steps(each, self.known)}
        steps = sorted(below, key=lambda operation: operation.first)
        for step in steps:
            self.keep(names[step], step, phase)
        if phase == "forward":  # The gradients' topics come in any order, so each has all its own.
            self.known |= below
        right = {
            name: formulas.right_side(each) if each in made else formulas.term(each)
            for name, each in results.items()
        }
        return Topic(
            sentence_id(type(self.layer), part),
            [f"{name} = {text}" for name, text in right.items()],
            steps=[f"{names[step]} = {formulas.right_side(step)}" for step in steps],
        )

    def keep(self, name: str, operation: Operation, phase: Phase | None) -> None:
        twin, axes = self.twins[operation], self.axes.of(operation)
        shape = [size for size, few in zip(twin.shape, operation.shape, strict=True) if few > 1]
        sent = tuple(slice(SAMPLES_SHOWN if axis == "n" else None) for axis in axes)
        values = np.array(self.whole.values[twin.ids].reshape(shape)[sent])
        self.in_between[name] = InBetween(axes, values, phase)
