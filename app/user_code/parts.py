"""Takes a user's model apart: its layers, its loss, and the arrays that its optimiser reads."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from nncore.checker.holdings import is_float, numbers_in
from nncore.checker.parts import Part, part_of, required
from nncore.messages import say

from ..errors import Refusal

LOSS_NAMES = ("loss_layer", "last_layer", "lastLayer", "loss", "criterion")


def unsuitable(message: str) -> Refusal:
    return Refusal("unfit_model", message)


@dataclass
class Parts:
    """`gathered` pairs each parameter with the array that first held its gradient.

    A layer that later swaps that for a new array has cut its link, here as in the user's training.
    """

    layers: list[Any]
    loss: Any
    gathered: list[tuple[Any, Any]]

    def copy(self) -> Self:
        """float32 arrays become float64, like all the lab's numbers. A transpose stays a view."""
        arrays = filter(is_float, numbers_in({"": [self.layers, self.gathered]}).values())
        copies: dict[int, Any] = {}
        by_place: dict[object, Any] = {}
        for array in arrays:
            if (place := (array.ctypes.data, array.shape, array.strides)) not in by_place:
                by_place[place] = own = array.astype(float)
                by_place.setdefault((place[0], array.shape[::-1], array.strides[::-1]), own.T)
            copies[id(array)] = by_place[place]
        return copy.deepcopy(self, copies)


def layer_part(layer: Any) -> Part | None:
    return None if isinstance(layer, type) else part_of(type(layer))


def layers_in(model: Any) -> list[Any]:
    layers = model if isinstance(model, list | tuple) else getattr(model, "layers", None)
    layers = list(layers.values()) if isinstance(layers, dict) else layers
    return list(layers) if isinstance(layers, list | tuple) else []


def layers_of(model: Any) -> Iterator[Any]:
    """A list within the list is opened."""
    if not (layers := layers_in(model)):
        raise unsuitable(say("user_code.model_has_no_layers", model=type(model).__name__))
    for number, layer in enumerate(layers):
        if isinstance(layer, type):
            raise unsuitable(say("user_code.layer_is_a_class", index=number, layer=layer.__name__))
        if isinstance(layer, list | tuple):
            yield from layers_of(layer)
        elif layer_part(layer):
            yield layer
        else:
            kind = type(layer).__name__
            raise unsuitable(say("user_code.layer_has_no_forward", index=number, type=kind))


def takes_targets(layer: Any) -> bool:
    return hasattr(layer, "forward") and len(required(layer.forward)) == 2


def gathered_by(owner: Any) -> list[tuple[Any, Any]]:
    params, grads = (getattr(owner, name, None) for name in ("params", "grads"))
    lists = isinstance(params, list | tuple) and isinstance(grads, list | tuple)
    return list(zip(params, grads, strict=False)) if lists else []  # type: ignore[arg-type]


def parts_of(model: Any) -> Parts:
    """A copy, so that the model is never touched again."""
    layers = list(layers_of(model))
    loss = next(filter(layer_part, (getattr(model, name, None) for name in LOSS_NAMES)), None)
    if layers[-1] is loss or (loss is None and takes_targets(layers[-1])):
        loss = layers.pop()
    # The model's own lists come first, since those are what its optimiser gets.
    gathered = [pair for owner in (model, *layers) for pair in gathered_by(owner)]
    try:
        parts = Parts(layers, loss, gathered).copy()
    except Exception as error:
        raise unsuitable(say("user_code.cannot_copy", cause=error)) from None
    for _, grad in parts.gathered:
        if is_float(grad) and not any(grad is param for param, _ in parts.gathered):
            grad.fill(0)
    return parts
