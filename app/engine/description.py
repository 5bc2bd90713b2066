"""A network as it describes itself: what each layer of its chain is, holds and gives."""

import math

from typing_extensions import TypedDict

from nncore import Layer as CoreLayer
from nncore import Network
from nncore.arrays import Array
from nncore.axes import NEURONS, Axes, axes_through
from nncore.trace import has_slope, layer_kind, layer_names
from nncore.windows import Window

from .profiles import STEEPEST_OF_BOUNDED


class Layer(TypedDict):
    name: str
    kind: str
    width: int
    """How many values it gives for one sample."""
    shape: list[int]
    """Of one sample's output."""
    axes: list[str]
    """What the axes of one sample's output count: `neuron`, `channel`, `row`, `column`."""
    window: Window | None
    elementwise: bool
    """Whether each output depends on its own input alone, and so has a slope."""
    activation: bool
    """Whether it is elementwise, and draws nothing at random."""
    bounded: bool
    """Whether it is an activation that is flat at both ends, so it saturates and never dies."""
    params: list[str]
    shapes: dict[str, list[int]]
    weights: str | None
    """The parameter that joins its inputs to its outputs. Such a layer begins a column."""
    running: list[str]
    """Its keys in `run.running`."""
    shortcut: tuple[int, int] | None
    """At either end of a shortcut, the places of its Branch and its Add."""


def is_activation(layer: CoreLayer) -> bool:
    return has_slope(layer) and not layer.random


def activation_places(network: Network) -> list[int]:
    return [place for place, layer in enumerate(network.chain) if is_activation(layer)]


def weights_by_place(network: Network) -> dict[int, str]:
    """The first matrix of each layer that has one."""
    shapes = network.shapes
    matrices = ([n for n in names if len(shapes[n]) > 1] for names in network.layer_params)
    return {place: names[0] for place, names in enumerate(matrices) if names}


def hidden_layer_number(network: Network, place: int) -> int:
    """Which hidden layer it is part of, from 1; or 0 if it comes before any weights."""
    return sum(start <= place for start in weights_by_place(network))


def shortcuts_by_place(network: Network) -> dict[int, tuple[int, int]]:
    ends: dict[object, list[int]] = {}
    for place, layer in enumerate(network.chain):
        if shortcut := getattr(layer, "shortcut", None):
            ends.setdefault(shortcut, []).append(place)
    return {place: (branch, add) for branch, add in ends.values() for place in (branch, add)}


def describe(network: Network, x: Array, x_axes: Axes = NEURONS) -> list[Layer]:
    """`x` is a few samples, which show the shape of each output."""
    names, outputs, shapes = layer_names(network), network.outputs(x), network.shapes
    params, running = network.layer_params, network.layer_running
    weights, shortcuts = weights_by_place(network), shortcuts_by_place(network)
    axes = axes_through(network.chain, x_axes, outputs)
    return [
        {
            "name": names[place],
            "kind": layer_kind(layer),
            "width": math.prod(outputs[place].shape[1:]),
            "shape": list(outputs[place].shape[1:]),
            "axes": list(axes[place]),
            "window": layer.window,
            "elementwise": has_slope(layer),
            "activation": is_activation(layer),
            "bounded": layer_kind(layer) in STEEPEST_OF_BOUNDED,
            "params": params[place],
            "shapes": {name: list(shapes[name]) for name in params[place]},
            "weights": weights.get(place),
            "running": running[place],
            "shortcut": shortcuts.get(place),
        }
        for place, layer in enumerate(network.chain)
    ]
