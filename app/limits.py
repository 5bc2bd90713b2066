"""Every limit, declared once. `BACKPROP_LAB_MAX_<NAME>` in the environment lowers one."""

import os
from dataclasses import dataclass, field, fields
from typing import Any

MB = 1 << 20


def limit(default: int, meaning: str) -> Any:
    return field(default=default, metadata={"meaning": meaning})


@dataclass(frozen=True)
class Limits:
    body_bytes: int = limit(32 * MB, "Bytes in a JSON request")
    body_lists: int = limit(500_000, "Lists and objects in a JSON request")
    link_characters: int = limit(100_000, "Characters in an address")
    jobs: int = limit(128, "Requests that one worker has in hand before it says that it is busy")
    layers: int = limit(12, "Hidden layers")
    width: int = limit(512, "Neurons in a hidden layer")
    parameters: int = limit(250_000, "Weights and biases in a network")
    batch_values: int = limit(20_000_000, "Rows in a batch × neurons in the network")
    steps: int = limit(10_000_000, "Updates asked for in one call")
    rates: int = limit(128, "Rates in one sweep")
    sweep_values: int = limit(25_000_000, "Numbers in all the runs of one sweep together")
    path_points: int = limit(500, "Points on the path of a landscape")
    points: int = limit(100_000, "Points in a generated data set")
    painted_points: int = limit(2_000, "Painted points")
    inline_cells: int = limit(1_000_000, "Numbers in inline data")
    classes: int = limit(1_000, "Classes")
    table_bytes: int = limit(128 * MB, "Bytes in a table's file")
    table_rows: int = limit(1_000_000, "Rows in a table")
    table_columns: int = limit(10_000, "Columns in a table")
    table_cells: int = limit(50_000_000, "Cells in a table, after categories are expanded")
    workbook_bytes: int = limit(512 * MB, "Bytes in a workbook once it is unpacked")


def from_environment() -> Limits:
    lowered = {}
    for each in fields(Limits):
        variable = f"BACKPROP_LAB_MAX_{each.name.upper()}"
        if text := os.environ.get(variable):
            most = getattr(Limits, each.name)
            if not text.isdecimal() or not 1 <= int(text) <= most:
                raise SystemExit(f"{variable} is {text!r}. Use a whole number from 1 to {most}.")
            lowered[each.name] = int(text)
    return Limits(**lowered)


LIMITS = from_environment()
