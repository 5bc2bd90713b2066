"""A table's spec with its roles and task settled, and the checks that it can be learned from."""

import re
from dataclasses import replace

import numpy as np

from nncore.messages import listed, say

from ...errors import Refusal
from ...limits import LIMITS
from ...schema import quoted
from ...spec.table import TableSpec
from .bounds import check_cells
from .cells import spell
from .columns import Column, Floats
from .reader import Table
from .roles import guess_roles, guess_target, guess_task, words


def unusable(message: str) -> Refusal:
    return Refusal("table_unusable", message)


def kept_rows(table: Table, spec: TableSpec) -> Table:
    """The table without the rows that the user dropped."""
    if not spec.dropped:
        return table
    keep = ~np.isin(table.row_numbers, spec.dropped)
    columns = [replace(column, values=column.values[keep]) for column in table.columns]
    columns = [each if len(each.present) else replace(each, kind="empty") for each in columns]
    return replace(table, columns=columns, row_numbers=table.row_numbers[keep])


def find_column(columns: list[Column], wanted: str) -> int:
    """A header name, or else a position counted from 1."""
    names = [column.name for column in columns]
    if wanted in names:
        return names.index(wanted)
    loose = ["".join(words(column)) for column in columns]
    key = "".join(re.findall(r"[^\W_]+|#", wanted.lower()))
    if key and loose.count(key) == 1:
        return loose.index(key)
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(columns):
        return int(wanted) - 1
    known = listed([quoted(name) for name in names], 20)
    message = say("tables.no_column", name=quoted(wanted), last=len(names), names=known)
    raise Refusal("table_target", message)


def settle(table: Table, spec: TableSpec, target: str | None = None) -> tuple[TableSpec, bool]:
    """Fill in what `spec` leaves open, and say whether the target is only a guess."""
    roles, plain = spec.roles, True
    if target is not None:
        roles = guess_roles(table.columns, find_column(table.columns, target))
    elif roles is None:
        index, plain = guess_target(table.columns)
        roles = guess_roles(table.columns, index)
    if len(roles) != len(table.columns) or roles.count("target") != 1:
        raise unusable(say("tables.wrong_roles", count=len(table.columns)))
    task = spec.task or guess_task(table.columns[roles.index("target")])
    settled = {"reading": table.reading, "roles": roles, "task": task}
    return spec.model_copy(update=settled), not plain


def classes_of(target: Column) -> tuple[list[str], Floats]:
    """The sorted class names, and the value that stands for each in the column."""
    values = target.few_values(LIMITS.classes)
    if values is None or not (target.levels or target.kind in ("number", "empty")):
        why = "tables.classes_of_texts" if target.distinct else "tables.classes_of_numbers"
        raise Refusal("table_target", say(why, name=quoted(target.name), most=LIMITS.classes))
    return [target.levels[int(v)] if target.levels else spell(v) for v in values.tolist()], values


def network_ends(table: Table, spec: TableSpec) -> tuple[int, int]:
    """How many inputs and outputs the table gives, or the reason why it can't be learned from."""
    target = table.columns[spec.target]
    features = [table.columns[index] for index in spec.features]
    if target.kind == "empty":
        raise unusable(say("tables.empty_target", name=quoted(target.name)))
    if spec.task == "regression" and target.kind != "number":
        raise unusable(say("tables.text_has_no_size", name=quoted(target.name)))
    outputs = classes_of(target)[0] if spec.task == "classification" else [target.name]
    if spec.task == "classification" and len(outputs) < 2:
        raise unusable(say("tables.one_class", name=quoted(target.name), value=quoted(outputs[0])))
    if not features:
        raise unusable(say("tables.one_column" if len(table.columns) == 1 else "tables.no_feature"))
    for column in features:
        name, most = quoted(column.name), LIMITS.classes
        if column.kind == "empty":
            raise unusable(say("tables.empty_feature", name=name))
        if column.distinct > most:
            raise unusable(say("tables.categories", name=name, found=column.distinct, most=most))
    inputs = sum(each.distinct + bool(each.missing) if each.levels else 1 for each in features)
    check_cells(len(target.present), inputs + len(outputs), say("tables.fewer_categories"))
    return inputs, len(outputs)
