"""Tables as a source of data: what this process holds of them, and how it gets the rest.

Three things are cached: a file, its columns under each reading, and its arrays under each set of
choices. Nothing is lost when one is dropped, since the client sends the file again.
"""

import hashlib
from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING

from nncore.messages import LANGUAGE, say

from ...errors import NotReady, Refusal
from ...jobs import Job, finish, unsliced
from ...limits import LIMITS, MB
from ...memory import reserve
from ...schema import quoted
from ...spec.table import TableSpec
from ..cache import Cache
from ..dataset import Dataset
from .bounds import check_bytes

if TYPE_CHECKING:
    from .reader import Table

Prepared = tuple[TableSpec, Dataset]  # The spec with its recipe filled in, and its arrays.
QUICK_CELLS = 500_000  # Arrays of this size take a few milliseconds, so no step is held up.
STEP_BYTES = 2_000  # What a recipe's step, or an input's name, costs to hold.

# The largest table that is accepted: its file, its texts, its columns and its arrays.
CACHE = Cache(2 * LIMITS.table_bytes + 16 * (LIMITS.table_cells + LIMITS.table_rows) + 64 * MB)


def add_file(content: bytes) -> str:
    """Keep a file, and return the hash under which a spec names it."""
    check_bytes(len(content))
    digest = hashlib.sha256(content).hexdigest()
    CACHE.put(digest, content, len(content))
    return digest


def file_of(spec: TableSpec) -> bytes:
    content: bytes | None = CACHE.get(spec.hash)
    if content is None:
        raise Refusal("table_missing", say("reading.not_held", file=quoted(spec.name)), 409)
    return content


def table_key(spec: TableSpec) -> Hashable:
    return spec.hash, spec.reading.model_dump_json(), LANGUAGE.get()


def data_key(spec: TableSpec, test_share: float, seed: int) -> Hashable:
    digest = hashlib.sha256(spec.model_dump_json().encode()).digest()
    return digest, test_share, seed, LANGUAGE.get()


def read_columns(spec: TableSpec) -> Job["Table"]:
    from .reader import read_table

    table: Table | None = CACHE.get(table_key(spec))
    if table is None:
        table = yield from read_table(file_of(spec), spec.reading)
        filled = spec.model_copy(update={"reading": table.reading})
        CACHE.put(table_key(filled), table, table.nbytes, asked_as=table_key(spec))
    reserve("table", 2 * table.nbytes)  # Whoever asked will work on it.
    return table


def columns_of(spec: TableSpec) -> "Table":
    """The file's columns. It may take seconds."""
    return finish(read_columns(spec))


def preparing(spec: TableSpec, test_share: float, seed: int) -> Job[Prepared]:
    """The slow work, after which `load_table` finds all that it needs."""
    found: Prepared | None = CACHE.get(data_key(spec, test_share, seed))
    if found:
        return found
    table = yield from read_columns(spec)
    work = partial(build, table, spec, test_share, seed)
    return (yield from unsliced(work, 8 * table.expanded_cells(spec.roles)))


def prepare_table(content: bytes | None, spec: TableSpec, test_share: float, seed: int) -> Prepared:
    if content is not None:
        finish(check_file(content, spec))
    return finish(preparing(spec, test_share, seed))


def check_file(content: bytes, spec: TableSpec) -> Job[None]:
    """Keep a file that is said to be the spec's."""
    if (yield from unsliced(partial(add_file, content), len(content))) != spec.hash:
        raise Refusal("table_changed", say("reading.other_file", file=quoted(spec.name)))


def build(table: "Table", spec: TableSpec, test_share: float, seed: int) -> Prepared:
    from .splitting import make_dataset

    filled, data = made = make_dataset(table, spec, test_share, seed)
    size = sum(s.x.nbytes + s.t.nbytes for s in (data.train, data.held_out, data.test) if s)
    size += STEP_BYTES * len(data.input_names)
    CACHE.put(data_key(filled, test_share, seed), made, size, data_key(spec, test_share, seed))
    return made


def load_table(table: TableSpec, test_share: float, seed: int) -> Prepared:
    """The filled-in spec and its data, if they can be had at once."""
    found: Prepared | None = CACHE.get(data_key(table, test_share, seed))
    if found:
        return found
    columns: Table | None = CACHE.get(table_key(table))
    if columns is not None and columns.expanded_cells(table.roles) <= QUICK_CELLS:
        return build(columns, table, test_share, seed)
    if columns is None:
        file_of(table)  # It refuses if the file is gone too.
    raise NotReady(partial(preparing, table, test_share, seed))
