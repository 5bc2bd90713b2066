"""The ways in which work ends early."""

from collections.abc import Callable, Generator
from typing import Any

from typing_extensions import TypedDict

from nncore.messages import say


class Problem(TypedDict):
    code: str
    message: str


class Stopped(TypedDict):
    reason: str
    """`diverged`, `breakpoint` or `exception`."""
    message: str


class Refusal(Exception):
    """Input that the lab won't take. The message names the cause and the cure.

    Where it names a key, `plain` says the same in the page's words, for someone who never saw one.
    """

    def __init__(self, code: str, message: str, status: int = 422, plain: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.status = status
        self.plain = plain or message

    def __reduce__(self) -> tuple[Any, ...]:
        return Refusal, (self.code, self.message, self.status, self.plain)

    def reply(self) -> dict[str, Problem]:
        return {"error": {"code": self.code, "message": self.message}}


def bad_setting(key: str, plain: str) -> Refusal:
    """For a fault that is told in the page's words. Programs are also told which key to change."""
    return Refusal("invalid", say("requests.fault_at", place=key, fault=plain), plain=plain)


class NotReady(Refusal):
    """Slow work must come first. Run the job that `prepare` gives, and start again."""

    def __init__(self, prepare: Callable[[], Generator[Any, None, object]]) -> None:
        super().__init__("busy", say("server.reading_other_tables"), 429)
        self.prepare = prepare


class Halt(Exception):
    """Training can't or shouldn't go on. The run is kept, and the reply says `stopped`."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason
        self.message = message

    def reply(self) -> Stopped:
        return {"reason": self.reason, "message": self.message}
