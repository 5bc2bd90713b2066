"""A record of one pass, made by running the real layers and copying what they give."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from .arrays import Array
from .messages import say
from .model import Model
from .sequential import backward_through, forward_through


@dataclass(frozen=True)
class Stage:
    """One call to a layer. `index` counts the network's chain of layers, and the loss comes last.

    Going forward, `values` is the output (for the loss, the predictions). Going backward it is dx.
    `grads` holds the parameter gradients that the call filled in, and `slope` is dy/dx for a layer
    that treats each value alone.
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


def layer_names(network: Model) -> list[str]:
    """Affine 1, Sigmoid, Affine 2, Loss: a kind is numbered only where it comes twice."""
    kinds = [layer_kind(layer) for layer in network.chain]
    totals = Counter(kinds)
    names = [
        f"{kind} {kinds[: i + 1].count(kind)}" if totals[kind] > 1 else kind
        for i, kind in enumerate(kinds)
    ]
    return [*names, say("stages.loss")]


def has_slope(layer: Any) -> bool:
    return bool(getattr(layer, "elementwise", False))


def may_have_slope(layer: Any) -> bool:
    """A stranger's layer needn't say. Its slope is then kept only if it accounts for dx."""
    says = type(layer).__module__.startswith("nncore.") or "elementwise" in getattr(
        layer, "__dict__", ()
    )
    return has_slope(layer) or not (says or layer.params)


def trace(network: Model, x: Array, t: Array) -> Iterator[Stage]:
    """Run `x` forward and back, a layer at a time. It leaves the gradients in the network."""
    names, layers = layer_names(network), network.chain
    network.set_training(True)
    for index, output in enumerate(forward_through(layers, x)):
        x = output
        yield Stage("forward", index, names[index], np.array(output))

    loss_layer, index = network.loss_layer, len(layers)
    loss = float(loss_layer.forward(x, t))
    losses = loss_layer.sample_losses(x, loss_layer.t)
    yield Stage("forward", index, names[index], np.array(loss_layer.y), loss, losses)

    dout = loss_layer.backward()
    yield Stage("backward", index, names[index], np.array(dout))
    backward = backward_through(layers, dout)
    for index, layer in reversed(list(enumerate(layers))):
        slope = np.array(layer.backward(np.ones_like(dout))) if may_have_slope(layer) else None
        before, dout = None if has_slope(layer) else np.array(dout), next(backward)
        if slope is not None and before is not None:
            slope = (
                slope if slope.shape == before.shape and np.allclose(slope * before, dout) else None
            )
        grads = {name: np.array(grad) for name, grad in network.layer_grads(index).items()}
        if index == 0:
            network.add_shared_gradients()
        yield Stage("backward", index, names[index], np.array(dout), slope=slope, grads=grads)
