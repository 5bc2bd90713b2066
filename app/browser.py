"""The door for Python that runs in the browser itself, where there is no HTTP and no thread."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from nncore.messages import speaking

from .data.tables.source import check_file
from .door.parsing import parse_json
from .door.scheduler import Scheduler
from .door.writing import raw_reply, refusal_of, refusal_reply
from .errors import Halt, Refusal
from .memory import account
from .operations import OPERATIONS
from .operations.operation import FileRequest, Host, Operation
from .spec import DataSpec

TEACHERS_LESSONS = Path(__file__).with_name("teachers_lessons")
"""Where `make site` puts them."""


class Message(Protocol):
    """A call, as static/core/worker-door.js posts it."""

    name: str
    json: str
    language: str
    file: Any
    """A JavaScript Blob: the request's own file, or else the table that `data` describes."""
    data: str | None


@dataclass
class Caller:
    is_gone: Callable[[], bool]

    async def is_disconnected(self) -> bool:
        return self.is_gone()


@dataclass
class Door:
    host: Host
    operations: Mapping[str, Operation[Any, Any]]
    scheduler: Scheduler = field(default_factory=Scheduler)

    async def answer(self, message: Message, is_aborted: Callable[[], bool]) -> tuple[int, bytes]:
        """The status and the body that HTTP gives with `?packed&raw&plain`."""
        with speaking(message.language), account():
            try:
                return 200, raw_reply(await self.perform(message, Caller(is_aborted)))
            except (Refusal, Halt, MemoryError) as error:
                refusal = refusal_of(error)
            return refusal.status, refusal_reply(refusal, plain=True)

    async def perform(self, message: Message, caller: Caller) -> object:
        operation = self.operations[message.name]
        request = operation.request.read(parse_json(message.json.encode()))
        if isinstance(request, FileRequest):
            request.check_size(message.file.size)
            request.file = await bytes_of(message.file)
        elif message.data and (table := DataSpec.read(parse_json(message.data.encode())).table):
            await self.scheduler.run(check_file(await bytes_of(message.file), table), caller)
        job = operation.perform(request, self.host)
        return await self.scheduler.run(job, caller, getattr(request, "queue", None))


async def bytes_of(blob: Any) -> bytes:
    content: bytes = (await blob.arrayBuffer()).to_bytes()
    return content


answer = Door(Host(TEACHERS_LESSONS if TEACHERS_LESSONS.is_dir() else None), OPERATIONS).answer
