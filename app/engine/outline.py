"""A spec's layers with no weights drawn: enough to know their shapes, and whether they fit."""

import math
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from nncore import Affine, Layer
from nncore.arrays import Shape
from nncore.kinds import Builder, Made, Misfit, TooLarge
from nncore.messages import say
from nncore.slips import SLIPS

from ..errors import Refusal, bad_setting
from ..schema import Schema
from ..spec import NetSpec
from ..spec.reshaping import Layer as ListedLayer
from ..spec.reshaping import every

# Far past the limits, which can only be checked once the layers are made. This keeps that quick.
MOST_NUMBERS = 10_000_000


class Ends(Schema):
    """What a network has to fit."""

    inputs: int = Field(ge=1, lt=2**31)
    outputs: int = Field(ge=1, lt=2**31)
    power: float = Field(0, ge=0)
    """The mean of a row's Σx²."""
    image: list[Annotated[int, Field(ge=1, lt=2**31)]] | None = Field(
        None, min_length=2, max_length=2
    )
    """The rows and columns of each channel, where the inputs are pixels."""

    def shape_for(self, net: NetSpec) -> Shape:
        """Of one sample, as this network takes it."""
        if not (self.image and net.takes_maps) or self.inputs % math.prod(self.image):
            return (self.inputs,)
        return self.inputs // math.prod(self.image), *self.image


@dataclass(frozen=True)
class Outline:
    listed: list[ListedLayer]
    """With the last Affine."""
    layers: list[Layer]
    made: list[Made]
    """For each listed layer, in the order in which they are written."""

    @property
    def parameters(self) -> int:
        return sum(param.size for layer in self.layers for param in layer.params)


def builder_for(net: NetSpec, inputs: Shape) -> Builder:
    affine = SLIPS[net.slip] if net.slip else Affine
    return Builder(inputs, "zeros", net.dropout, affine=affine, most_numbers=MOST_NUMBERS)


def with_last_affine(net: NetSpec, outputs: int) -> list[ListedLayer]:
    return [*net.listed, {"kind": "affine", "size": outputs}]


def outline_of(net: NetSpec, inputs: Shape, outputs: int) -> Outline:
    listed, builder = with_last_affine(net, outputs), builder_for(net, inputs)
    try:
        return Outline(listed, builder.build(listed), builder.made)
    except Misfit as misfit:
        raise refusal_of(misfit, listed) from None


def refusal_of(misfit: Misfit, listed: list[ListedLayer]) -> Refusal:
    kind = list(every(listed))[misfit.place]["kind"]
    place = {"number": misfit.place + 1, "kind": kind, "cause": misfit}
    refusal = bad_setting("net.layers", say("runs.layer_misfit", **place))
    if isinstance(misfit, TooLarge):
        refusal.code = "too_large"
    return refusal
