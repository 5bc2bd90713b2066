"""A reply or a refusal, as bytes."""

from nncore.messages import say

from ..errors import Halt, Refusal
from ..wire import to_json


def raw_reply(reply: object, *, packed: bool = True) -> bytes:
    """A line of JSON. The bytes of the largest arrays, if there are any, follow a line break."""
    tail = bytearray()
    text = to_json(reply, packed=packed, tail=tail)
    return b"\n".join([text, tail]) if tail else text


def refusal_of(error: Refusal | Halt | MemoryError) -> Refusal:
    if isinstance(error, Halt):  # A user's layer raised, in a call that has no run to give back.
        return Refusal(error.reason, error.message)
    if isinstance(error, MemoryError):
        return Refusal("out_of_memory", say("server.out_of_memory"), 413)
    return error


def refusal_reply(refusal: Refusal, plain: bool) -> bytes:
    # A user's text may hold half of a surrogate pair, which JSON can't carry.
    message = (refusal.plain if plain else refusal.message).encode(errors="replace").decode()
    return to_json(Refusal(refusal.code, message).reply())
