"""Opening saved files and links, sharing, and exporting."""

from fastapi import Query, Request, Response
from pydantic import Field

from .. import moment, saved
from ..export import FILE_NAMES, Target
from ..history import CurveColumns
from ..jobs import Job
from ..limits import LIMITS
from ..model import Count, Model
from ..run import Run
from ..wire import to_base64
from .bodies import api_router, read_body
from .runs import LinkRequest
from .uploads import BYTES, UPLOADS, declared_size, off_the_loop
from .worker import compute, json_reply

router = api_router()


class ShareRequest(Model):
    run: Run
    cursor: Count = 0


class MomentRequest(LinkRequest):
    moment: str = Field(max_length=LIMITS.link_characters)


class ExportRequest(Model):
    run: Run
    to: Target
    curves: CurveColumns = Field({})


@router.post("/open", openapi_extra={"requestBody": BYTES})
async def open_file(request: Request, name: str = Query("The file", max_length=1000)) -> Response:
    """Check the saved file that is the body. The reply is the same, with a history and no table."""
    size = declared_size(request, saved.MOST_BYTES)
    saved.check_size(size, name)
    with UPLOADS.room(size):
        content = await read_body(request, saved.MOST_BYTES)
        read = await off_the_loop(lambda: saved.read_with_table(content, name))
    return json_reply(request, saved.for_the_page(saved.checked(read, name)))


@router.post("/share")
async def share(body: ShareRequest, request: Request) -> Response:
    """The value of a link's `moment` key."""
    return json_reply(request, {"moment": moment.write_moment(body.run, body.cursor)})


@router.post("/moment")
async def open_moment(body: MomentRequest, request: Request) -> Response:
    """The run that a shared link holds, as a saved file."""
    return await compute(request, moment.open_link(body.fragment, body.moment))


@router.post("/export")
async def export(body: ExportRequest, request: Request) -> Response:
    """A model or a CSV: its `name`, and its bytes in `file`, as base64."""
    return await compute(request, export_reply(body))


def export_reply(body: ExportRequest) -> Job[dict[str, str]]:
    from ..export.writers import exported

    content = yield from exported(body.run, body.to, body.curves, LIMITS.export_cells)
    return {"name": FILE_NAMES[body.to], "file": to_base64(content)}
