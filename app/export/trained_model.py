"""The trained model, from raw rows to predictions, in terms that every export shares."""

from dataclasses import dataclass

import numpy as np

from nncore.arrays import Array, Shape
from nncore.features import FEATURES
from nncore.messages import say
from nncore.tape import NoRule

from ..data.tables.recipe import column_for
from ..data.tables.source import columns_of
from ..data.tokens import Language
from ..engine.open_run import OpenRun
from ..engine.sizes import shape_of
from ..errors import Refusal
from ..spec.table import NumberColumn, TableSpec
from .cell_rules import Category, category_of
from .formula import Term, formula_of
from .layers import EXAMPLE_ROWS, ExportedLayer, arrays_of, exported_layers


@dataclass(frozen=True)
class TrainedModel:
    columns: list[str]
    named: bool
    """Whether the columns' names are the user's own, which a DataFrame would have too."""
    recipe: list[NumberColumn | Category] | None
    """How a table's cells become inputs. Other data goes in as it is."""
    extras: list[Term]
    """Further inputs, in terms of x1 and x2."""
    layers: list[ExportedLayer]
    arrays: dict[str, Array]
    output: Term
    """From scores, as `x`, to predictions."""
    target: NumberColumn | None
    outputs: list[str]
    classified: bool
    image: bool
    language: Language | None
    maps: Shape | None
    """The shape that a row of inputs is given, where the first layer takes maps."""
    step: int

    @property
    def summary(self) -> str:
        return say("export.summary", shape=shape_of(self.arrays.items()), count=self.step)


def trained_model_of(opened: OpenRun) -> TrainedModel:
    spec, data, loss = opened.spec, opened.data, opened.network.loss_layer
    if opened.has_user_model:
        raise Refusal("own_model", say("export.own_model"))
    table = spec.data.table
    recipe = table_columns(table)
    try:
        layers = exported_layers(opened.network, data.shape)
    except NoRule as met:
        raise Refusal("no_export", say("export.no_rule", operation=met)) from None
    column = np.ones(EXAMPLE_ROWS)
    features = [FEATURES[name].compute for name in spec.data.features]
    columns = [each.name for each in recipe] if recipe else data.input_names
    return TrainedModel(
        columns=columns[: data.coordinates],
        named=bool(table and table.reading.header_row),
        recipe=recipe,
        extras=[formula_of(feature, x1=column, x2=column) for feature in features],
        layers=layers,
        arrays=arrays_of(opened.network),
        output=formula_of(loss.predict, x=np.ones((EXAMPLE_ROWS, data.outputs))),
        target=spec.data.scaled_target,
        outputs=data.output_names,
        classified=data.task == "classification",
        image=data.image is not None,
        maps=data.shape if len(data.shape) > 1 else None,
        language=data.language,
        step=opened.step,
    )


def table_columns(table: TableSpec | None) -> list[NumberColumn | Category] | None:
    if not (table and table.recipe):
        return None
    read = columns_of(table)
    return [
        step if step.kind == "number" else category_of(step, column_for(step, read))
        for step in table.recipe.features
    ]
