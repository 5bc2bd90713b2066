"""A spec's layers with no weights drawn: enough to know their shapes, and whether they fit."""

import math
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import Field

from nncore import Affine, Layer
from nncore.arrays import Shape
from nncore.builder import Builder
from nncore.fitter import Made, Misfit, TooLarge
from nncore.messages import say
from nncore.slips import SLIPS

from ..data.dataset import Dataset
from ..errors import Refusal, bad_setting
from ..schema import Schema
from ..spec import NetSpec
from ..spec.reshaping import Layer as ListedLayer
from ..spec.reshaping import every
from ..spec.text import Predicts

# Far past the limits, which can only be checked once the layers are made. This keeps that quick.
MOST_NUMBERS = 10_000_000
USUAL_VECTOR = 16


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
    predicts: Predicts | None = None
    """Where the inputs are tokens. Then there is an output for each token of the vocabulary."""

    @classmethod
    def of(cls, data: Dataset) -> Self:
        return cls(
            inputs=math.prod(data.shape),
            outputs=data.outputs,
            image=list(data.image[1:]) if data.image else None,
            predicts=data.language.predicts if data.language else None,
        )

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
    shapes: dict[Layer, Shape]

    @property
    def parameters(self) -> int:
        return sum(param.size for layer in self.layers for param in layer.params)


def builder_for(net: NetSpec, ends: Ends) -> Builder:
    return Builder(
        ends.shape_for(net),
        "zeros",
        net.dropout,
        affine=SLIPS[net.slip] if net.slip else Affine,
        most_numbers=MOST_NUMBERS,
        vocabulary=ends.outputs if ends.predicts else 0,
    )


def fitted_to_tokens(net: NetSpec, ends: Ends) -> NetSpec:
    """Hidden layers that aren't listed get what it takes to read tokens."""
    if not ends.predicts or net.layers is not None:
        return net
    reading = [{"kind": "embedding", "size": USUAL_VECTOR}]
    reading += [{"kind": "average"}] * (ends.predicts == "middle")
    return NetSpec.read(net.model_dump(exclude_unset=True) | {"layers": reading + net.listed})


def build_to_fit(builder: Builder, net: NetSpec, ends: Ends) -> list[Layer]:
    """With the last Affine, which must give a row of scores for each target."""
    listed = with_last_affine(net, ends.outputs)
    layers, kinds = builder.build(listed), [each["kind"] for each in every(listed)]
    if ends.predicts == "middle" and "average" not in kinds:
        raise Misfit(say("words.needs_average"), len(kinds) - 1)
    if ends.predicts != "middle" and "average" in kinds:
        raise Misfit(say("words.stray_average"), kinds.index("average"))
    return layers


def with_last_affine(net: NetSpec, outputs: int) -> list[ListedLayer]:
    return [*net.listed, {"kind": "affine", "size": outputs}]


def outline_of(net: NetSpec, ends: Ends) -> Outline:
    listed, builder = with_last_affine(net, ends.outputs), builder_for(net, ends)
    try:
        return Outline(listed, build_to_fit(builder, net, ends), builder.made, builder.shapes)
    except Misfit as misfit:
        raise refusal_of(misfit, listed) from None


def refusal_of(misfit: Misfit, listed: list[ListedLayer]) -> Refusal:
    kind = list(every(listed))[misfit.place]["kind"]
    place = {"number": misfit.place + 1, "kind": kind, "cause": misfit}
    refusal = bad_setting("net.layers", say("runs.layer_misfit", **place))
    if isinstance(misfit, TooLarge):
        refusal.code = "too_large"
    return refusal
