"""A spec says what to train. A key left as None is filled in when the run starts."""

from typing import Annotated, Any, Self

from pydantic import Discriminator, Field, Tag, model_validator

from nncore import ACTIVATIONS, DATASETS, LOSSES, OPTIMIZERS
from nncore.features import FEATURES
from nncore.initializers import INITIALIZERS
from nncore.plain import NORMS, plain_layers
from nncore.schedules import SCHEDULES
from nncore.slips import SLIPS

from ..errors import Refusal
from ..limits import LIMITS
from ..schema import FILLED_IN, OneOf, Schema, Seed
from ..wire import WireArray
from .layers import Layers, Width, nearest_plain
from .reshaping import SLIDING, every
from .table import NumberColumn, TableSpec
from .text import TEXT_SETS, Context, Cut, Text, Window

Activation = Annotated[str, OneOf(ACTIVATIONS, "activation")]
DataName = Annotated[str, OneOf([*DATASETS, *TEXT_SETS, "inline", "table", "own"], "dataset")]
Feature = Annotated[str, OneOf(FEATURES, "feature")]
Init = Annotated[str, OneOf(INITIALIZERS, "init")]
LossName = Annotated[str, OneOf(LOSSES, "loss")]
OptimizerName = Annotated[str, OneOf(OPTIMIZERS, "optimizer")]
Slip = Annotated[str, OneOf(SLIPS, "slip")]
Schedule = Annotated[str, OneOf(SCHEDULES, "schedule")]

# With it, the default run passes 90% within 1,500 updates, and stays there.
DEFAULT_SEED = 3

Rate = Annotated[float, Field(ge=0)]
Coordinate = Annotated[float, Field(ge=-100, le=100)]
Point = Annotated[list[Coordinate], Field(min_length=2, max_length=3)]
Activations = Annotated[
    Annotated[Activation, Tag("<one>")]
    | Annotated[list[Activation], Field(max_length=LIMITS.layers), Tag("<each>")],
    Discriminator(lambda value: "<each>" if isinstance(value, list) else "<one>"),
]


class DataSpec(Schema):
    name: DataName = "spiral"
    size: int = Field(300, ge=0, le=LIMITS.points)
    test_share: float = Field(0.2, ge=0, le=0.9)
    seed: Seed = DEFAULT_SEED
    noise: float | None = Field(None, ge=0, le=2)
    classes: int | None = Field(None, ge=1, le=LIMITS.classes)
    features: list[Feature] = Field([], max_length=len(FEATURES))
    points: list[Point] = Field([], max_length=LIMITS.painted_points)
    """Painted points, which join the training rows: coordinates, then a class or a value."""
    x: WireArray | None = None
    t: WireArray | None = None
    table: TableSpec | None = None
    text: Text | None = None
    by: Cut | None = None
    context: Context | None = None
    """How many tokens a sample holds. Unless it is given, enough for the longest line, up to 32."""
    window: Window | None = None
    """With it, a token is predicted from so many on each side, and not from those before it."""

    @property
    def scaled_target(self) -> NumberColumn | None:
        """A table's target, where it is a number that was standardised for training."""
        target = self.table.recipe.target if self.table and self.table.recipe else None
        return target if isinstance(target, NumberColumn) else None


class NetSpec(Schema):
    hidden: list[Width] = Field([4], max_length=LIMITS.layers)
    activation: Activations = "sigmoid"
    layers: Layers | None = None
    """Those before the last Affine. With them, `hidden` and `activation` only sum them up."""
    loss: LossName | None = Field(None, json_schema_extra=FILLED_IN)
    init: Init = "normal"
    dropout: float = Field(0.0, ge=0, lt=1)
    frozen: list[Annotated[str, Field(max_length=32)]] = Field([], max_length=LIMITS.frozen)
    seed: Seed = DEFAULT_SEED
    """It fixes the first weights, the order of the batches and the dropout masks."""
    slip: Slip | None = None
    """A mistake to plant in every Affine layer, to see what it does."""

    @model_validator(mode="after")
    def summed_up(self) -> Self:
        if self.layers is not None:
            self.hidden, self.activation = nearest_plain(self.layers)
        if "init" not in self.model_fields_set and self.layers and self.takes_maps:
            self.init = "he"  # From N(0, 1), the sums of so many windows start far too large.
        if "init" not in self.model_fields_set and self.takes_tokens:
            self.init = "xavier"
        return self

    @property
    def listed(self) -> list[dict[str, Any]]:
        """The layers before the last Affine, however they were given."""
        if self.layers is not None:
            return [layer.model_dump(exclude_none=True) for layer in self.layers]
        try:
            return plain_layers(self.hidden, self.activation)
        except ValueError as error:  # A validator would refuse a change that sets only one.
            raise Refusal("invalid", str(error)) from None

    @property
    def kinds(self) -> set[str]:
        return {layer["kind"] for layer in every(self.listed)}

    @property
    def takes_maps(self) -> bool:
        """Whether it needs an image as maps, and not as a row of pixels."""
        return not self.kinds.isdisjoint(SLIDING)

    @property
    def takes_tokens(self) -> bool:
        return any(layer.kind == "embedding" for layer in self.layers or [])

    @property
    def is_normalised(self) -> bool:
        return not self.kinds.isdisjoint(NORMS)

    @property
    def is_plain(self) -> bool:
        """Whether it has only Affine layers and activations."""
        return self.kinds <= {"affine", *ACTIVATIONS}

    @property
    def activations(self) -> list[str]:
        """A name for each hidden layer."""
        chosen = self.activation
        return [chosen] * len(self.hidden) if isinstance(chosen, str) else chosen


class TrainSpec(Schema):
    optimizer: OptimizerName = "sgd"
    lr: Rate | None = Field(None, json_schema_extra=FILLED_IN)
    batch_size: int = Field(10, ge=1, lt=2**31)
    l1: float = Field(0.0, ge=0, le=1e6)
    l2: float = Field(0.0, ge=0, le=1e6)
    schedule: Schedule = "constant"
    period: int = Field(2000, ge=1, lt=2**31)
    clip: float | None = Field(None, gt=0)
    """A gradient that is longer than this, as one vector, is shortened to it."""


class Spec(Schema):
    data: DataSpec = Field(default_factory=DataSpec)
    net: NetSpec = Field(default_factory=NetSpec)
    train: TrainSpec = Field(default_factory=TrainSpec)


def by_path(sections: Spec | dict[str, dict[str, Any]]) -> dict[str, Any]:
    """A spec, or some of its keys, as settings such as {"train.lr": 1}."""
    return {
        f"{section}.{key}": value
        for section, keys in dict(sections).items()
        for key, value in dict(keys).items()
    }


def nested(settings: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The reverse of `by_path`."""
    sections: dict[str, dict[str, Any]] = {}
    for path, value in settings.items():
        section, _, key = path.partition(".")
        sections.setdefault(section, {})[key] = value
    return sections
