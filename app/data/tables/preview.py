"""How a table was read, for the page's preview and the `data` command."""

import numpy as np

from ...errors import Refusal
from ...schema import quoted
from ...spec.table import Role, TableSpec
from .choices import features_of, network_ends, settle, target_of
from .columns import Column
from .defaults import starting_settings
from .reader import Table
from .replies import ColumnSummary, TablePreview
from .roles import classes_of, reasons_for
from .source import columns_of

BARS = 12
BAR_SAMPLE = 2000


def mean_of(column: Column) -> float | None:
    if column.kind != "number":
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        mean = column.present.mean()
    return float(mean if np.isfinite(mean) else (column.present / len(column.present)).sum())


def bars(column: Column) -> list[int]:
    """The shape of the column's values, from evenly spaced rows."""
    values = column.present[:: len(column.present) // BAR_SAMPLE + 1]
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


def gap_notes(table: Table, spec: TableSpec) -> list[str]:
    target = table.columns[target_of(spec)]
    notes = []
    if target.missing and target.kind != "empty":
        first = table.row_numbers[np.isnan(target.values).argmax()]
        notes.append(
            f"Rows with no {quoted(target.name)} are left out: {target.missing:,}, "
            f"from row {first:,}."
        )
    gappy = [table.columns[index] for index in features_of(spec) if table.columns[index].missing]
    has_target = ~np.isnan(target.values)
    if gaps := sum(int(np.isnan(column.values[has_target]).sum()) for column in gappy):
        notes.append(
            f"Missing features are filled in: {gaps:,}, each with its column's mean or "
            "commonest text in the training rows."
        )
    return notes


def preview(spec: TableSpec, target: str | None = None) -> TablePreview:
    table = columns_of(spec)
    spec = settle(table, spec, target)
    roles, goal = spec.roles or [], table.columns[target_of(spec)]
    used = [column for column, role in zip(table.columns, roles, strict=True) if role != "ignored"]
    noted = [note for column in used for note in column.notes]
    reply: TablePreview = {
        "rows": len(goal.present),
        "task": spec.task,
        "classes": None,
        "columns": list(
            map(describe, table.columns, roles, reasons_for(table.columns, target_of(spec)))
        ),
        "notes": table.notes + noted[:20] + gap_notes(table, spec),
        "table": spec,
        "cells": table.shown,
        "row_numbers": table.row_numbers[: len(table.shown)].tolist(),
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
        reply["spec"] = {"data": data, **starting_settings(reply["rows"], *ends)}
    return reply
