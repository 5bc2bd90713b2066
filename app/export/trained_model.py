"""The trained model, from raw rows to predictions, in terms that every export shares."""

from dataclasses import dataclass
from typing import NamedTuple

from nncore import ACTIVATIONS, SoftmaxWithLoss
from nncore.arrays import Array
from nncore.features import FEATURES

from ..data.tables.cells import MISSING
from ..engine.open_run import OpenRun
from ..errors import Refusal
from ..spec.table import CategoryColumn, NumberColumn, Step
from .formula import Term, formula_of


class Dense(NamedTuple):
    W: Array
    b: Array
    activation: str | None


@dataclass(frozen=True)
class TrainedModel:
    columns: list[str]
    recipe: list[Step] | None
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
        return f"A {shape} network from Backprop Lab, after {self.step:,} updates."


def trained_model_of(opened: OpenRun) -> TrainedModel:
    spec, data, loss = opened.spec, opened.data, opened.network.loss_layer
    if opened.has_user_model:
        message = "This model is your own code, so there is none to write. Save keeps its weights."
        raise Refusal("own_model", message)
    recipe = spec.data.table.recipe if spec.data.table else None
    params = opened.network.params
    columns = [step.name for step in recipe.features] if recipe else data.input_names
    return TrainedModel(
        columns=columns[: data.coordinates],
        recipe=recipe.features if recipe else None,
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


def missing_texts(step: CategoryColumn) -> frozenset[str]:
    """Beside a plus, a minus is a category and not a gap."""
    known = {*step.categories, step.fill}
    return MISSING - known - ({"-"} if "+" in known else set())


def spellings(step: CategoryColumn) -> dict[str, str]:
    """The column's aliases. Parsers, the lab's too, read "TRUE", "True" and "true" as one."""
    booleans = {
        spelling: text
        for text in step.categories
        if text.lower() in ("true", "false")
        for spelling in (text.upper(), text.title(), text.lower())
        if spelling not in step.categories
    }
    return booleans | step.aliases
