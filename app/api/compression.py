"""Replies in the smallest encoding that the client takes."""

import gzip
from collections.abc import Mapping

import brotli
from starlette.datastructures import Headers
from starlette.responses import Response


def best_encoding(headers: Headers) -> str:
    """Browsers offer Brotli only over HTTPS and on loopback."""
    offered = {name.strip() for name in headers.get("accept-encoding", "").split(",")}
    return next((name for name in ("br", "gzip") if name in offered), "identity")


def compress(body: bytes, encoding: str, effort: int) -> bytes:
    """`effort` runs from 1, for a reply made once, to 11, for a small file that is kept."""
    if encoding == "br":
        return bytes(brotli.compress(body, quality=effort))
    return gzip.compress(body, min(effort, 9)) if encoding == "gzip" else body


def encoded_reply(
    body: bytes, encoding: str, media_type: str | None, headers: Mapping[str, str] | None = None
) -> Response:
    """A reply whose `body` is in `encoding` already."""
    declared = {} if encoding == "identity" else {"content-encoding": encoding}
    return Response(
        body, 200, {**(headers or {}), "vary": "accept-encoding", **declared}, media_type
    )
