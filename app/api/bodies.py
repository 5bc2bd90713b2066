"""Reading request bodies, within the limits."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from itertools import chain
from typing import Any

import orjson
from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from starlette.types import Receive, Scope, Send

from ..errors import NotReady, Refusal
from ..limits import LIMITS
from ..memory import account, reserve
from .uploads import UPLOADS, off_the_loop

# JSON is held as it came, as it was parsed, and as it was validated.
COPIES_OF_JSON, BYTES_PER_LIST, BYTES_PER_NUMBER = 3, 400, 80


async def read_body(request: Request, most: int, copies: int = 0) -> bytes:
    """The body, or a refusal as soon as it is known to pass `most` bytes.

    Memory is reserved as bytes arrive, so that merely announcing a large body takes none.
    """
    message = f"The request is larger than the limit of {most:,} bytes. Send less."
    if int(request.headers.get("content-length", 0)) > most:
        raise Refusal("too_large", message, 413)
    chunks, size = [], 0
    stream = request.stream()
    while chunk := await next_chunk(stream):
        size += len(chunk)
        if size > most:
            raise Refusal("too_large", message, 413)
        reserve("body", copies * size)
        chunks.append(chunk)
    await stream.aclose()
    return b"".join(chunks)


async def next_chunk(stream: AsyncIterator[bytes]) -> bytes:
    """A laptop that is closed in mid-upload must not keep its room for ever."""
    try:
        async with asyncio.timeout(LIMITS.silent_seconds):
            return await anext(stream)
    except TimeoutError:
        message = f"No more of the request came for {LIMITS.silent_seconds} s. Send it again."
        raise Refusal("stalled", message, 408) from None


def parse_json(body: bytes) -> Any:
    # A value is two bytes to send but tens to hold, so they are counted before parsing.
    lists, values = body.count(b"[") + body.count(b"{"), body.count(b",") + 1
    if lists > LIMITS.body_lists:
        raise too_many(LIMITS.body_lists, "lists and objects")
    if values > LIMITS.body_values:
        raise too_many(LIMITS.body_values, "values")
    reserve("parsed", BYTES_PER_LIST * lists + BYTES_PER_NUMBER * values)
    try:
        value = orjson.loads(body)
    except orjson.JSONDecodeError as error:
        message = (
            f"The body isn't valid JSON: {error.msg} at character {error.pos}. "
            "Send a JSON object, with finite numbers only."
        )
        raise Refusal("bad_json", message, 400) from None
    check_depth(value)
    return value


def check_depth(value: object) -> None:
    level = [value]
    for _ in range(LIMITS.body_depth):
        items = chain.from_iterable(map(contents, level))
        level = [item for item in items if type(item) in (list, dict)]
        if not level:
            return
    raise too_many(LIMITS.body_depth, "lists and objects inside one another")


def contents(value: object) -> Iterable[object]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()


def too_many(most: int, what: str) -> Refusal:
    return Refusal("too_large", f"The request has more than {most:,} {what}. Send less.", 413)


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
    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        with account():  # It lasts until the reply has been sent.
            await super().handle(scope, receive, send)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_within_limits(request: Request) -> Response:
            if self.body_field:
                body = await read_body(request, LIMITS.body_bytes, COPIES_OF_JSON)
                request = ParsedRequest(request, body)
            try:
                return await handle(request)
            except NotReady as waiting:
                with UPLOADS.room(0):
                    await off_the_loop(waiting.prepare)
            return await handle(request)

        return handle_within_limits


def api_router() -> APIRouter:
    """A router under /api, whose JSON bodies are bounded."""
    return APIRouter(prefix="/api", route_class=JsonRoute)
