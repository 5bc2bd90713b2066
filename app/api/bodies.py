"""Reading request bodies, within the limits."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from fastapi import Request

from nncore.messages import say

from ..door.parsing import parse_json, too_many_bytes
from ..errors import Refusal
from ..limits import LIMITS
from ..memory import reserve

# JSON is held as it came, as it was parsed, and as it was validated.
COPIES_OF_JSON = 3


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
