"""Files that arrive as a request's body: room for them, and the threads that read them."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from fastapi import Request

from nncore.messages import say

from ..errors import Refusal
from ..jobs import T
from ..limits import LIMITS

ATTACHED_BYTES = LIMITS.table_bytes + LIMITS.body_bytes
# Two, so that a large table doesn't hold up a small one, and few, since each takes much memory.
READERS = ThreadPoolExecutor(2, "table-reader")


class Uploads:
    """The requests that wait to be read, and their bytes, which are bounded too."""

    def __init__(self) -> None:
        self.count = self.size = 0

    @contextmanager
    def room(self, size: int) -> Iterator[None]:
        if self.count >= LIMITS.jobs or self.size + size > 3 * ATTACHED_BYTES:
            raise Refusal("busy", say("server.reading_other_tables"), 429)
        self.count, self.size = self.count + 1, self.size + size
        try:
            yield
        finally:
            self.count, self.size = self.count - 1, self.size - size


UPLOADS = Uploads()
READS = Uploads()


async def off_the_loop(work: Callable[[], T]) -> T:
    with READS.room(0):
        return await asyncio.get_running_loop().run_in_executor(READERS, work)


def declared_size(request: Request, most: int) -> int:
    return int(request.headers.get("content-length", most))
