"""A tape of one layer's own code, and what that code calls the arrays on it."""

import copy
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np

from nncore.arrays import Array
from nncore.layers import Layer
from nncore.recurrent import Recurrent, TimeLSTM
from nncore.sequential import Shortcut
from nncore.tape import NoRule, Recorded, Tape
from nncore.tape.formulas import maker

CANNOT_FOLLOW = (NoRule, AttributeError, TypeError, ValueError)
"""What code raises where a stand-in for an array lacks something."""


CARRIED = {"x": "shortcut", "dout": "dshortcut"}
"""What a working calls the value that a shortcut carries, and the gradient that returns by it."""


def carried_by(layer: Layer) -> dict[str, Array]:
    shortcut = getattr(layer, "shortcut", None)
    return {CARRIED[key]: array for key, array in vars(shortcut).items()} if shortcut else {}


def on_rows(layer: Layer, rows: slice) -> Layer:
    """The layer as it is for some samples of its last batch: any shortcut carries only theirs."""
    if not (shortcut := getattr(layer, "shortcut", None)):
        return layer
    twin: Any = copy.copy(layer)
    twin.shortcut = Shortcut()
    vars(twin.shortcut).update({key: array[rows] for key, array in vars(shortcut).items()})
    return twin  # type: ignore[no-any-return]


def arrays_by_step(tape: Tape, layer: Recurrent) -> dict[str, Any]:
    """Its gates, its cell and the gradients inside it, each as (samples, steps, neurons)."""
    steps: dict[str, Any] = {}
    if isinstance(layer, TimeLSTM):
        f, g, i, o, *_, tanh_c = map(np.stack, zip(*layer.kept, strict=True))
        c = [tape.maker_of(int(each.ids.flat[0])).operands[0] for each in tanh_c]
        steps = {"f": f, "g": g, "i": i, "o": o, "c": Recorded(tape, np.stack(c), np.dtype(float))}
    for name in ("dh", "dc", "da"):
        if isinstance((each := getattr(layer, name, [None]))[0], Recorded):
            steps[name] = np.stack(list(each))
    return {name: np.swapaxes(array, 0, 1) for name, array in steps.items()}


class LayerTape:
    """A copy of a layer, run forward on `x`, and backward on `dy` if it is training."""

    def __init__(
        self, layer: Layer, x: Array, dy: Array | None, most_numbers: int, names: bool = False
    ) -> None:
        self.tape = tape = Tape(most_numbers)
        running = [f"running_{name}" for name in layer.running_names]
        held = dict(zip([*layer.param_names, *running], layer.params + layer.running, strict=True))
        arrays = {"x": x, **({} if dy is None else {"dy": dy}), **held, **carried_by(layer)}
        inputs = {name: tape.input(each) for name, each in arrays.items()}
        self.given = dict(zip(inputs, tape.operations, strict=True))
        self.ids = {name: each.ids.copy() for name, each in inputs.items()}
        """Of what it was given, and then of its results."""
        stand_ins = {id(array): inputs[name] for name, array in held.items()}
        if shortcut := getattr(layer, "shortcut", None):
            stand_ins[id(shortcut)] = twin = Shortcut()  # type: ignore[assignment]
            vars(twin).update({key: inputs[CARRIED[key]] for key in vars(shortcut)})
        stand_ins |= {id(grad): tape.recorded(np.zeros_like(grad)) for grad in layer.grads}
        layer = copy.deepcopy(layer, stand_ins)
        self.variables: list[tuple[str, Any]] = []
        run = self.watched if names else lambda method, array: method(array)

        # Each result, and the given array whose axes it has.
        self.results = {"y": (run(layer.forward, inputs["x"]).copy(), "dy")}
        for name, state in zip(running, layer.running, strict=True):
            if maker(tape, tape.recorded(state).ids) is not self.given[name]:
                self.results[f"{name}_new"] = (state, name)
        self.first_backward = tape.size
        if layer.training and dy is not None:
            dx = run(layer.backward, inputs["dy"])
            for name, grad in zip(layer.param_names, layer.grads, strict=True):
                self.results[f"d{name}"] = (grad, name)
            self.results["dx"] = (dx, "x")
        self.variables[:0] = vars(layer).items()
        if isinstance(layer, Recurrent):  # Its local variables hold only one step each.
            self.variables = list(arrays_by_step(tape, layer).items())
        self.ids |= {name: array.ids for name, (array, _) in self.results.items()}

    def watched(self, method: Callable[[Any], Any], array: Recorded) -> Any:
        """Call it, and keep the local variables that it ends with."""

        def notice(frame: FrameType, event: str, returned: object) -> None:
            code = frame.f_code
            if event == "return" and code is getattr(method, "__code__", None):
                arguments = code.co_varnames[: code.co_argcount]
                self.variables += [(k, v) for k, v in frame.f_locals.items() if k not in arguments]

        previous = sys.getprofile()
        sys.setprofile(notice)
        try:
            return method(array)
        finally:
            sys.setprofile(previous)
