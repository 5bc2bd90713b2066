"""Parsing a request's JSON, within the limits."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from nncore.messages import say

from ..errors import Refusal
from ..limits import LIMITS
from ..memory import reserve
from ..wire import TooDeep, from_json

BYTES_PER_LIST, BYTES_PER_NUMBER = 400, 80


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
