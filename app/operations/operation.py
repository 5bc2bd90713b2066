"""What an operation is, and how a door performs one."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from pydantic import Field

from ..data.cache import Cache
from ..data.user_source import USER_SOURCE, UserSource
from ..engine.run_cache import RunCache
from ..errors import Halt, NotReady, Refusal
from ..graph.shown import ShownProgram
from ..jobs import Job
from ..limits import LIMITS
from ..schema import Schema

Request = TypeVar("Request", bound=Schema)
Reply = TypeVar("Reply")


@dataclass(frozen=True)
class Host:
    """What a door holds from one request to the next."""

    lessons: Path | None = None
    """A folder of a teacher's own lessons."""
    user_source: UserSource | None = None
    program: Callable[[], ShownProgram] | None = None
    """The user's program as it is now. Only a door can be given one."""
    runs: RunCache = field(default_factory=RunCache)
    graphs: Cache = field(default_factory=lambda: Cache(LIMITS.run_cache_bytes // 2))
    """The layers that were lately stepped into."""


class EmptyRequest(Schema):
    pass


class FileRequest(Schema):
    """A request that comes with a file, which a door carries as bytes and not as JSON."""

    MOST_BYTES: ClassVar[int]
    file: bytes = Field(b"", repr=False, json_schema_extra={"tsType": "Blob"})

    def check_size(self, size: int) -> None:
        """Refuse a file of more than `MOST_BYTES`. A door asks before it takes the file in."""
        raise NotImplementedError


@dataclass(frozen=True)
class Operation(Generic[Request, Reply]):
    name: str
    request: type[Request]
    reply: type[Reply]
    job: Callable[[Request, Host], Job[Reply] | Reply]
    """Its docstring describes the operation. Work that is over at once may return the reply."""
    long_list: str | None = None
    """The key of a list in the reply that may be too large to write out all at once."""

    def perform(self, request: Request, host: Host) -> Job[Reply]:
        USER_SOURCE.set(host.user_source)
        try:
            return (yield from self.attempt(request, host))
        except NotReady as waiting:
            prepare = waiting.prepare
        yield from prepare()
        return (yield from self.attempt(request, host))

    def attempt(self, request: Request, host: Host) -> Job[Reply]:
        try:
            work = self.job(request, host)
            return (yield from work) if isinstance(work, Generator) else work
        except Halt as halt:  # A user's layer raised, in a call that has no run to give back.
            raise Refusal(halt.reason, halt.message) from None
