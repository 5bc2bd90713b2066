"""How a table was read, for the page's preview and the `data` command."""

import numpy as np

from nncore.messages import say

from ...errors import Refusal
from ...schema import quoted
from ...spec.table import Role, TableSpec
from ..drawing import to_levels
from .choices import classes_of, kept_rows, network_ends, settle
from .columns import Column
from .defaults import starting_settings
from .pixels import given_test_rows, is_pixel, named_shape
from .reader import Table
from .recipe import image_of
from .replies import ColumnSummary, SomeImages, TablePreview
from .roles import reasons_for
from .source import columns_of

BARS, SAMPLE, IMAGES = 12, 2000, 20
FIRST_ROWS, LAST_ROWS, OUTLYING_ROWS, DROPPED_ROWS = 4, 3, 4, 50


def mean_of(column: Column) -> float | None:
    if column.kind != "number":
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        mean = column.present.mean()
    return float(mean if np.isfinite(mean) else (column.present / len(column.present)).sum())


def bars(column: Column) -> list[int]:
    """The shape of the column's values, from evenly spaced rows."""
    values = column.present[:: len(column.present) // SAMPLE + 1]
    if column.kind == "empty" or column.distinct > 100:
        return []
    if column.kind != "number":
        return sorted(np.bincount(values.astype(np.intp)).tolist(), reverse=True)[:BARS]
    values = values / 2 - values.min() / 2  # halved, so that the range can't overflow
    span = float(values.max()) or 1.0
    count = int(2 * span) + 1 if column.whole and span < BARS / 2 else BARS
    places = np.minimum(values / span * count, count - 1).astype(np.intp)
    counts: list[int] = np.bincount(places, minlength=count).tolist()
    return counts


def describe(column: Column, role: Role, reason: str | None) -> ColumnSummary:
    return {
        "name": column.name,
        "role": role,
        "missing": column.missing,
        "mean": mean_of(column),
        "kind": column.kind,
        "distinct": column.distinct,
        "reason": reason if role == "ignored" else None,
        "bars": bars(column),
    }


def outlying_rows(table: Table, columns: list[Column]) -> list[int]:
    """Rows with a number far outside the middle four fifths of its column, such as a total."""
    distances = np.zeros(len(table.row_numbers))
    for column in (each for each in columns if each.kind == "number"):
        sample = np.sort(column.present[:: len(column.present) // SAMPLE + 1])
        low, high = sample[[len(sample) // 10, -1 - len(sample) // 10]].tolist()
        reach = 3 * (high - low)
        if reach and (column.present.min() < low - reach or column.present.max() > high + reach):
            with np.errstate(all="ignore"):
                beyond = np.maximum(low - column.values, column.values - high) / reach
            distances = np.fmax(distances, beyond)
    far = np.flatnonzero(distances > 1)
    return sorted(table.row_numbers[far[np.argsort(-distances[far])[:OUTLYING_ROWS]]].tolist())


def row_notes(table: Table, spec: TableSpec) -> list[str]:
    target, notes = table.columns[spec.target], []
    lacking = np.isnan(target.values)
    if target.missing and target.kind != "empty":
        name, first = quoted(target.name), table.row_numbers[lacking.argmax()]
        notes.append(say("tables.no_target", name=name, count=target.missing, first=first))
    numbers = [table.columns[i] for i in spec.features if table.columns[i].kind == "number"]
    if gaps := sum(np.isnan(each.values[~lacking]).sum() for each in numbers if each.missing):
        notes.append(say("tables.gaps_filled", count=gaps))
    if (tested := given_test_rows(table.columns)) is not None:
        notes.append(say("tables.split_is_given", count=int(tested.sum())))
    return notes


def some_images(table: Table, spec: TableSpec, classes: list[str]) -> SomeImages | None:
    columns, target = [table.columns[i] for i in spec.features], table.columns[spec.target]
    found = image_of(columns, np.flatnonzero(~np.isnan(target.values)))
    if not found:
        return None
    shape, brightest = found
    values = np.unique(target.present)[:IMAGES]
    each = max(2, IMAGES // len(values))
    chosen = [np.flatnonzero(target.values == value)[:each] for value in values]
    rows = np.concatenate(chosen)
    levels = np.nan_to_num([column.values[rows] for column in columns]).T / brightest
    return {
        "pixels": to_levels(levels).reshape(-1, *shape),
        "labels": [name for name, some in zip(classes, chosen, strict=False) for _ in some],
    }


def preview(spec: TableSpec, target: str | None = None) -> TablePreview:
    whole = columns_of(spec)
    table = kept_rows(whole, spec)
    spec, guessed = settle(table, spec, target)
    roles, goal, rows = spec.roles or [], table.columns[spec.target], table.row_numbers
    used = [column for column, role in zip(table.columns, roles, strict=True) if role != "ignored"]
    noted = [note for column in used for note in column.notes]
    outlying = outlying_rows(table, [column for column in used if not is_pixel(column)])
    dropped = whole.row_numbers[np.isin(whole.row_numbers, spec.dropped or [])][:DROPPED_ROWS]
    shown = sorted(map(int, {*rows[:FIRST_ROWS], *rows[-LAST_ROWS:], *outlying, *dropped}))
    reasons = reasons_for(table.columns, spec.target)
    reply: TablePreview = {
        "rows": len(goal.present),
        "task": spec.task,
        "guessed": guessed,
        "classes": None,
        "columns": list(map(describe, table.columns, roles, reasons)),
        "notes": table.notes + noted[:20] + row_notes(table, spec),
        "table": spec,
        "cells": whole.cells_of(shown),
        "row_numbers": shown,
        "outlying": outlying,
        "top": table.top,
        "sheets": table.sheets,
        "spec": None,
        "problem": None,
    }
    try:
        if spec.task == "classification":
            reply["classes"], values = classes_of(goal)
            reply["class_counts"] = np.bincount(np.searchsorted(values, goal.present)).tolist()
        reply["inputs"], reply["outputs"] = ends = network_ends(table, spec)
    except Refusal as refusal:
        reply["problem"] = refusal.reply()["error"]
    else:
        data = {"name": "table", "table": spec}
        shape = named_shape([table.columns[index] for index in spec.features])
        reply["spec"] = {"data": data, **starting_settings(reply["rows"], *ends, shape)}
        if reply["classes"] and (images := some_images(table, spec, reply["classes"])):
            reply["images"] = images
    return reply
