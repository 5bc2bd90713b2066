"""Opening a table from a path, for the command line and the notebook."""

from codecs import BOM_UTF8
from pathlib import Path
from typing import Any

from ...errors import Refusal
from ...limits import LIMITS
from ...spec import Spec
from ...spec.table import Role, TableSpec
from .choices import settle, target_of
from .preview import preview
from .replies import TablePreview
from .roles import find_column
from .source import add_file, columns_of, prepare_table


def read_file(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        message = f"Can't read {path}: {error.strerror}. Check the file's name and place."
        raise Refusal("no_file", message) from None


def preview_file(path: Path, target: str | None = None, **choices: Any) -> TablePreview:
    """`choices` are `task`, `ignore`, `use` and the keys of a `Reading`."""
    task, ignore, use = (choices.pop(key, None) for key in ("task", "ignore", "use"))
    name = path.name.encode(errors="replace").decode()[:255]
    given = {
        "hash": add_file(read_file(path, LIMITS.table_bytes + 1)),
        "name": name,
        "reading": choices,
        "task": task,
    }
    spec = TableSpec.read(given)
    if not (ignore or use):
        return preview(spec, target)
    table = columns_of(spec)
    spec = settle(table, spec, target)
    roles = list(spec.roles or [])
    wanted: dict[str, Role] = dict.fromkeys(use or [], "feature")
    wanted |= dict.fromkeys(ignore or [], "ignored")
    for column, role in wanted.items():
        if (index := find_column(table.columns, column)) != target_of(spec):
            roles[index] = role
    return preview(spec.model_copy(update={"roles": roles}))


def spec_for(report: TablePreview, asked: dict[str, dict[str, Any]]) -> Spec:
    """The spec that a preview suggests, with `asked` on top, and with its data prepared."""
    if problem := report["problem"]:
        raise Refusal(problem["code"], problem["message"])
    suggested = report["spec"] or {}
    spec = Spec.read({part: keys | asked.get(part, {}) for part, keys in suggested.items()})
    prepare_table(None, report["table"], spec.data.test_share, spec.data.seed)
    return spec


def is_saved_run(path: Path) -> bool:
    """No table begins with a brace, and a damaged run is better refused as a run."""
    start = read_file(path, 1000).removeprefix(BOM_UTF8).lstrip()
    return start.startswith(b"{") or path.suffix.lower() == ".json"
