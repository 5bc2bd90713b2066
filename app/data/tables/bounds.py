"""The refusals for a table that is too big."""

from ...errors import Refusal
from ...limits import LIMITS, MB


def too_big(message: str) -> Refusal:
    return Refusal("table_too_big", message, 413)


def size_in_words(size: int) -> str:
    return f"{size / MB:.4g} MB" if size >= MB else f"{size:,} bytes"


def check_bytes(size: int) -> None:
    if size > LIMITS.table_bytes:
        raise too_big(
            f"The file is larger than the limit of {size_in_words(LIMITS.table_bytes)}. "
            "Save a part of its rows or columns, and open that."
        )


def check_estimate(rows: int, lines: int, columns: int) -> None:
    """Refuse before parsing what is clearly too big. The exact count comes afterwards."""
    if rows > 1.01 * LIMITS.table_rows + 20:
        check_rows(rows)
    if (lines - 20) * columns > 1.01 * LIMITS.table_cells or columns > LIMITS.table_columns:
        check_cells(lines, columns)


def check_rows(rows: int) -> None:
    if rows > LIMITS.table_rows:
        raise too_big(
            f"The table has about {rows:,} rows, and the limit is {LIMITS.table_rows:,}. "
            "Save a sample of its rows, and open that."
        )


def check_cells(rows: int, columns: int, cure: str = "Save a part of it, and open that.") -> None:
    if columns > LIMITS.table_columns:
        raise too_big(
            f"The table has {columns:,} columns, and the limit is {LIMITS.table_columns:,}. {cure}"
        )
    if rows * columns > LIMITS.table_cells:
        raise too_big(
            f"{rows:,} rows by {columns:,} columns make {rows * columns:,} cells, and the limit "
            f"is {LIMITS.table_cells:,}. {cure}"
        )
