"""Learning the preprocessing from the training rows, and applying it to any rows."""

import math

import numpy as np

from nncore.messages import say

from ...schema import quoted
from ...spec.table import GAP, CategoryColumn, NumberColumn, Recipe, Step, TableSpec
from .cells import number
from .choices import classes_of, unusable
from .columns import Column, Floats, Indices
from .pixels import BRIGHTEST, named_shape
from .reader import Table

SMALLEST_IMAGE = 8
LARGEST_VALUE = 1e150  # Its square is still finite.


def check_size(values: Floats, name: str) -> None:
    if len(values) and max(-values.min(), values.max()) > LARGEST_VALUE:
        raise unusable(say("tables.number_too_large", name=quoted(name)))


def known(values: Floats) -> Floats:
    present = values[~np.isnan(values)]
    return present if len(present) else np.zeros(1)


def learn_number(index: int, column: Column, rows: Indices) -> NumberColumn:
    """Mean 0 and variance 1, with the mean for a gap. A column of 0 and 1 stays as it is."""
    values = known(column.values[rows])
    check_size(values, column.name)
    low, high = float(values.min()), float(values.max())
    mean = float(values.mean()) if low < high else low
    spread = float(values.std()) if low < high else 0.0
    center, scale = (0.0, 1.0) if (low, high) == (0, 1) and column.whole else (mean, spread or 1.0)
    name, dot = column.name, column.decimal
    return NumberColumn(column=index, name=name, fill=mean, center=center, scale=scale, decimal=dot)


def category_step(index: int, column: Column, categories: list[str]) -> CategoryColumn:
    name, aliases = column.name, column.aliases
    return CategoryColumn(column=index, name=name, fill=GAP, categories=categories, aliases=aliases)


def learn_category(index: int, column: Column, rows: Indices) -> CategoryColumn:
    """The texts of the training rows, among which a gap is one."""
    seen = np.unique(column.values[rows]).tolist()
    texts = [GAP if math.isnan(code) else column.levels[int(code)] for code in seen]
    return category_step(index, column, texts)


def image_of(columns: list[Column], rows: Indices) -> tuple[tuple[int, int, int], float] | None:
    """The shape and the brightest value, if the features are named as pixels or look like them."""
    if shape := named_shape(columns):
        return shape, BRIGHTEST
    side = math.isqrt(len(columns))
    filled = all(column.kind == "number" and not column.missing for column in columns)
    if side < SMALLEST_IMAGE or side**2 != len(columns) or not filled:
        return None
    if min(column.values[rows].min() for column in columns) != 0:
        return None
    peaks = np.array([column.values[rows].max() for column in columns])
    brightest = float(peaks.max())
    shared = np.mean(peaks >= 0.9 * brightest) > 0.3
    return ((1, side, side), brightest) if 0 < brightest <= 255 and shared else None


def learn(table: Table, spec: TableSpec, rows: Indices, learned_for: str) -> Recipe:
    columns = {index: table.columns[index] for index in spec.features}
    features: list[Step] = [
        (learn_number if column.kind == "number" else learn_category)(index, column, rows)
        for index, column in columns.items()
    ]
    shape, brightest = image_of(list(columns.values()), rows) or (None, 0)
    if shape:  # One scale for all keeps a picture a picture, and a rarely inked pixel small.
        alike = {"center": 0.0, "scale": brightest}
        features = [step.model_copy(update=alike) for step in features]
    column = table.columns[spec.target]
    if spec.task == "regression":
        target: Step = learn_number(spec.target, column, rows)
    else:
        target = category_step(spec.target, column, classes_of(column)[0])
    image = list(shape[shape[0] == 1 :]) if shape else None
    return Recipe(features=features, target=target, image=image, learned_for=learned_for)


def input_names(recipe: Recipe) -> list[str]:
    names = []
    for step in recipe.features:
        if step.kind == "number":
            names.append(step.name)
        else:
            gap = say("tables.input_for_gap", name=step.name)
            names += [gap if text == GAP else f"{step.name} = {text}" for text in step.categories]
    return names


def column_for(step: Step, table: Table) -> Column:
    """The step's column, which another reading of the file may have moved or renamed."""
    here = table.columns[step.column : step.column + 1]
    named = (column for column in [*here, *table.columns] if column.name == step.name)
    if (column := next(named, here[0] if here else None)) is None:
        raise unusable(say("tables.column_gone", name=quoted(step.name)))
    return column


def cells_for(step: Step, table: Table) -> np.ndarray:
    """Each row's number, or the place of its text among the step's categories, or −1 for none.

    The step decides which, even if the file's column is now read as the other kind.
    """
    column = column_for(step, table)
    values, texts = column.values, column.levels
    if step.kind == "number" and column.kind == "number":
        return values
    if not texts:
        texts, distinct = classes_of(column)
        values = np.where(np.isnan(values), np.nan, np.searchsorted(distinct, values))
    codes = np.nan_to_num(values, nan=-1).astype(np.intp)
    if step.kind == "number":
        return np.array([*(number(text, step.decimal) for text in texts), None], float)[codes]
    slots = step.slots(column.aliases)
    by_value = {number(text, column.decimal): slot for text, slot in slots.items()} | {None: -1}
    as_numbers = not column.levels or not set(step.categories) <= {*texts, GAP}
    found = [slots.get(t, by_value.get(number(t, "."), -1) if as_numbers else -1) for t in texts]
    return np.array([*found, slots.get(step.fill, -1)], np.intp)[codes]


def read_otherwise(recipe: Recipe, table: Table, rows: Indices) -> bool:
    """Whether these training rows are not those that the recipe was learned from."""
    for step in [*recipe.features, recipe.target]:
        column = column_for(step, table)
        if step.kind == "number":
            mean = known(column.values[rows]).mean()
            same = column.kind == "number" and abs(mean - step.fill) <= 1e-9 * step.scale
        elif step is recipe.target:
            same = classes_of(column)[0] == step.categories
        else:
            seen = learn_category(0, column, rows).categories if column.levels else []
            texts = [text for text in seen if text != GAP]
            same = step.categories in (seen, texts[len(texts) == 2 :])  # Some list one of two.
        if not same:
            return True
    return False


def scaled(step: NumberColumn, values: Floats) -> Floats:
    with np.errstate(over="ignore"):
        values = (np.where(np.isnan(values), step.fill, values) - step.center) / step.scale
    check_size(values, step.name)
    return values


def inputs(recipe: Recipe, table: Table, rows: Indices) -> Floats:
    x, at = np.zeros((len(rows), len(input_names(recipe)))), 0
    for step in recipe.features:
        cells = cells_for(step, table)[rows]
        if step.kind == "number":
            x[:, at] = scaled(step, cells)
        else:
            x[cells >= 0, at + cells[cells >= 0]] = 1
        at += 1 if step.kind == "number" else len(step.categories)
    return x
