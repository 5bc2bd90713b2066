"""Tables as a source of data for a run."""

from typing import TYPE_CHECKING

from ..errors import Refusal
from .spec import TableSpec

if TYPE_CHECKING:
    from ..dataset import Dataset


def load_table(table: TableSpec, test_share: float, seed: int) -> tuple[TableSpec, "Dataset"]:
    """The filled-in spec and its data, from the cache."""
    raise Refusal("table_missing", f"The server doesn't hold {table.name}. Send it again.", 409)
