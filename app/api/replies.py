"""Writing a reply as JSON."""

import asyncio
from collections.abc import AsyncIterator, Container
from typing import Any

from fastapi import Response
from fastapi.responses import StreamingResponse

from ..door.writing import raw_reply
from ..wire import to_json

CHUNK_BYTES = 256_000
FLAGS = ("packed", "raw", "plain", "lang")


def json_reply(reply: Any, flags: Container[str], long_list: str | None) -> Response:
    """Large arrays travel as base64 if `packed`, and the largest after the JSON's line if `raw`.

    A `long_list` is the reply's only key.
    """
    packed = "packed" in flags
    if long_list:
        chunks = item_by_item(long_list, reply[long_list], packed)
        return StreamingResponse(chunks, media_type="application/json")
    body = raw_reply(reply, packed=packed) if "raw" in flags else to_json(reply, packed=packed)
    has_arrays = "raw" in flags and b"\n" in body
    return Response(body, media_type=f"application/{'octet-stream' if has_arrays else 'json'}")


async def item_by_item(key: str, items: list[Any], packed: bool) -> AsyncIterator[bytes]:
    """As one text, many large runs would fill memory."""
    chunk = b"{%b:[" % to_json(key)
    for number, item in enumerate(items):
        chunk += (b"," if number else b"") + to_json(item, packed=packed)
        if len(chunk) >= CHUNK_BYTES:
            yield chunk
            chunk = b""
            await asyncio.sleep(0)
    yield chunk + b"]}"
