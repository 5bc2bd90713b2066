"""Opening a table from a path, for the command line."""

from codecs import BOM_UTF8
from pathlib import Path
from typing import Any

from nncore.messages import say

from ...errors import Refusal
from ...limits import LIMITS
from ...spec.table import Role, TableSpec
from .choices import find_column
from .preview import preview
from .replies import TablePreview
from .source import add_file, columns_of


def read_file(path: Path, most: int) -> bytes:
    if path.is_dir():
        raise Refusal("no_file", say("tables.is_a_folder", path=path))
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        message = say("tables.unreadable", path=path, cause=error.strerror)
        raise Refusal("no_file", message) from None


def preview_file(path: Path, target: str | None = None, **choices: Any) -> TablePreview:
    """`choices` are `task`, `dropped`, `ignore`, `use` and the keys of a `Reading`."""
    given = {key: choices.pop(key, None) for key in ("task", "dropped")}
    wanted: dict[str, Role] = dict.fromkeys(choices.pop("use", None) or [], "feature")
    wanted |= dict.fromkeys(choices.pop("ignore", None) or [], "ignored")
    given["hash"] = add_file(read_file(path, LIMITS.table_bytes + 1))
    given |= {"name": path.name.encode(errors="replace").decode()[:255], "reading": choices}
    first = preview(TableSpec.read(given), target)
    spec, table = first["table"], columns_of(first["table"])
    if strays := [row for row in spec.dropped or [] if row not in table.row_numbers]:
        raise Refusal("invalid", say("tables.no_such_row", row=strays[0]))
    roles = list(spec.roles or [])
    for column, role in wanted.items():
        if (index := find_column(table.columns, column)) != spec.target:
            roles[index] = role
    chosen = preview(spec.model_copy(update={"roles": roles})) if wanted else first
    return {**chosen, "guessed": first["guessed"]}


def is_saved_run(path: Path) -> bool:
    """No table begins with a brace, and a damaged run is better refused as a run."""
    start = read_file(path, 1000).removeprefix(BOM_UTF8).lstrip()
    return start.startswith(b"{") or path.suffix.lower() == ".json"
