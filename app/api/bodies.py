"""Reading request bodies, within the limits."""

from collections.abc import Callable, Coroutine
from typing import Any

import orjson
from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute

from ..errors import Refusal
from ..limits import LIMITS


async def read_body(request: Request, most: int) -> bytes:
    """The body, or a refusal as soon as it is known to pass `most` bytes."""
    message = f"The request is larger than the limit of {most:,} bytes. Send less."
    if int(request.headers.get("content-length", 0)) > most:
        raise Refusal("too_large", message, 413)
    chunks, size = [], 0
    async for chunk in request.stream():
        size += len(chunk)
        if size > most:
            raise Refusal("too_large", message, 413)
        chunks.append(chunk)
    return b"".join(chunks)


def parse_json(body: bytes) -> Any:
    # An empty list is two bytes to send but sixty to hold, so they are counted before parsing.
    if len(body) > LIMITS.body_lists and body.count(b"[") + body.count(b"{") > LIMITS.body_lists:
        message = f"The request has more than {LIMITS.body_lists:,} lists and objects. Send less."
        raise Refusal("too_large", message, 413)
    try:
        return orjson.loads(body)
    except orjson.JSONDecodeError as error:
        message = (
            f"The body isn't valid JSON: {error.msg} at character {error.pos}. "
            "Send a JSON object, with finite numbers only."
        )
        raise Refusal("bad_json", message, 400) from None


class ParsedRequest(Request):
    """A request whose JSON has been read already."""

    def __init__(self, request: Request, body: bytes) -> None:
        super().__init__(request.scope, request.receive)
        self.raw, self.parsed = body, parse_json(body)

    async def body(self) -> bytes:
        return self.raw

    async def json(self) -> Any:
        return self.parsed


class JsonRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_within_limits(request: Request) -> Response:
            if self.body_field:
                request = ParsedRequest(request, await read_body(request, LIMITS.body_bytes))
            return await handle(request)

        return handle_within_limits


def api_router() -> APIRouter:
    """A router under /api, whose JSON bodies are bounded."""
    return APIRouter(prefix="/api", route_class=JsonRoute)
