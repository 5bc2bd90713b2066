"""What the sidebar says beside each layer of a list."""

from typing_extensions import TypedDict

from nncore.fitter import Misfit
from nncore.sequential import Residual
from nncore.windows import Window

from ..engine.outline import Ends, build_to_fit, builder_for
from ..spec import NetSpec


class LayerShape(TypedDict):
    shape: list[int]
    """Of what it gives for one sample."""
    weights: int
    """Its own parameters. Those of a residual's layers are listed with each of them."""
    window: Window | None


class LayerFault(TypedDict):
    place: int
    cause: str


class Shapes(TypedDict):
    input: list[int]
    layers: list[LayerShape]
    """In the order in which they are written, a residual before its layers, and then the last
    Affine. They stop before a fault.
    """
    weights: int
    fault: LayerFault | None
    """The first layer that can't follow what comes before it."""


def shapes_of_layers(net: NetSpec, ends: Ends) -> Shapes:
    inputs, fault = ends.shape_for(net), None
    builder = builder_for(net, ends)
    try:
        build_to_fit(builder, net, ends)
    except Misfit as misfit:
        fault = LayerFault(place=misfit.place, cause=str(misfit))
    layers = [
        LayerShape(
            shape=list(shape),
            window=layer.window,
            weights=0 if isinstance(layer, Residual) else sum(p.size for p in layer.params),
        )
        for layer, shape in builder.made[: fault["place"] if fault else None]
    ]
    weights = sum(layer["weights"] for layer in layers)
    return {"input": list(inputs), "layers": layers, "weights": weights, "fault": fault}
