"""What the axes of a sample's values count: neurons, tokens, or the channels and cells of maps."""

from collections.abc import Sequence
from typing import TypeAlias

from .arrays import Array
from .layers import Layer

Axes: TypeAlias = tuple[str, ...]

NEURONS: Axes = ("neuron",)
MAPS: Axes = ("channel", "row", "column")
TOKENS: Axes = ("token",)
SEQUENCE: Axes = ("token", "neuron")


def axes_through(chain: Sequence[Layer], axes: Axes, outputs: Sequence[Array]) -> list[Axes]:
    """Those of each layer's output, where the first layer's input has `axes`."""
    found = []
    for layer, output in zip(chain, outputs, strict=True):
        kept = output.ndim - 1 - len(layer.axes)
        axes = (axes + NEURONS * kept)[:kept] + layer.axes
        found.append(axes)
    return found


def unit_axis(axes: Axes) -> int:
    """In a batch, the axis of a layer's units: its channels, or else its neurons.

    A unit uses the same weights all along every other axis.
    """
    return 1 + axes.index("channel") if "channel" in axes else len(axes)
