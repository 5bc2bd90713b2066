"""The refusals for a table that is too big."""

from nncore.messages import say

from ...errors import Refusal
from ...limits import LIMITS, MB


def too_big(message: str) -> Refusal:
    return Refusal("table_too_big", message, 413)


def size_in_words(size: int) -> str:
    return f"{size / MB:.4g} MB" if size >= MB else say("reading.bytes", count=size)


def check_bytes(size: int) -> None:
    if size > LIMITS.table_bytes:
        raise too_big(say("reading.too_many_bytes", limit=size_in_words(LIMITS.table_bytes)))


def check_cells(rows: int, columns: int, cure: str | None = None) -> None:
    facts = {"rows": rows, "columns": columns, "cure": cure or say("reading.save_a_part")}
    if rows > LIMITS.table_rows:
        raise too_big(say("reading.too_many_rows", limit=LIMITS.table_rows))
    if columns > LIMITS.table_columns:
        raise too_big(say("reading.too_many_columns", limit=LIMITS.table_columns, **facts))
    if (cells := rows * columns) > LIMITS.table_cells:
        raise too_big(say("reading.too_many_cells", cells=cells, limit=LIMITS.table_cells, **facts))
