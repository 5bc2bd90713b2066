"""Rows that pandas parses without complaint, but whose values may be in the wrong columns."""

import csv
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pandas as pd

from ...errors import Refusal
from .head import Rows, cell
from .parsing import Body, unclosed_quote
from .separators import CHARACTERS, split


def holds_rows(body: Body, text: str, width: int) -> bool:
    """A cell may hold a line break, but not the separators of whole rows as well."""
    if "\n" not in text or body.separator == "spaces" or width < 3:
        return False
    return text.count(CHARACTERS[body.separator]) == text.count("\n") * (width - 1)


def check_quotes(body: Body, frame: pd.DataFrame, head: Rows) -> None:
    width = frame.shape[1]
    for row, cells in enumerate(head[: body.first], 1):
        if any(holds_rows(body, text, width) for text in cells):
            raise unclosed_quote(row)
    if len(frame) < body.lines:
        for _, column in frame.select_dtypes(exclude=["number", "bool"]).items():
            for row, text in column.dropna().items():
                if holds_rows(body, str(text), width):
                    raise unclosed_quote(row)


def check_long_rows(frame: pd.DataFrame, width: int, names: list[str]) -> None:
    """Past the usual `width` there may only be trailing separators."""
    if frame.shape[1] == width:
        return
    while width > 1 and not cell(names, width - 1) and frame[width - 1].isna().mean() > 0.8:
        width -= 1  # Every row has a trailing separator, which a longer row fills.
    extra = frame.iloc[:, width:].notna().any(axis=1)
    if extra.any():
        raise Refusal(
            "table_uneven",
            f"Row {extra.idxmax():,} has more than the table's {width} cells, so its values "
            "would land in the wrong columns. If a value holds the separator, as 1,5 or "
            "Smith, J can, put it in quotation marks.",
        )


def split_again(body: Body, count: int, wanted: list[int]) -> Iterable[tuple[int, list[str]]]:
    """The cells of at least the `wanted` rows, out of `count`, with their positions."""
    if count != body.lines:  # There are line breaks in cells, so rows aren't lines.
        return enumerate(split(map(bytes.decode, body.file()), body.separator))
    starts = np.concatenate([[0], np.flatnonzero(body.where("\n")) + 1, [len(body.data)]])
    starts += body.start
    spans = zip(starts[wanted].tolist(), starts[1:][wanted].tolist(), strict=True)
    lines = (body.data[start:end].decode() for start, end in spans)
    return zip(wanted, split(lines, body.separator), strict=False)


def short_row_notes(body: Body, frame: pd.DataFrame, width: int) -> list[str]:
    """pandas pads a short row, which is right only if the cells that it lacks are the last."""
    suspects = np.flatnonzero(frame[width - 1].isna()).tolist()
    spaced = body.separator == "spaces"
    if not suspects:
        return []
    if not spaced and len(suspects) > 5000:  # Too many to split again, if the total is right.
        separators = np.count_nonzero(body.where(CHARACTERS[body.separator]))
        if separators == len(frame) * (width - 1):
            return []
    short = []
    with suppress(csv.Error):  # pandas takes longer cells than csv does.
        for index, row in split_again(body, len(frame), suspects):
            if 1 < len(row) < width and any(row):
                short.append(body.first + index + 1)
    if short and spaced:
        raise Refusal(
            "table_uneven",
            f"Row {short[0]:,} has fewer than the table's {width} cells, and spaces don't "
            "show which is missing. Write ? or NA in its place.",
        )
    more = f" and {len(short) - 1:,} more" if len(short) > 1 else ""
    return [f"Too few cells in row {row:,}{more}: the last count as missing." for row in short[:1]]
