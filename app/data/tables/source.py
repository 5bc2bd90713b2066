"""Tables as a source of data: what this process holds of them, and how it gets the rest.

Three things are cached: a file, its columns under each reading, and its arrays under each set of
choices. Nothing is lost when one is dropped, since the client sends the file again.
"""

import hashlib
from functools import partial
from typing import TYPE_CHECKING

from ...errors import NotReady, Refusal
from ...limits import LIMITS, MB
from ...schema import quoted
from ...spec.table import TableSpec
from ..cache import Cache
from ..dataset import Dataset
from .bounds import check_bytes

if TYPE_CHECKING:
    from .reader import Table

QUICK_CELLS = 500_000  # Arrays of this size take a few milliseconds, so no step is held up.
STEP_BYTES = 2_000  # What a recipe's step, or an input's name, costs to hold.

# The largest table that is accepted: its file, its texts, its columns and its arrays.
CACHE = Cache(2 * LIMITS.table_bytes + 16 * (LIMITS.table_cells + LIMITS.table_rows) + 64 * MB)


def missing(spec: TableSpec) -> Refusal:
    message = f"The server doesn't hold the table {quoted(spec.name)}. Send it with the request."
    return Refusal("table_missing", message, 409)


def add_file(content: bytes) -> str:
    """Keep a file, and return the hash under which a spec names it."""
    check_bytes(len(content))
    digest = hashlib.sha256(content).hexdigest()
    CACHE.put(digest, content, len(content))
    return digest


def file_of(spec: TableSpec) -> bytes:
    content: bytes | None = CACHE.get(spec.hash)
    if content is None:
        raise missing(spec)
    return content


def table_key(spec: TableSpec) -> tuple[str, str]:
    return spec.hash, spec.reading.model_dump_json()


def data_key(spec: TableSpec, test_share: float, seed: int) -> tuple[bytes, float, int]:
    return hashlib.sha256(spec.model_dump_json().encode()).digest(), test_share, seed


def columns_of(spec: TableSpec) -> "Table":
    """The file's columns. It may take seconds."""
    from .reader import read_table

    table: Table | None = CACHE.get(table_key(spec))
    if table is None:
        table = read_table(file_of(spec), spec.reading)
        filled = spec.model_copy(update={"reading": table.reading})
        CACHE.put(table_key(filled), table, table.nbytes, asked_as=table_key(spec))
    return table


def prepare_table(
    content: bytes | None, spec: TableSpec, test_share: float, seed: int
) -> tuple[TableSpec, Dataset]:
    """Do the slow work, after which `load_table` finds all that it needs."""
    if content is not None:
        check_file(content, spec)
    found: tuple[TableSpec, Dataset] | None = CACHE.get(data_key(spec, test_share, seed))
    return found or build(columns_of(spec), spec, test_share, seed)


def check_file(content: bytes, spec: TableSpec) -> None:
    """Keep a file that is said to be the spec's."""
    if add_file(content) != spec.hash:
        raise Refusal(
            "table_changed",
            f"This isn't the file {quoted(spec.name)} that the run was started on. "
            "Send that file, or start a new run on this one.",
        )


def build(
    table: "Table", spec: TableSpec, test_share: float, seed: int
) -> tuple[TableSpec, Dataset]:
    from .splitting import make_dataset

    filled, data = made = make_dataset(table, spec, test_share, seed)
    size = sum(split.x.nbytes + split.t.nbytes for split in (data.train, data.test))
    size += STEP_BYTES * len(data.input_names)
    CACHE.put(data_key(filled, test_share, seed), made, size, data_key(spec, test_share, seed))
    return made


def load_table(table: TableSpec, test_share: float, seed: int) -> tuple[TableSpec, Dataset]:
    """The filled-in spec and its data, if they can be had at once."""
    found: tuple[TableSpec, Dataset] | None = CACHE.get(data_key(table, test_share, seed))
    if found:
        return found
    columns: Table | None = CACHE.get(table_key(table))
    if columns is not None and columns.expanded_cells(table.roles) <= QUICK_CELLS:
        return build(columns, table, test_share, seed)
    if columns is None and CACHE.get(table.hash) is None:
        raise missing(table)
    raise NotReady(partial(prepare_table, None, table, test_share, seed))
