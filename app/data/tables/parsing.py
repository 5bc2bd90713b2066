"""The call to pandas that parses a text file's rows."""

import csv
import io
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ...errors import Refusal
from ...spec.table import Mark, Separator
from .bounds import check_estimate
from .cells import NOT_A_NUMBER, PLAIN
from .head import HEAD_ROWS, Head, cell
from .layout import Layout
from .separators import CHARACTERS


@dataclass
class Body:
    """The data rows, which begin at byte `start`, after `first` other rows."""

    data: bytes
    start: int
    first: int
    separator: Separator

    def file(self) -> io.BytesIO:
        file = io.BytesIO(self.data)
        file.seek(self.start)
        return file

    def where(self, character: str) -> np.ndarray:
        found: np.ndarray = np.frombuffer(self.data, np.uint8, offset=self.start) == ord(character)
        return found

    @cached_property
    def lines(self) -> int:
        return int(np.count_nonzero(self.where("\n"))) + (not self.data.endswith(b"\n"))

    def is_padded(self) -> bool:
        """Whether one of the first cells begins with a space."""
        lines = map(bytes.decode, islice(self.file(), HEAD_ROWS // 10))
        with suppress(csv.Error):
            rows = csv.reader(lines, delimiter=CHARACTERS[self.separator])
            return any(text.startswith(" ") for row in rows for text in row)
        return True


def unclosed_quote(row: int) -> Refusal:
    return Refusal(
        "table_uneven",
        f'A quotation mark (") opens in row {row:,} and swallows the rows after it. '
        "Remove it, or close it.",
    )


def text_types(head: Head, decimal: Mark) -> dict[int, Any]:
    """The columns that pandas should leave as text, since it doesn't know their spellings."""
    types: dict[int, Any] = {}
    for column in range(head.width):
        texts = {cell(row, column) for row in head.sample} - NOT_A_NUMBER
        if not texts or not all(PLAIN.fullmatch(text.replace(decimal, ".")) for text in texts):
            repeats = 0 < len(head.words.get(column, ())) < HEAD_ROWS / 3
            types[column] = "category" if repeats else object
    return types


def parse(body: Body, head: Head, layout: Layout, decimal: Mark) -> pd.DataFrame:
    """Indexed by row numbers. It is as wide as the longest row, for the caller to judge."""
    rows = body.lines * sum(map(any, head.rows)) // len(head.rows)  # Some lines may be empty.
    width = max(head.width, *map(len, [layout.names, *head.rows[body.first :]]))
    for _ in range(5):
        check_estimate(rows, body.lines, width)
        try:
            frame = read_csv(body, width, text_types(head, decimal), decimal)
        except pd.errors.ParserError as error:
            if unclosed := re.search(r"starting at row (\d+)", str(error)):
                raise unclosed_quote(body.first + int(unclosed[1]) + 1) from None
            if not (longer := re.search(r"saw (\d+)", str(error))):
                break
            width = int(longer[1]) + 2
        else:
            if isinstance(frame.index, pd.RangeIndex):
                return frame.set_axis(frame.index + body.first + 1)
            width += frame.index.nlevels  # pandas took a long first row's start for an index.
    raise Refusal("table_uneven", "The rows have very different lengths. Check the separator.")


def read_csv(body: Body, width: int, texts: dict[int, Any], decimal: Mark) -> pd.DataFrame:
    options = {
        "sep": r"\s+" if body.separator == "spaces" else CHARACTERS[body.separator],
        "header": None,
        "names": range(width),
        "decimal": decimal,
        "keep_default_na": False,
        "na_values": {i: [""] if i in texts else NOT_A_NUMBER for i in range(width)},
        "skip_blank_lines": False,  # so that a message can name a row
    }
    types = dict.fromkeys(range(width), float) | texts
    try:
        return pd.read_csv(body.file(), dtype=types, skipinitialspace=body.is_padded(), **options)
    except pd.errors.ParserError:
        raise
    except ValueError:  # There is a word among the numbers, so each type is found from all rows.
        options |= {"skipinitialspace": True, "low_memory": False}
        return pd.read_csv(body.file(), dtype=texts, **options)
