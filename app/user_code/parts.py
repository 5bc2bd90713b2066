"""Takes a user's model apart: its layers, its loss, and the arrays that its optimiser reads."""

import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from nncore.checker.spelling import is_layer_class
from nncore.checker.subject import is_float, listed, required
from nncore.messages import say

from ..errors import Refusal
from ..limits import LIMITS

LOSS_NAMES = ("loss_layer", "last_layer", "lastLayer", "loss", "criterion")


def unsuitable(message: str) -> Refusal:
    return Refusal("unfit_model", message)


@dataclass
class Parts:
    """`grads` has, for each layer, the arrays that were gathered when the model was made.

    A layer that later swaps one for a new array has cut its link, here as in the user's training.
    """

    layers: list[Any]
    loss: Any
    params: list[list[Any]]
    grads: list[list[Any]]

    def copy(self) -> Self:
        """float32 arrays become float64, like all the lab's numbers."""
        arrays = [array for each in self.params + self.grads for array in each]
        widened = {id(a): a.astype(float) for a in arrays if is_float(a) and a.dtype != float}
        return copy.deepcopy(self, widened)


def layers_of(model: Any) -> list[Any]:
    held = model if isinstance(model, list | tuple) else getattr(model, "layers", None)
    layers = list(held.values()) if isinstance(held, dict) else held
    if not isinstance(layers, list | tuple) or not layers:
        raise unsuitable(say("user_code.model_has_no_layers", model=type(model).__name__))
    for number, layer in enumerate(layers):
        if isinstance(layer, type):
            raise unsuitable(say("user_code.layer_is_a_class", index=number, layer=layer.__name__))
        if not is_layer_class(type(layer)):
            raise unsuitable(
                say("user_code.layer_has_no_forward", index=number, type=type(layer).__name__)
            )
    return list(layers)


def takes_targets(layer: Any) -> bool:
    return hasattr(layer, "forward") and len(required(layer.forward)) == 2


def gathered_grads(model: Any, layer: Any) -> list[Any]:
    """From the model's own lists where it has them, since those are what its optimiser gets."""
    pairs = zip(listed(model, "params"), listed(model, "grads"), strict=False)
    of_model = {id(param): grad for param, grad in pairs}
    params = listed(layer, "params")
    if all(id(param) in of_model for param in params):
        return [of_model[id(param)] for param in params]
    return listed(layer, "grads")


def check_params(layers: list[Any], params: list[list[Any]]) -> None:
    for layer, own in zip(layers, params, strict=True):
        if not all(is_float(param) and param.ndim in (1, 2) for param in own):
            raise unsuitable(say("user_code.params_not_floats", layer=type(layer).__name__))
    arrays = [param for own in params for param in own]
    if not arrays:
        raise unsuitable(say("user_code.no_params"))
    if len(set(map(id, arrays))) < len(arrays):
        raise unsuitable(say("user_code.shared_weights"))
    if (count := sum(array.size for array in arrays)) > LIMITS.parameters:
        message = say("user_code.too_many_parameters", parameters=count, limit=LIMITS.parameters)
        raise unsuitable(message)


def parts_of(model: Any) -> Parts:
    """A copy, so that the model is never touched again."""
    layers = layers_of(model)
    candidates = (getattr(model, name, None) for name in LOSS_NAMES)
    loss = next((each for each in candidates if is_layer_class(type(each))), None)
    if layers[-1] is loss or (loss is None and takes_targets(layers[-1])):
        loss = layers.pop()
    params = [listed(layer, "params") for layer in layers]
    check_params(layers, params)
    grads = [gathered_grads(model, layer) for layer in layers]
    try:
        parts = Parts(layers, loss, params, grads).copy()
    except Exception as error:
        message = say("user_code.cannot_copy", cause=error)
        raise unsuitable(message) from None
    for grad in (grad for own in parts.grads for grad in own if isinstance(grad, np.ndarray)):
        if not any(grad is param for own in parts.params for param in own):
            grad.fill(0)
    return parts
