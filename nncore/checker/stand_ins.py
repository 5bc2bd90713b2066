"""A right layer, for a part that must be handed an activation, or layers to hold."""

import re
from typing import Any

import numpy as np

from .holdings import held
from .parts import BACKWARDS, FORWARDS, first_named

FORWARD_NAMES = (*FORWARDS[:2], r"activat\w*|f|fn|func\w*|apply|compute|calculate")
BACKWARD_NAMES = (*BACKWARDS[:3], "differentiate")


def tanh_slope(x: Any) -> Any:
    return 1 - np.tanh(x) ** 2


class StandIn:
    """tanh, in whichever convention it is called. One that `turns` also reverses its last axis, so
    that the order of a chain of them matters."""

    def __init__(self, turns: bool = False) -> None:
        self.turns = turns
        self.input: Any = None
        self.output: Any = None

    def __getattr__(self, name: str) -> Any:
        if first_named([name], BACKWARD_NAMES):
            return self.go_back
        if first_named([name], FORWARD_NAMES):
            return self.__call__
        if re.fullmatch(r"update\w*|step|zero_grad", name):
            return lambda *_, **__: None
        raise AttributeError(name, name=name, obj=self)

    def turned(self, x: Any) -> Any:
        return x[..., ::-1] if self.turns else x

    def __call__(self, *inputs: Any, **_: Any) -> Any:
        if not inputs:  # It was taken for a class.
            return self
        self.input, self.output = inputs[0], self.turned(np.tanh(inputs[0]))
        return self.output

    def go_back(self, *arguments: Any, **_: Any) -> Any:
        """Any array that isn't its input or its output is `dout`. With none, it gives its slope."""
        arrays = (each for each in arguments if np.ndim(each))
        douts = (a for a in arrays if a is not self.input and a is not self.output)
        self.dinputs = self.turned(next(douts, 1)) * tanh_slope(self.input)
        return self.dinputs


def chain_of_stand_ins() -> list[StandIn]:
    return [StandIn(turns=True), StandIn(), StandIn()]


def has_stand_ins(layer: Any) -> bool:
    return any(isinstance(value, StandIn) for _, value in held(layer))
