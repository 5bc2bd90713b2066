"""Learning the preprocessing from the training rows, and applying it to any rows."""

import hashlib
import math

import numpy as np

from ...schema import quoted
from ...spec.table import CategoryColumn, NumberColumn, Recipe, Step, TableSpec
from ...wire import to_json
from .choices import features_of, target_of, unusable
from .columns import Column, Floats, Indices
from .reader import Table
from .roles import classes_of

SMALLEST_IMAGE = 8
LARGEST_VALUE = 1e150  # Its square is still finite.


def digest(spec: TableSpec, test_share: float, seed: int) -> str:
    """Stands for everything that a recipe depends on."""
    given = [spec.hash, spec.reading, spec.roles, spec.task, float(test_share), seed]
    return hashlib.sha256(to_json(given)).hexdigest()[:16]


def known(column: Column, rows: Indices) -> Floats:
    values = column.values[rows]
    return values[~np.isnan(values)] if column.missing else values


def learn_number(index: int, column: Column, rows: Indices) -> NumberColumn:
    """Mean 0 and variance 1, with the mean for a gap. A column of 0 and 1 stays as it is."""
    values = known(column, rows)
    values = values if len(values) else np.zeros(1)
    low, high = float(values.min()), float(values.max())
    if max(-low, high) > LARGEST_VALUE:
        raise too_large(column)
    mean = float(values.mean()) if low < high else low
    center, scale = mean, (float(values.std()) if low < high else 0.0) or 1.0
    if (low, high) == (0, 1) and column.whole:
        center, scale = 0.0, 1.0
    return NumberColumn(
        column=index,
        name=column.name,
        fill=mean,
        center=center,
        scale=scale,
        decimal=column.decimal,
    )


def too_large(column: Column) -> Exception:
    return unusable(
        f"{quoted(column.name)} holds a number too large to work with. "
        "Scale it down, or ignore that column."
    )


def learn_category(index: int, column: Column, rows: Indices) -> CategoryColumn:
    """The texts of the training rows, with the commonest for a gap."""
    counts = np.bincount(known(column, rows).astype(np.intp), minlength=len(column.levels))
    seen = [level for level, count in zip(column.levels, counts, strict=True) if count]
    return CategoryColumn(
        column=index,
        name=column.name,
        fill=column.levels[int(counts.argmax())],
        categories=seen[1:] if len(seen) == 2 else seen or column.levels[:1],
        aliases=column.aliases,
    )


def image_side(columns: list[Column], rows: Indices) -> tuple[int, float] | None:
    """The side and the brightest value, if the features look like the pixels of a square."""
    side = math.isqrt(len(columns))
    if side < SMALLEST_IMAGE or side**2 != len(columns):
        return None
    if any(column.kind != "number" or column.missing for column in columns):
        return None
    if min(column.values[rows].min() for column in columns) != 0:
        return None
    peaks = np.array([column.values[rows].max() for column in columns])
    brightest = float(peaks.max())
    shared = np.mean(peaks >= 0.9 * brightest) > 0.3
    return (side, brightest) if 0 < brightest <= 255 and shared else None


def learn(table: Table, spec: TableSpec, rows: Indices, learned_for: str) -> Recipe:
    columns = {index: table.columns[index] for index in features_of(spec)}
    features: list[Step] = [
        (learn_number if column.kind == "number" else learn_category)(index, column, rows)
        for index, column in columns.items()
    ]
    image = None
    if pixels := image_side(list(columns.values()), rows):
        # One scale for all keeps a picture a picture, and a rarely inked pixel small.
        side, brightest = pixels
        features = [
            step.model_copy(update={"center": 0.0, "scale": brightest}) for step in features
        ]
        image = [side, side]
    index = target_of(spec)
    column = table.columns[index]
    target: Step
    if spec.task == "regression":
        target = learn_number(index, column, rows)
    else:
        names, _ = classes_of(column)
        target = CategoryColumn(
            column=index, name=column.name, fill=names[0], categories=names, aliases=column.aliases
        )
    return Recipe(features=features, target=target, image=image, learned_for=learned_for)


def fits(recipe: Recipe, table: Table, spec: TableSpec) -> bool:
    """Whether a recipe that came with a run is one for these columns."""
    if [step.column for step in recipe.features] != features_of(spec):
        return False
    for step in recipe.features:
        column = table.columns[step.column]
        if (step.kind == "number") != (column.kind == "number"):
            return False
        if step.kind == "category" and len(step.categories) > column.distinct:
            return False
    if recipe.image and math.prod(recipe.image) != len(input_names(recipe)):
        return False
    target = recipe.target
    if target.column != target_of(spec) or (target.kind == "number") != (spec.task == "regression"):
        return False
    return (
        target.kind == "number" or target.categories == classes_of(table.columns[target.column])[0]
    )


def input_names(recipe: Recipe) -> list[str]:
    names = []
    for step in recipe.features:
        if step.kind == "number":
            names.append(step.name)
        else:
            names += [f"{step.name} = {category}" for category in step.categories]
    return names


def scaled(step: NumberColumn, column: Column, rows: Indices) -> Floats:
    values = column.values[rows]
    if column.missing:
        values[np.isnan(values)] = step.fill
    with np.errstate(over="ignore"):
        values -= step.center
        values /= step.scale
    if len(values) and max(-values.min(), values.max()) > LARGEST_VALUE:
        raise too_large(column)
    return values


def slots(step: CategoryColumn, column: Column, rows: Indices) -> Indices:
    """For each row, which of the step's categories it is, or −1 for none."""
    place = {category: index for index, category in enumerate(step.categories)}
    table = np.array([place.get(level, -1) for level in [*column.levels, step.fill]], dtype=np.intp)
    return table[np.nan_to_num(column.values[rows], nan=-1).astype(np.intp)]


def inputs(recipe: Recipe, table: Table, rows: Indices) -> Floats:
    x = np.zeros((len(rows), len(input_names(recipe))))
    # Writing a column at a time is quick only while the rows stay in the processor's cache.
    block = max(4096, 200_000 // x.shape[1])
    for start in range(0, len(rows), block):
        fill_inputs(x[start : start + block], recipe, table, rows[start : start + block])
    return x


def fill_inputs(x: Floats, recipe: Recipe, table: Table, rows: Indices) -> None:
    at = 0
    for step in recipe.features:
        column = table.columns[step.column]
        if step.kind == "number":
            x[:, at] = scaled(step, column, rows)
            at += 1
        else:
            slot = slots(step, column, rows)
            x[slot >= 0, at + slot[slot >= 0]] = 1
            at += len(step.categories)
