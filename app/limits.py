"""Every limit, declared once. `BACKPROP_LAB_MAX_<NAME>` in the environment lowers one."""

import os
from dataclasses import dataclass, field, fields
from typing import Any

from nncore.messages import say

MB = 1 << 20


def limit(default: int, meaning: str, least: int = 1) -> Any:
    """Under `least`, the page as it opens or a lesson would be refused."""
    return field(default=default, metadata={"meaning": meaning, "least": least})


def fixed(default: int, meaning: str) -> Any:
    """A limit that the page or the saved files count on, so it can't be lowered."""
    return limit(default, meaning, default)


@dataclass(frozen=True)
class Limits:
    body_bytes: int = limit(32 * MB, "Bytes in a JSON request", MB)
    body_lists: int = limit(500_000, "Lists and objects in a JSON request", 20_000)
    body_values: int = limit(4_000_000, "Values in a JSON request", 100_000)
    body_depth: int = fixed(16, "Lists and objects inside one another in a JSON request")
    silent_seconds: int = limit(60, "Seconds of silence in the middle of a request")
    jobs: int = limit(128, "Requests that one worker has in hand before it says that it is busy", 8)
    held_bytes: int = limit(1024 * MB, "Bytes that the large requests in hand need together")
    data_cache_bytes: int = limit(128 * MB, "Bytes of built-in data that one worker keeps")
    run_cache_bytes: int = limit(256 * MB, "Bytes of runs that one worker keeps", 80 * MB)

    layers: int = limit(12, "Hidden layers", 6)
    listed_layers: int = limit(60, "Layers of all kinds in a list of layers", 30)
    nested_layers: int = fixed(3, "Residual blocks inside one another")
    width: int = limit(512, "Neurons in a hidden layer", 64)
    parameters: int = limit(250_000, "Weights and biases in a network", 10_000)
    frozen: int = limit(1_000, "Names in the list of frozen parameters", 10)
    batch_values: int = limit(3_000_000, "Rows in a batch × neurons in the network", 100_000)
    batch_products: int = limit(500_000_000, "Rows in a batch × parameters", 5_000_000)
    exact_products: int = limit(
        30_000_000_000, "Rows × parameters, past which a reply's metrics are from a sample"
    )
    steps: int = limit(10_000_000, "Updates asked for in one call", 1_000_000)

    rates: int = limit(128, "Rates in one sweep", 32)
    sweep_values: int = limit(25_000_000, "Numbers in all the runs of one sweep together", 500_000)
    previewed_rates: int = fixed(256, "Rates in the preview of one update")
    path_points: int = fixed(500, "Points on the path of a landscape")
    curve_points: int = fixed(5_000, "Points of a curve that is sent for a diagnosis or a verdict")

    points: int = limit(100_000, "Points in a generated data set", 2_000)
    painted_points: int = limit(2_000, "Painted points")
    drawn_points: int = fixed(1_000, "Points in the strokes of a drawing")
    pictures: int = limit(5_000, "Pictures that are read from a folder", 10)
    inline_cells: int = limit(1_000_000, "Numbers in inline data", 100)
    classes: int = limit(1_000, "Classes", 10)
    table_bytes: int = limit(128 * MB, "Bytes in a table's file")
    table_rows: int = limit(1_000_000, "Rows in a table", 2_000)
    table_columns: int = limit(10_000, "Columns in a table, or in inline data", 10)
    table_cells: int = limit(50_000_000, "Cells in a table, after categories are expanded")
    workbook_bytes: int = limit(512 * MB, "Bytes in a workbook once it is unpacked")
    text_characters: int = limit(300_000, "Characters in a text", 1_000)
    vocabulary: int = limit(2_000, "Different tokens, past which the rarest count as one", 200)
    context: int = limit(128, "Tokens that a network reads at once", 16)
    padded_tokens: int = limit(3_000_000, "Tokens in a text once its lines are padded", 300_000)
    prompt_characters: int = fixed(2_000, "Characters in a prompt")
    continuations: int = fixed(50, "Continuations of one prompt")

    link_characters: int = limit(100_000, "Characters in an address", 32_200)
    link_numbers: int = limit(3_000, "Weights and optimiser's numbers in a shared link")
    history_changes: int = fixed(50_000, "Changes in a saved run's history")
    checkpoints: int = fixed(2_048, "Checkpoints in a saved run's history")
    export_cells: int = limit(5_000_000, "Cells in a CSV of predictions that the page exports")


def from_environment() -> Limits:
    known = {f"BACKPROP_LAB_MAX_{each.name.upper()}": each for each in fields(Limits)}
    lowered = {}
    for variable, text in os.environ.items():
        if not (text and variable.startswith("BACKPROP_LAB_MAX_")):
            continue
        if variable not in known:
            raise SystemExit(say("server.unknown_limit", variable=variable, known=", ".join(known)))
        name = known[variable].name
        least, most = known[variable].metadata["least"], getattr(Limits, name)
        if not text.isdecimal() or not 1 <= float(text) <= most:
            raise SystemExit(
                say(
                    "server.limit_out_of_range",
                    variable=variable,
                    value=repr(text),
                    least=least,
                    most=most,
                )
            )
        if int(text) < least:
            raise SystemExit(
                say("server.limit_too_low", variable=variable, value=text, least=least)
            )
        lowered[name] = int(text)
    return Limits(**lowered)


LIMITS = from_environment()
