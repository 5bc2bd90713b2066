"""A route under /api for each operation."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from starlette.datastructures import QueryParams
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from nncore.messages import say

from ..data.tables.source import check_file
from ..door.parsing import parse_json
from ..errors import Refusal
from ..limits import LIMITS
from ..memory import account
from ..operations import OPERATIONS
from ..operations.lessons import LessonRequest
from ..operations.operation import EmptyRequest, FileRequest, Operation
from ..schema import Schema
from ..spec import DataSpec
from .bodies import read_body, read_json
from .replies import FLAGS, json_reply

ATTACHED = "/api/tables/attached"
ATTACHED_BYTES = LIMITS.table_bytes + LIMITS.body_bytes
COPIES_OF_FILE = 2  # as it came, and in one piece

router = APIRouter()
AnyOperation = Operation[Any, Any]


def method_of(operation: AnyOperation) -> str:
    return "GET" if operation.request is EmptyRequest else "POST"


def takes_json(operation: AnyOperation) -> bool:
    return not issubclass(operation.request, EmptyRequest | FileRequest)


async def performed(operation: AnyOperation, body: Schema, request: Request) -> Any:
    state = request.app.state
    job = operation.perform(body, state.host)
    return await state.scheduler.run(job, request, getattr(body, "queue", None))


async def answer(operation: AnyOperation, request: Request) -> Response:
    """A file travels as the body, with the request's other keys in the address."""
    if issubclass(operation.request, FileRequest):
        keys = {key: value for key, value in request.query_params.items() if key not in FLAGS}
        body = operation.request.read(keys, strict=False)
        body.check_size(int(request.headers.get("content-length", 0)))
        body.file = await read_body(request, body.MOST_BYTES, COPIES_OF_FILE)
        reply = await performed(operation, body, request)
    else:
        value = await read_json(request) if takes_json(operation) else {}
        reply = await performed(operation, operation.request.read(value), request)
    return json_reply(reply, request.query_params, operation.long_list)


async def answer_attached(request: Request) -> Response:
    """Repeat a request that got `table_missing`, and reply as `path` does.

    The body is three parts with a line break after the first two: the spec's `data` as JSON, the
    request's JSON, and the file. They travel together so that any worker can answer.
    """
    path, _, query = request.query_params.get("path", "").partition("?")
    operation = OPERATIONS.get(path.removeprefix("/").removeprefix("api/"))
    if not operation or not takes_json(operation):
        raise Refusal("invalid", say("requests.attached_path"))
    parts = (await read_body(request, ATTACHED_BYTES, COPIES_OF_FILE)).split(b"\n", 2)
    if len(parts) < 3 or len(parts[0]) > LIMITS.body_bytes:
        raise Refusal("invalid", say("requests.attached_parts"))
    table = DataSpec.read(parse_json(parts[0])).table
    if table is None:
        raise Refusal("invalid", say("requests.attached_table"))
    await request.app.state.scheduler.run(check_file(parts.pop(), table), request)
    reply = await performed(operation, operation.request.read(parse_json(parts[1])), request)
    return json_reply(reply, QueryParams(query), operation.long_list)


class Accounted:
    """An endpoint whose memory is accounted for until its reply has been sent."""

    def __init__(self, respond: Callable[[Request], Awaitable[Response]]) -> None:
        self.respond = respond

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with account():
            response = await self.respond(Request(scope, receive))
            await response(scope, receive, send)


@router.get("/api/lessons/{name}.toml")
async def lesson_file(name: str, request: Request) -> Response:
    """A lesson's file, to copy and change."""
    body = LessonRequest.read({"lesson": name})
    source = await performed(OPERATIONS["lessons/source"], body, request)
    disposition = {"content-disposition": f"attachment; filename*=utf-8''{quote(source['name'])}"}
    return Response(source["file"], headers=disposition, media_type="application/toml")


def operation_routes() -> list[Route]:
    routes = [
        Route(f"/api/{name}", Accounted(partial(answer, each)), methods={method_of(each), "POST"})
        for name, each in OPERATIONS.items()
    ]
    return [*routes, Route(ATTACHED, Accounted(answer_attached), methods=["POST"])]
