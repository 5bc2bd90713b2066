"""A record of one pass, made by running the real layers and copying what they give."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from .arrays import Array
from .network import Network


@dataclass(frozen=True)
class Stage:
    """One call to a layer. `index` counts the network's layers, and the loss comes last.

    Going forward, `values` is the output (for the loss, the predictions). Going backward it is dx.
    `grads` holds the parameter gradients that the call filled in, and `slope` is dy/dx for a layer
    that has no parameters and treats each value alone.
    """

    phase: Literal["forward", "backward"]
    index: int
    layer: str
    values: Array
    loss: float | None = None
    losses: Array | None = None
    slope: Array | None = None
    grads: dict[str, Array] = field(default_factory=dict)


def layer_kind(layer: object) -> str:
    """The name of a layer's class. A stand-in for another object gives that one's as `kind`."""
    return str(getattr(layer, "kind", type(layer).__name__))


def layer_names(network: Network) -> list[str]:
    """Affine 1, Sigmoid, Affine 2, Loss: a kind is numbered only where it comes twice."""
    kinds = [layer_kind(layer) for layer in network.layers]
    totals = Counter(kinds)
    names = [
        f"{kind} {kinds[: i + 1].count(kind)}" if totals[kind] > 1 else kind
        for i, kind in enumerate(kinds)
    ]
    return [*names, "Loss"]


def trace(network: Network, x: Array, t: Array) -> Iterator[Stage]:
    """Run `x` forward and back, a layer at a time. It leaves the gradients in the network."""
    names, last = layer_names(network), len(network.layers)
    network.set_training(True)
    for index, layer in enumerate(network.layers):
        x = layer.forward(x)
        yield Stage("forward", index, names[index], np.array(x))

    loss_layer = network.loss_layer
    loss = loss_layer.forward(x, t)
    losses = loss_layer.sample_losses(x, loss_layer.t)
    yield Stage("forward", last, names[last], np.array(loss_layer.y), loss, losses)

    dout = loss_layer.backward()
    yield Stage("backward", last, names[last], np.array(dout))

    for index, layer in reversed(list(enumerate(network.layers))):
        slope = None if layer.params else np.array(layer.backward(np.ones_like(dout)))
        dout = layer.backward(dout)
        grads = dict(zip(network.layer_params[index], map(np.array, layer.grads), strict=True))
        yield Stage("backward", index, names[index], np.array(dout), slope=slope, grads=grads)
