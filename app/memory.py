"""What the requests in hand need together. Each is within the limits, but a hundred may not fit."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from nncore.messages import say

from .errors import Refusal
from .limits import LIMITS, MB

# A request that needs less is never turned away for memory, and the limit on jobs bounds their sum.
SMALL = 4 * MB

Account = dict[str, int]
"""Bytes, by what they are for."""
CURRENT: ContextVar[Account] = ContextVar("account")
LARGE: dict[int, Account] = {}


@contextmanager
def account() -> Iterator[None]:
    """Whatever is reserved inside the block is given back when it ends."""
    own: Account = {}
    token = CURRENT.set(own)
    try:
        yield
    finally:
        LARGE.pop(id(own), None)
        CURRENT.reset(token)


def reserve(what: str, size: int) -> None:
    """Say that the request needs `size` bytes for `what`. One large request alone always may."""
    own = CURRENT.get(None)
    if own is None:  # The command line has nobody to share with.
        return
    own[what] = size
    if sum(own.values()) <= SMALL:
        return
    LARGE[id(own)] = own
    if len(LARGE) > 1 and sum(sum(each.values()) for each in LARGE.values()) > LIMITS.held_bytes:
        del LARGE[id(own)]
        message = say("server.memory_taken")
        raise Refusal("busy", message, 429)
