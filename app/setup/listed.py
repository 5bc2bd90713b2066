"""The sidebar's controls on a network that is, or is about to be, given as `net.layers`."""

from typing import Annotated, Any

from nncore.messages import say
from nncore.plain import NORMS, plain_layers

from ..schema import OneOf, Schema
from ..spec import NetSpec, reshaping
from ..spec.reshaping import Layer

Settings = dict[str, Any]
SHAPE = ("net.hidden", "net.activation", "net.layers")


class Wishes(Schema):
    """What to put in every hidden layer. One that is left out stays as it is."""

    norm: Annotated[str, OneOf([*NORMS, "none"], "layer")] | None = None
    shortcuts: bool | None = None


def wanted_layers(net: NetSpec, wanted: Settings) -> list[Layer]:
    """The list, with `net.hidden` and `net.activation` worked in where they don't sum it up."""
    layers = net.listed
    if net.layers is None:
        return layers
    usual = NetSpec()
    layers = reshaping.with_widths(layers, wanted.get("net.hidden", net.hidden), usual.listed)
    activation = wanted.get("net.activation")
    return reshaping.with_activation(layers, activation) if isinstance(activation, str) else layers


def granted(layers: list[Layer], wishes: Wishes) -> tuple[list[Layer], list[str]]:
    """The layers, and a note if the wishes took one more."""
    notes, widths = [], reshaping.widths_of(layers)
    if wishes.norm:
        layers = reshaping.with_norm(layers, None if wishes.norm == "none" else wishes.norm)
    if wishes.shortcuts is not None:
        layers = reshaping.without_shortcuts(layers)
    if wishes.shortcuts and widths:
        if reshaping.with_shortcuts(layers) == layers:
            widths = [max(widths)] * max(2, len(widths))
            layers = reshaping.with_widths(layers, widths, [])
            notes.append(say("advice.evened_for_shortcuts", layers=len(widths), width=widths[0]))
        layers = reshaping.with_shortcuts(layers)
    return layers, notes


def settings_for(layers: list[Layer]) -> Settings:
    """A list that `net.hidden` and `net.activation` can say is given back to them."""
    net = NetSpec.read({"layers": layers})
    if layers != plain_layers(net.hidden, net.activation):
        return {"net.layers": layers}
    names = set(net.activations)
    activation = {"net.activation": names.pop() if len(names) == 1 else net.activations}
    return {"net.hidden": net.hidden} | (activation if layers else {})
