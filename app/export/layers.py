"""A network's layers as an export needs them: each with its arrays, and its formula to predict."""

import copy
import inspect
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nncore import CausalSelfAttention, Layer, Network, Residual, Sequential
from nncore.arrays import Array, Shape, rows

from .formula import Term, Written, formula_of, written_formula
from .written import WRITTEN

EXAMPLE_ROWS = 2


@dataclass(frozen=True)
class ExportedLayer:
    layer: Layer
    formula: Term
    """In terms of `x`, and of its arrays and options by the layer's own names for them."""
    arrays: dict[str, str] = field(default_factory=dict)
    """From those names, such as W, to the network's, such as W2."""
    inside: list["ExportedLayer"] | None = None
    """The layers that a shortcut goes around."""
    takes_maps: bool = False
    options: dict[str, int] = field(default_factory=dict)
    """Such as a stride."""

    @property
    def kind(self) -> str:
        return type(self.layer).__name__

    @property
    def name(self) -> str:
        """Its kind, marked where its formula lines arrays up with the channels of maps."""
        if isinstance(self.formula, Written):
            return self.formula.name.title().replace("_", "")
        by_channel = any(part.name == "per_channel" for part in self.formula.parts())
        return self.kind + "ByChannel" * by_channel

    @property
    def function(self) -> str:
        """Such as `layer_norm`, or `leaky_relu`."""
        return re.sub("(?<=[a-z])(?=[A-Z][a-z])", "_", self.name).lower()


def arrays_of(network: Network) -> dict[str, Array]:
    """Those that the layers hold, by name."""
    names = [*network.shapes, *network.unflatten_running(network.flat_running)]
    running = [array for layer in network.chain for array in layer.running]
    params = [array for layer in network.chain for array in layer.params]
    return dict(zip(names, params + running, strict=True))


def opened(layers: Sequence[Layer]) -> Iterator[Layer]:
    """With each block replaced by its parts, unless a shortcut goes around them."""
    for layer in layers:
        if isinstance(layer, CausalSelfAttention):
            project, split, *_, mix = layer.layers
            yield from (project, split, mix)
        elif isinstance(layer, Sequential) and not isinstance(layer, Residual):
            yield from opened(layer.layers)
        else:
            yield layer


def exported_layers(network: Network, inputs: Shape) -> list[ExportedLayer]:
    names = {id(array): name for name, array in arrays_of(network).items()}
    x = np.zeros((EXAMPLE_ROWS, *inputs))
    given = dict(zip(map(id, network.chain), [x, *network.outputs(x)], strict=False))

    def exported(layer: Layer) -> ExportedLayer:
        if isinstance(layer, Residual):
            return ExportedLayer(layer, Term("x"), inside=list(map(exported, opened(layer.layers))))
        own_names = (*layer.param_names, *layer.running_names)
        held = dict(zip(own_names, [*layer.params, *layer.running], strict=True))

        def predict(x: Any, *arrays: Any) -> Any:
            twin, count = copy.copy(layer), len(layer.params)
            twin.params, twin.running = list(arrays[:count]), list(arrays[count:])
            return twin.forward(x)

        x, arrays = given[id(layer)], {own: names[id(held[own])] for own in held}
        if function := WRITTEN.get(type(layer)):
            others = list(inspect.signature(function).parameters)[1 + len(held) :]
            options = {name: getattr(layer, name) for name in others}
            return ExportedLayer(layer, written_formula(function), arrays, options=options)
        # Any other layer treats each token's vector as it would a sample's row.
        formula = formula_of(predict, x=rows(x) if x.ndim == 3 else x, **held)
        return ExportedLayer(layer, formula, arrays, takes_maps=x.ndim == 4)

    return list(map(exported, opened(network.layers)))


def walk(layers: Sequence[ExportedLayer], path: str = "") -> Iterator[tuple[str, ExportedLayer]]:
    """Every layer, after its place in the tree: `3.1` is the second inside the fourth."""
    for place, layer in enumerate(layers):
        yield f"{path}{place}", layer
        yield from walk(layer.inside or [], f"{path}{place}.")
