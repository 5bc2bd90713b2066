"""`net.layers`: the layers before the last Affine, one by one."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from nncore import ACTIVATIONS
from nncore.kinds import KINDS, options_of
from nncore.messages import say

from ..limits import LIMITS
from ..schema import OneOf, Schema
from .reshaping import OVER_TIME, WIDTH_KEYS

Width = Annotated[int, Field(ge=1, le=LIMITS.width)]


class LayerSpec(Schema):
    kind: Annotated[str, OneOf(KINDS, "layer")]
    size: Width | None = None
    """Its neurons, the length of a token's vector, or the side of a window."""
    heads: Width | None = None
    filters: Width | None = None
    stride: Width | None = None
    pad: int | None = Field(None, ge=0, le=LIMITS.width)
    layers: list["LayerSpec"] | None = Field(None, max_length=LIMITS.listed_layers)
    """Those that a residual's shortcut goes around."""

    @model_validator(mode="after")
    def only_its_own_keys(self) -> Self:
        options = {"kind": True} | options_of(self.kind)
        for key, value in self:
            if value is None and options.get(key):
                raise ValueError(say("requests.layer_needs_key", kind=self.kind, key=key))
            if value is not None and key not in options:
                raise ValueError(say("requests.key_not_of_layer", kind=self.kind, key=key))
        return self


def walk(layers: Sequence[LayerSpec], depth: int = 0) -> Iterator[tuple[LayerSpec, int]]:
    """Every layer in the order in which they run, and how many others hold it."""
    for layer in layers:
        yield layer, depth
        yield from walk(layer.layers or [], depth + 1)


def within_limits(layers: list[LayerSpec]) -> list[LayerSpec]:
    found = list(walk(layers))
    counts = {
        "listed": (len(found), LIMITS.listed_layers),
        "affine": (
            sum(layer.kind in {*WIDTH_KEYS, *OVER_TIME} for layer, _ in found),
            LIMITS.layers,
        ),
        "nested": (max((depth for _, depth in found), default=0), LIMITS.nested_layers),
    }
    for counted, (size, most) in counts.items():
        if size > most:
            raise ValueError(say(f"requests.too_many_layers_{counted}", size=size, most=most))
    return layers


Layers = Annotated[
    list[LayerSpec], Field(max_length=LIMITS.listed_layers), AfterValidator(within_limits)
]


def nearest_plain(layers: Sequence[LayerSpec]) -> tuple[list[int], list[str]]:
    """Each hidden layer's neurons or filters, and the first activation after it."""
    widths: list[int] = []
    activations: list[str] = []
    for layer, _ in walk(layers):
        if layer.kind in WIDTH_KEYS:
            widths.append(getattr(layer, WIDTH_KEYS[layer.kind]))
            activations.append("linear")
        elif layer.kind in ACTIVATIONS and activations[-1:] == ["linear"]:
            activations[-1] = layer.kind
    return widths, activations
