"""Writing a reply as JSON."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from typing import Any

from fastapi import Response
from fastapi.responses import StreamingResponse

from ..wire import to_json

CHUNK_BYTES = 256_000
NOT_ASCII = re.compile(rb"[\x80-\xff]+")


def json_reply(reply: Any, packed: bool, long_list: str | None) -> Response:
    """If `packed`, large arrays travel as base64. A `long_list` is the reply's only key."""
    if long_list:
        chunks = item_by_item(long_list, reply[long_list], packed)
        return StreamingResponse(chunks, media_type="application/json")
    text = to_json(reply, packed=packed)
    return Response(in_ascii(text) if packed else text, media_type="application/json")


def in_ascii(text: bytes) -> bytes:
    """One ∂ makes a browser hold the text in two bytes a letter, and parse it half as fast."""
    if len(text) < CHUNK_BYTES or text.isascii():
        return text

    def escaped(piece: bytes) -> bytes:
        return NOT_ASCII.sub(lambda found: json.dumps(found[0].decode())[1:-1].encode(), piece)

    # Nearly all of it is base64, which `isascii` passes over far faster than a pattern can.
    return b'"'.join(piece if piece.isascii() else escaped(piece) for piece in text.split(b'"'))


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
