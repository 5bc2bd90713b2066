"""Reading a table, and reading it again under other choices."""

from functools import partial

from pydantic import Field
from typing_extensions import TypedDict

from ..data.tables.bounds import check_bytes
from ..data.tables.replies import TablePreview
from ..data.tables.source import add_file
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

    def read() -> TablePreview:
        digest = add_file(request.file)
        table = TableSpec(hash=digest, name=request.name, reading=reading, task=request.task)
        return previewed(table, request.target)

    return unsliced(read)


class Sheets(TypedDict):
    sheets: list[str]


def sheets(request: TableFile, host: Host) -> Job[Sheets]:
    """The sheets of a workbook, whether or not they hold tables. Other files have none."""
    from ..data.tables.workbook import Workbook, is_workbook

    if not is_workbook(request.file):
        return {"sheets": []}
    book = yield from unsliced(partial(Workbook, request.file, Reading()))
    return {"sheets": book.sheets}


class TableRequest(Schema):
    table: TableSpec
    target: str | None = Field(None, max_length=255)


def preview(request: TableRequest, host: Host) -> Job[TablePreview]:
    """The same reply for other choices. A `target` has the roles guessed afresh."""
    return unsliced(partial(previewed, request.table, request.target))


def previewed(table: TableSpec, target: str | None) -> TablePreview:
    from ..data.tables import preview  # The readers are slow to import, so they wait for a table.

    return preview.preview(table, target)
