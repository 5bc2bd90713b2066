"""Uploading a table, previewing it, and sending it again with a request that missed it."""

from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import Field
from starlette.types import Message, Receive, Scope, Send

from ..data.tables.bounds import check_bytes
from ..data.tables.source import add_file, check_file
from ..errors import Refusal
from ..limits import LIMITS
from ..schema import Schema
from ..spec import DataSpec
from ..spec.table import Reading, TableSpec, Task
from .bodies import api_router, parse_json, read_body
from .scheduler import json_reply
from .uploads import ATTACHED_BYTES, BYTES, UPLOADS, declared_size, off_the_loop

router = api_router()


class UploadQuery(Reading):
    model_config = Reading.model_config | {"strict": False}  # An address holds only text.

    name: str = Field("table", max_length=255)
    target: str | None = Field(None, max_length=255)
    task: Task | None = None


class PreviewRequest(Schema):
    table: TableSpec
    target: str | None = Field(None, max_length=255)


def previewed(table: TableSpec, target: str | None) -> object:
    from ..data.tables.preview import preview

    return preview(table, target)


@router.post("/tables", openapi_extra={"requestBody": BYTES})
async def upload(query: Annotated[UploadQuery, Query()], request: Request) -> Response:
    """The body is the file. The reply says how it was read, and its `spec` starts a run."""
    size = declared_size(request, LIMITS.table_bytes)
    check_bytes(size)
    reading = Reading(**query.model_dump(include=set(Reading.model_fields)))

    def work() -> object:
        table = TableSpec(hash=add_file(content), name=query.name, reading=reading, task=query.task)
        return previewed(table, query.target)

    with UPLOADS.room(size):
        content = await read_body(request, LIMITS.table_bytes)
        return json_reply(request, await off_the_loop(work))


@router.post("/tables/preview")
async def preview(body: PreviewRequest, request: Request) -> Response:
    """The same reply for other choices. A `target` has the roles guessed afresh."""
    with UPLOADS.room(0):
        return json_reply(request, await off_the_loop(lambda: previewed(body.table, body.target)))


@router.post("/tables/attached", openapi_extra={"requestBody": BYTES})
async def attached(path: Annotated[str, Query(max_length=200)], request: Request) -> Response:
    """Repeat a request that got `table_missing`, and reply as `path` does.

    The body is three parts with a line break after the first two: the spec's `data` as JSON, the
    request's JSON, and the file. They travel together so that any worker can answer.
    """
    route, _, query = ("/" + path.removeprefix("/")).partition("?")
    if not route.startswith("/api/") or route.rstrip("/") == "/api/tables/attached":
        raise Refusal("invalid", "Give path as the call to repeat, such as api/step.")
    size = declared_size(request, ATTACHED_BYTES)
    with UPLOADS.room(min(size, ATTACHED_BYTES)):
        parts = (await read_body(request, ATTACHED_BYTES)).split(b"\n", 2)
        if len(parts) < 3 or len(parts[0]) > LIMITS.body_bytes:
            raise Refusal("invalid", "Send the data's spec, the request and the file, a line each.")
        table = DataSpec.read(parse_json(parts[0])).table
        if table is None:
            raise Refusal("invalid", "The first line needs data.table, from the upload's reply.")
        await off_the_loop(lambda: check_file(parts.pop(), table))
    return Repeated(request, route, query, parts[1])


class Repeated(Response):
    """The application's own reply to `body` at `route`."""

    def __init__(self, request: Request, route: str, query: str, body: bytes) -> None:
        super().__init__()
        self.app, self.unread = request.app, [body]
        headers = [pair for pair in request.headers.raw if not pair[0].startswith(b"content-")]
        path = request.scope.get("root_path", "") + route
        kept = ("type", "asgi", "http_version", "method", "scheme", "root_path", "client", "server")
        self.scope = {key: request.scope[key] for key in kept if key in request.scope} | {
            "path": path,
            "raw_path": path.encode(errors="replace"),
            "query_string": query.encode(errors="replace"),
            "headers": [*headers, (b"content-type", b"application/json")],
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def receive_body() -> Message:
            if self.unread:
                return {"type": "http.request", "body": self.unread.pop()}
            return await receive()

        await self.app(self.scope, receive_body, send)
