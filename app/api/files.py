"""Opening saved files and links, sharing, and exporting."""

from fastapi import Query, Request, Response
from pydantic import Field

from ..engine.run import Run
from ..export import FILE_NAMES, Target
from ..jobs import Job
from ..limits import LIMITS
from ..schema import Count, Schema
from ..storage import saved
from ..storage import share_link as moment
from ..storage.history import CurveColumns
from ..wire import to_base64
from .bodies import api_router, read_body
from .runs import LinkRequest
from .scheduler import compute, json_reply
from .uploads import BYTES, UPLOADS, declared_size, off_the_loop

router = api_router()


class ShareRequest(Schema):
    run: Run
    cursor: Count = 0


class MomentRequest(LinkRequest):
    moment: str = Field(max_length=LIMITS.link_characters)


class ExportRequest(Schema):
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
