"""From a table and its choices to training, held-out and test arrays."""

import math

import numpy as np

from nncore.datasets import split_rows
from nncore.messages import say
from nncore.targets import one_hot

from ...schema import quoted
from ...spec.table import Recipe, TableSpec, Task, are_among, pack_rows
from ..dataset import Dataset, Split
from . import recipe as recipes
from .bounds import check_cells
from .choices import kept_rows, network_ends, settle, unusable
from .columns import Floats, Indices
from .pixels import given_test_rows
from .reader import Table


def originals(columns: list[Floats]) -> Indices:
    """For each row, the first of which it is a copy.

    Rows of a few common values are alike by chance, as future rows will be, so they aren't copies.
    """
    count = len(columns[0])
    hashes = np.zeros(count, np.uint64)
    for values in columns:
        bits = np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
        hashes = (hashes ^ bits) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> 32
    _, first, group = np.unique(hashes, return_index=True, return_inverse=True)
    chance = np.ones(count)
    for values in columns if len(first) < count else []:
        _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
        chance *= counts[which] / count
    return np.where(chance < min(1 / 50, 5 / count), first[group], np.arange(count))


def draw_rows(table: Table, spec: TableSpec, share: float, seed: int) -> list[Indices]:
    """The training, held-out and test rows of a new run. Copies go where their original does."""
    target = table.columns[spec.target].values
    rows = np.flatnonzero(~np.isnan(target))
    used = [table.columns[index].values[rows] for index in [*spec.features, spec.target]]
    original = rows[originals(used)]
    left = rows[original == rows]
    parts: list[Indices] = []
    shares = [share, spec.held_out_share or 0]
    if (tested := given_test_rows(table.columns)) is not None:
        left, parts, shares = left[~tested[left]], [left[tested[left]]], shares[1:]
    for part in shares:
        labels = target[left] if spec.task == "classification" else None
        rest, taken = split_rows(len(left), part, seed, labels)
        left, parts = left[rest], [left[taken], *parts]
    return [rows[np.isin(original, part)] for part in (left, *parts)]


def stored_rows(table: Table, recipe: Recipe, share: float, seed: int) -> list[Indices]:
    """The same of a run that has begun. Rows with no target, or of another class, are left out."""
    step = recipe.target
    target, given = recipes.cells_for(step, table), recipes.column_for(step, table).values
    rows = np.flatnonzero(~np.isnan(given) & (target >= (-np.inf if step.kind == "number" else 0)))
    if recipe.test_rows is None:  # The run's rule is to draw each row by itself.
        labels = None if step.kind == "number" else target[rows]
        train, test = split_rows(len(rows), share, seed, labels)
        return [rows[train], rows[:0], rows[test]]
    stored = (recipe.held_out_rows, recipe.test_rows)
    held, tested = (are_among(table.row_numbers[rows], each) for each in stored)
    return [rows[~held & ~tested], rows[held & ~tested], rows[tested]]


def make_dataset(
    table: Table, spec: TableSpec, test_share: float, seed: int
) -> tuple[TableSpec, Dataset]:
    """A recipe that came with the spec is kept, so that a saved run goes on bit for bit."""
    table, recipe = kept_rows(table, spec), spec.recipe_for(test_share, seed)
    if recipe is None:
        spec, _ = settle(table, spec)
        network_ends(table, spec)
        train, *others = draw_rows(table, spec, test_share, seed)
        aside, test = (pack_rows(table.row_numbers[rows]) for rows in others)
        recipe = recipes.learn(table, spec, train, spec.digest(test_share, seed))
        recipe = recipe.model_copy(update={"held_out_rows": aside, "test_rows": test})
    step, names = recipe.target, recipes.input_names(recipe)
    outputs = [step.name] if step.kind == "number" else step.categories
    check_cells(len(table.columns[0].values), len(names) + len(outputs))
    parts = stored_rows(table, recipe, test_share, seed)
    if not len(parts[0]):
        raise unusable(say("tables.no_training_rows"))

    def split(rows: Indices) -> Split:
        t = recipes.cells_for(step, table)[rows]
        t = recipes.scaled(step, t)[:, None] if step.kind == "number" else one_hot(t, len(outputs))
        return Split(recipes.inputs(recipe, table, rows), t, table.row_numbers[rows])

    training, held, testing = map(split, parts)
    misread = spec.recipe is recipe and recipes.read_otherwise(recipe, table, parts[0])
    note = say("tables.read_otherwise", name=quoted(spec.name)) if misread else None
    task: Task = "regression" if step.kind == "number" else "classification"
    image = (
        (math.prod(recipe.image[:-2]), recipe.image[-2], recipe.image[-1]) if recipe.image else None
    )
    data = Dataset(training, testing, task, names, outputs, image, held_out=held or None, note=note)
    return spec.model_copy(update={"recipe": recipe}), data
