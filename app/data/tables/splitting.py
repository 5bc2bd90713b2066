"""From a table and its choices to training and test arrays."""

import numpy as np

from nncore.datasets import split_rows
from nncore.targets import one_hot

from ...spec.table import TableSpec
from ..dataset import Dataset, Split
from . import recipe as recipes
from .choices import network_ends, settle, target_of
from .columns import Indices
from .reader import Table
from .roles import classes_of


def divide(
    table: Table, spec: TableSpec, test_share: float, seed: int
) -> tuple[Indices, Indices, Indices | None]:
    """The training rows, the test rows, and each row's class. Rows with no target are left out."""
    target = table.columns[target_of(spec)]
    rows = np.flatnonzero(~np.isnan(target.values))
    labels = None
    if spec.task == "classification":
        labels = np.searchsorted(classes_of(target)[1], target.values)
    train, test = split_rows(len(rows), test_share, seed, None if labels is None else labels[rows])
    return rows[train], rows[test], labels


def make_dataset(
    table: Table, spec: TableSpec, test_share: float, seed: int
) -> tuple[TableSpec, Dataset]:
    """A recipe that came with the spec is kept, so that a saved run goes on bit for bit."""
    spec = settle(table, spec)
    _, outputs = network_ends(table, spec)
    train, test, labels = divide(table, spec, test_share, seed)
    digest, recipe = recipes.digest(spec, test_share, seed), spec.recipe
    if recipe is None or recipe.learned_for != digest or not recipes.fits(recipe, table, spec):
        recipe = recipes.learn(table, spec, train, digest)
    target = recipe.target

    def split(rows: Indices) -> Split:
        x = recipes.inputs(recipe, table, rows)
        if target.kind == "number":
            return Split(x, recipes.scaled(target, table.columns[target.column], rows)[:, None])
        assert labels is not None
        return Split(x, one_hot(labels[rows], outputs))

    data = Dataset(
        split(train),
        split(test),
        "regression" if target.kind == "number" else "classification",
        recipes.input_names(recipe),
        [target.name] if target.kind == "number" else target.categories,
        (recipe.image[0], recipe.image[1]) if recipe.image else None,
    )
    return spec.model_copy(update={"recipe": recipe}), data
