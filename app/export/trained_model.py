"""The trained model, from raw rows to predictions, in terms that every export shares."""

from dataclasses import dataclass
from typing import NamedTuple

from nncore import ACTIVATIONS, SoftmaxWithLoss
from nncore.arrays import Array
from nncore.features import FEATURES
from nncore.messages import say

from ..data.tables.recipe import column_for
from ..data.tables.source import columns_of
from ..engine.open_run import OpenRun
from ..errors import Refusal
from ..spec.table import NumberColumn, TableSpec
from .cell_rules import Category, category_of
from .formula import Term, formula_of


class Dense(NamedTuple):
    W: Array
    b: Array
    activation: str | None


@dataclass(frozen=True)
class TrainedModel:
    columns: list[str]
    named: bool
    """Whether the columns' names are the user's own, which a DataFrame would have too."""
    recipe: list[NumberColumn | Category] | None
    """How a table's cells become inputs. Other data goes in as it is."""
    extras: list[Term]
    """Further inputs, in terms of x1 and x2."""
    layers: list[Dense]
    dropout: float
    output: Term | None
    """From scores to predictions. None is softmax, which isn't a formula of one score alone."""
    target: NumberColumn | None
    outputs: list[str]
    classified: bool
    image: bool
    step: int

    @property
    def activations(self) -> dict[str, Term]:
        names = [layer.activation for layer in self.layers if layer.activation]
        return {name: formula_of(ACTIVATIONS[name]().forward, "x") for name in names}

    @property
    def summary(self) -> str:
        sizes = [len(self.layers[0].W), *(len(layer.b) for layer in self.layers)]
        shape = "-".join(map(str, sizes))
        return say("export.summary", shape=shape, count=self.step)


def trained_model_of(opened: OpenRun) -> TrainedModel:
    spec, data, loss = opened.spec, opened.data, opened.network.loss_layer
    if opened.has_user_model:
        raise Refusal("own_model", say("export.own_model"))
    table = spec.data.table
    recipe = table_columns(table)
    params = opened.network.params
    columns = [each.name for each in recipe] if recipe else data.input_names
    return TrainedModel(
        columns=columns[: data.coordinates],
        named=bool(table and table.reading.header_row),
        recipe=recipe,
        extras=[formula_of(FEATURES[name].compute, "x1", "x2") for name in spec.data.features],
        layers=list(map(Dense, params[::2], params[1::2], [*spec.net.activations, None])),
        dropout=spec.net.dropout,
        output=None if isinstance(loss, SoftmaxWithLoss) else formula_of(loss.predict, "x"),
        target=spec.data.scaled_target,
        outputs=data.output_names,
        classified=data.task == "classification",
        image=data.image is not None,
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
