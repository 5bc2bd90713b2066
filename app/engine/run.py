"""A run: all that is needed to go on training, as it travels between browser and server."""

from collections.abc import Mapping

from pydantic import Field, field_validator

from nncore.messages import say

from ..schema import FILLED_IN, Count, Schema
from ..spec import OptimizerName, Spec
from ..wire import WireArray

FORMAT = 2
"""The newest. A run states the oldest format that holds it, so that older programs can read it."""
FORMAT_1_TABLE_KEYS = {"hash", "name", "reading", "roles", "task", "recipe"}
FORMAT_1_RECIPE_KEYS = {"features", "target", "image", "learned_for"}

Shapes = dict[str, tuple[int, ...]]


def shapes_of(arrays: Mapping[str, WireArray]) -> Shapes:
    return {name: array.shape for name, array in arrays.items()}


class OptimizerState(Schema):
    """`state` holds, for each thing that the rule remembers, arrays keyed like the parameters."""

    name: OptimizerName
    count: Count = 0
    state: dict[str, dict[str, WireArray]] = Field({}, max_length=4)


class Run(Schema):
    format: int = 1
    spec: Spec
    step: Count = 0
    epoch: Count = 0
    position: Count = 0
    """How many training rows this epoch has used."""
    params: dict[str, WireArray] = Field(max_length=1000)
    running: dict[str, WireArray] | None = Field(None, max_length=1000)
    """What layers learn by other means than gradients, such as a running mean."""
    optimizer: OptimizerState | None = Field(None, json_schema_extra=FILLED_IN)

    @field_validator("format")
    @classmethod
    def known_format(cls, number: int) -> int:
        if not 1 <= number <= FORMAT:
            raise ValueError(say("runs.wrong_format", format=number, known=FORMAT))
        return number

    def model_post_init(self, context: object, /) -> None:
        self.format = 1 if self.fits_format_1() else FORMAT

    def fits_format_1(self) -> bool:
        if self.running is not None or self.spec.net.layers is not None:
            return False
        if self.spec.data.name == "mnist" or self.spec.train.clip:
            return False
        table = self.spec.data.table
        if table and table.recipe and len(table.recipe.image or ()) > 2:
            return False
        return table is None or (
            keys_of(table) <= FORMAT_1_TABLE_KEYS
            and (table.recipe is None or keys_of(table.recipe) <= FORMAT_1_RECIPE_KEYS)
        )


def keys_of(schema: Schema) -> set[str]:
    """Those that are written."""
    return {key for key, value in schema if value is not None}
