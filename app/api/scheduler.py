"""The arithmetic of one process: on the event loop's own thread, a slice at a time.

The job that has had the least time goes next, so a step never waits for more than one slice of
each other short request, however many long ones are under way. The loop serves its sockets between
slices, and a job whose client has left is dropped.
"""

import asyncio
import heapq
from collections.abc import Callable
from itertools import count
from time import perf_counter

from fastapi import Request, Response
from starlette.requests import ClientDisconnect

from ..errors import Refusal
from ..jobs import Job, T, advance
from ..limits import LIMITS
from ..wire import to_json
from .compression import best_encoding, compress, encoded_reply

# Waiting counts for a little, so that a stream of short jobs can't starve a long one for ever.
SECONDS_WAITED_PER_SECOND_SERVED = 20
# A larger reply is mostly weights, whose bits don't compress.
WORTH_COMPRESSING = range(4_000, 200_000)


class Scheduler:
    def __init__(self) -> None:
        self.jobs = 0
        self.busy = False
        self.waiting: list[tuple[float, int, asyncio.Future[None]]] = []
        self.tickets = count()

    async def run(self, job: Job[T], request: Request) -> T:
        if self.jobs >= LIMITS.jobs:
            raise Refusal("busy", "The server is busy. Try again in a moment.", 429)
        self.jobs += 1
        served = 0.0
        try:
            while True:
                await self.wait_for_turn(served)
                try:
                    if await request.is_disconnected():
                        raise ClientDisconnect
                    began = perf_counter()
                    advance(job)
                    served += perf_counter() - began
                except StopIteration as end:
                    result: T = end.value
                    return result
                finally:
                    asyncio.get_running_loop().call_soon(self.give_next_turn)
        finally:
            self.jobs -= 1
            job.close()

    def while_idle(self, work: Callable[[], bool]) -> None:
        """Call `work` between the loop's other duties, until it gives False or a job arrives."""
        loop = asyncio.get_running_loop()

        def again() -> None:
            if not self.jobs and work():
                loop.call_soon(again)

        loop.call_soon(again)

    async def wait_for_turn(self, served: float) -> None:
        if not self.busy:
            self.busy = True
            return
        due = perf_counter() + SECONDS_WAITED_PER_SECOND_SERVED * min(served, 0.02)
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self.waiting, (due, next(self.tickets), turn))
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # The turn was given, and must be passed on.
                self.give_next_turn()
            raise

    def give_next_turn(self) -> None:
        while self.waiting:
            *_, turn = heapq.heappop(self.waiting)
            if not turn.cancelled():
                turn.set_result(None)
                return
        self.busy = False


def json_reply(request: Request, value: object) -> Response:
    """With `?packed` in the address, large arrays travel as base64."""
    body = to_json(value, packed="packed" in request.query_params)
    encoding = best_encoding(request.headers) if len(body) in WORTH_COMPRESSING else "identity"
    effort = 1 if request.scope["path"].endswith("/train") else 5  # Play asks 30 times a second.
    return encoded_reply(compress(body, encoding, effort), encoding, "application/json")


async def compute(request: Request, job: Job[object]) -> Response:
    """Run a job in its turn, and reply with its result."""
    worker: Scheduler = request.app.state.worker
    return json_reply(request, await worker.run(job, request))
