"""Reading request bodies, within the limits."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from itertools import chain
from typing import Any

from fastapi import Request

from nncore.messages import say

from ..errors import Refusal
from ..limits import LIMITS
from ..memory import reserve
from ..wire import TooDeep, from_json

# JSON is held as it came, as it was parsed, and as it was validated.
COPIES_OF_JSON, BYTES_PER_LIST, BYTES_PER_NUMBER = 3, 400, 80


async def read_body(request: Request, most: int, copies: int = 0) -> bytes:
    """The body, or a refusal as soon as it is known to pass `most` bytes.

    Memory is reserved as bytes arrive, so that merely announcing a large body takes none.
    """
    if int(request.headers.get("content-length", 0)) > most:
        raise too_many_bytes(most)
    chunks, size = [], 0
    stream = request.stream()
    while chunk := await next_chunk(stream):
        size += len(chunk)
        if size > most:
            raise too_many_bytes(most)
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
        message = say("requests.stalled", seconds=LIMITS.silent_seconds)
        raise Refusal("stalled", message, 408) from None


async def read_json(request: Request) -> Any:
    """A body that isn't declared to be JSON, as a form on another site would send, gives None."""
    body = await read_body(request, LIMITS.body_bytes, COPIES_OF_JSON)
    value = parse_json(body)
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    return value if kind == "application/json" else None


def parse_json(body: bytes) -> Any:
    if len(body) > LIMITS.body_bytes:
        raise too_many_bytes(LIMITS.body_bytes)
    # A value is two bytes to send but tens to hold, so they are counted before parsing.
    lists, values = body.count(b"[") + body.count(b"{"), body.count(b",") + 1
    if lists > LIMITS.body_lists:
        raise too_large(say("requests.too_many_lists", most=LIMITS.body_lists))
    if values > LIMITS.body_values:
        raise too_large(say("requests.too_many_values", most=LIMITS.body_values))
    reserve("parsed", BYTES_PER_LIST * lists + BYTES_PER_NUMBER * values)
    try:
        value = from_json(body)
    except TooDeep:
        raise too_deep() from None
    except ValueError as error:
        message = say("requests.bad_json", cause=str(error)[:200])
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
    raise too_deep()


def too_deep() -> Refusal:
    return too_large(say("requests.too_deep", most=LIMITS.body_depth))


def contents(value: object) -> Iterable[object]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()


def too_many_bytes(most: int) -> Refusal:
    return too_large(say("requests.too_many_bytes", most=most))


def too_large(message: str) -> Refusal:
    return Refusal("too_large", message, 413)
