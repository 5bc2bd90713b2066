"""Opening saved files and links, sharing, and exporting."""

from pydantic import Field
from typing_extensions import TypedDict

from ..engine.run import Run
from ..export import FILE_NAMES, Target
from ..jobs import Job
from ..limits import LIMITS
from ..schema import Count, Schema
from ..storage import saved, share_link
from ..storage.history import History, StoredCurves, begun
from .operation import FileRequest, Host
from .setup import LinkRequest


class OpenedRun(Run):
    """A saved file, with a history and without its table's bytes, which the page has already."""

    history: History
    cursor: Count
    sample: Count | None = None
    lesson: saved.LessonStep | None = None


def opened_run(file: saved.Saved) -> OpenedRun:
    history = file.history or begun(file.run, {})
    return OpenedRun.model_construct(
        **dict(file.run),
        history=history,
        cursor=file.cursor,
        sample=file.sample,
        lesson=file.lesson,
    )


class OpenRequest(FileRequest):
    MOST_BYTES = saved.MOST_BYTES
    name: str = Field("run.json", max_length=1000)

    def check_size(self, size: int) -> None:
        saved.check_size(size, self.name)


def open_file(request: OpenRequest, host: Host) -> Job[OpenedRun]:
    """A saved file, checked."""
    read = yield from saved.read_with_table(request.file, request.name)
    return opened_run(saved.checked(read, request.name))


class ShareRequest(Schema):
    run: Run
    cursor: Count = 0
    sample: Count = 0


class Shared(TypedDict):
    moment: str


def share(request: ShareRequest, host: Host) -> Shared:
    """The value of a link's `moment` key."""
    return {"moment": share_link.write_moment(request.run, request.cursor, request.sample)}


class MomentRequest(LinkRequest):
    moment: str = Field(max_length=LIMITS.link_characters)


def open_link(request: MomentRequest, host: Host) -> Job[OpenedRun]:
    """The run that a shared link holds."""
    return opened_run((yield from share_link.open_link(request.fragment, request.moment)))


class ExportRequest(Schema):
    run: Run
    to: Target
    curves: StoredCurves = Field({})


class NamedFile(TypedDict):
    name: str
    file: bytes
    """In base64."""


def export(request: ExportRequest, host: Host) -> Job[NamedFile]:
    """A model, or a CSV."""
    from ..export.writers import exported  # The writers are slow to import.

    content = yield from exported(request.run, request.to, request.curves, LIMITS.export_cells)
    return {"name": FILE_NAMES[request.to], "file": content}
