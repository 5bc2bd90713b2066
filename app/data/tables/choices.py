"""A table's spec with its roles and task settled, and the checks that it can be learned from."""

from ...errors import Refusal
from ...limits import LIMITS
from ...schema import quoted
from ...spec.table import TableSpec
from .bounds import check_cells
from .columns import Column
from .reader import Table
from .roles import classes_of, find_column, guess_roles, guess_task


def unusable(message: str) -> Refusal:
    return Refusal("table_unusable", message)


def settle(table: Table, spec: TableSpec, target: str | None = None) -> TableSpec:
    """Guess what `spec` leaves open. `target` is a header name, or a position counted from 1."""
    roles = spec.roles
    if roles is None or target is not None:
        index = None if target is None else find_column(table.columns, target)
        roles = guess_roles(table.columns, index)
    if len(roles) != len(table.columns) or roles.count("target") != 1:
        raise unusable(
            f"The table has {len(table.columns)} columns. Give each a role, with exactly one "
            "target, or leave the roles out to have them guessed."
        )
    task = spec.task or guess_task(table.columns[roles.index("target")])
    return spec.model_copy(update={"reading": table.reading, "roles": roles, "task": task})


def target_of(spec: TableSpec) -> int:
    return (spec.roles or []).index("target")


def features_of(spec: TableSpec) -> list[int]:
    return [index for index, role in enumerate(spec.roles or []) if role == "feature"]


def inputs_of(column: Column) -> int:
    """How many of the network's inputs a feature becomes, at most."""
    return column.distinct if column.distinct > 2 else 1


def network_ends(table: Table, spec: TableSpec) -> tuple[int, int]:
    """How many inputs and outputs the table gives, or the reason why it can't be learned from."""
    target = table.columns[target_of(spec)]
    features = [table.columns[index] for index in features_of(spec)]
    outputs = count_outputs(target, spec)
    if not features:
        raise unusable(
            "The table has only one column. Check the separator, or add a column to learn from."
            if len(table.columns) == 1
            else "No column is a feature, so there is nothing to learn from. Make one a feature."
        )
    for column in features:
        if column.kind == "empty":
            raise unusable(f"{quoted(column.name)} is empty. Ignore that column.")
        if column.distinct > LIMITS.classes:
            raise unusable(
                f"{quoted(column.name)} has {column.distinct:,} different texts, and the limit is "
                f"{LIMITS.classes:,} categories. Ignore that column."
            )
    inputs = sum(map(inputs_of, features))
    cure = "Each category and class counts as a column: ignore those with many, or use fewer rows."
    check_cells(len(target.present), inputs + outputs, cure)
    return inputs, outputs


def count_outputs(target: Column, spec: TableSpec) -> int:
    name = quoted(target.name)
    if target.kind == "empty":
        raise unusable(f"The target, {name}, is empty. Choose another target.")
    if spec.task == "regression":
        if target.kind != "number":
            raise unusable(f"{name} holds text, which has no size to predict. Use classification.")
        return 1
    names, _ = classes_of(target)
    if len(names) < 2:
        raise unusable(
            f"The target, {name}, is always {quoted(names[0])}, so there is nothing to tell apart. "
            "Choose another target, or add rows of another class."
        )
    return len(names)
