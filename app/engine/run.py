"""A run: all that is needed to go on training, as it travels between browser and server."""

from collections.abc import Mapping

from pydantic import Field, field_validator

from nncore.messages import say

from ..schema import FILLED_IN, Count, Schema
from ..spec import OptimizerName, Spec
from ..wire import WireArray

FORMAT = 1

Shapes = dict[str, tuple[int, ...]]


def shapes_of(arrays: Mapping[str, WireArray]) -> Shapes:
    return {name: array.shape for name, array in arrays.items()}


class OptimizerState(Schema):
    """`state` holds, for each thing that the rule remembers, arrays keyed like the parameters."""

    name: OptimizerName
    count: Count = 0
    state: dict[str, dict[str, WireArray]] = Field({}, max_length=4)


class Run(Schema):
    format: int = FORMAT
    spec: Spec
    step: Count = 0
    epoch: Count = 0
    position: Count = 0
    """How many training rows this epoch has used."""
    params: dict[str, WireArray] = Field(max_length=1000)
    optimizer: OptimizerState | None = Field(None, json_schema_extra=FILLED_IN)

    @field_validator("format")
    @classmethod
    def known_format(cls, number: int) -> int:
        if number != FORMAT:
            raise ValueError(say("runs.wrong_format", format=number, known=FORMAT))
        return number
