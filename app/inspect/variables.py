"""What each name in a layer's formulas stands for, and which axes it has."""

from collections.abc import Mapping
from typing import Literal, NotRequired

import numpy as np
from typing_extensions import TypedDict

from nncore.explanations import SYMBOLS
from nncore.messages import say

from ..wire import WireArray
from .recorded import InBetween, Phase


class FormulaVariable(TypedDict):
    """It is a layer's `output`, a `param`, or a value in between that brings its own `data`."""

    axes: list[str]
    """Of n (the samples), i (the layer's inputs), j (its outputs) and p (a parameter's numbers).

    The last one runs along all the axes that are left, as if they were flattened.
    """
    output: NotRequired[int]
    """The layer that gave it, or −1 for the batch."""
    param: NotRequired[str]
    data: NotRequired[WireArray | float]
    """Missing if it overflowed."""
    gradient_of: NotRequired[str]
    symbol: NotRequired[str]
    phase: NotRequired[Phase]
    """The stage of this layer that works it out."""
    state: NotRequired[Literal["old", "new", "held"]]
    """For running state. Prediction leaves it alone, and then it is `held`."""


Variables = dict[str, FormulaVariable]


def with_gradients(variables: Variables) -> Variables:
    gradients = {
        f"d{name}": FormulaVariable(axes=each["axes"], gradient_of=name)
        for name, each in variables.items()
    }
    return variables | gradients


def traced_variables(place: int, axes: Mapping[str, str], params: Mapping[str, str]) -> Variables:
    """`params` gives the network's name for each of the formulas' parameters."""
    variables: Variables = {
        "x": {"axes": list(axes.get("x", "nj")), "output": place - 1},
        "y": {"axes": ["n", "j"], "output": place},
    }
    for name, param in params.items():
        variables[name] = {"axes": list(axes[name]), "param": param}
    return with_gradients(variables)


def shortcut_variables(branch: int, add: int) -> Variables:
    """The shortcut carries the Branch's input forward, and the gradient of the Add's sum back."""
    symbol = say("explanations.shortcut_symbol")
    back = with_gradients({"way_back": {"axes": ["n", "j"], "output": add, "symbol": symbol}})
    return back | {"shortcut": {"axes": ["n", "j"], "output": branch - 1, "symbol": symbol}}


def symbol_of(name: str) -> str:
    if name.startswith("running_"):
        plain = name.removeprefix("running_").removesuffix("_new")
        return say("explanations.running_symbol", symbol=symbol_of(plain))
    return SYMBOLS.get(name, name.replace("_hat", "\u0302"))


def in_between_variables(arrays: Mapping[str, InBetween]) -> Variables:
    variables: Variables = {}
    for name, (axes, values, phase) in arrays.items():
        variables[name] = variable = FormulaVariable(axes=list(axes), symbol=symbol_of(name))
        if np.isfinite(values).all():
            variable["data"] = values if axes else float(values)
        if phase:
            variable["phase"] = phase
        if name.startswith("running_"):
            variable["state"] = "new" if phase else "old" if f"{name}_new" in arrays else "held"
        if phase == "backward" and name.startswith("d") and name[1:] in arrays:
            variable["gradient_of"] = name[1:]
    return variables
