"""Reading a table, and reading it again under other choices."""

from functools import partial

from pydantic import Field
from typing_extensions import TypedDict

from ..data.tables.bounds import check_bytes
from ..data.tables.replies import TablePreview
from ..data.tables.source import add_file, read_columns
from ..jobs import Job, unsliced
from ..limits import LIMITS
from ..schema import Schema
from ..spec.table import Reading, TableSpec, Task
from .operation import FileRequest, Host


class TableFile(FileRequest):
    MOST_BYTES = LIMITS.table_bytes

    def check_size(self, size: int) -> None:
        check_bytes(size)


class UploadRequest(Reading, TableFile):
    name: str = Field("table", max_length=255)
    target: str | None = Field(None, max_length=255)
    task: Task | None = None


def upload(request: UploadRequest, host: Host) -> Job[TablePreview]:
    """How a file is read. The reply's `spec` starts a run."""
    reading = Reading(**request.model_dump(include=set(Reading.model_fields)))
    digest = yield from unsliced(partial(add_file, request.file), len(request.file))
    table = TableSpec(hash=digest, name=request.name, reading=reading, task=request.task)
    return (yield from previewed(table, request.target))


class Sheets(TypedDict):
    sheets: list[str]


def sheets(request: TableFile, host: Host) -> Job[Sheets]:
    """The sheets of a workbook, whether or not they hold tables. Other files have none."""
    from ..data.tables.workbook import WORKBOOKS, open_sheets

    if not request.file.startswith(WORKBOOKS):
        return {"sheets": []}
    return {"sheets": (yield from open_sheets(request.file, Reading()))[0]}


class TableRequest(Schema):
    table: TableSpec
    target: str | None = Field(None, max_length=255)


def preview(request: TableRequest, host: Host) -> Job[TablePreview]:
    """The same reply for other choices. A `target` has the roles guessed afresh."""
    return previewed(request.table, request.target)


def previewed(table: TableSpec, target: str | None) -> Job[TablePreview]:
    from ..data.tables import preview  # The readers are slow to import, so they wait for a table.

    columns = yield from read_columns(table)
    return (yield from unsliced(partial(preview.preview, table, target), columns.nbytes))
