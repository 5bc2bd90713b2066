"""The arithmetic of one process: on the event loop's own thread, a slice at a time.

The job that has had the least time goes next, so a step never waits for more than one slice of
each other short request, however many long ones are under way. The loop takes in new requests
between slices, and a job whose client has left is dropped.
"""

import asyncio
import heapq
from contextlib import nullcontext
from itertools import count
from time import perf_counter
from typing import Any, Protocol
from weakref import WeakValueDictionary

from nncore.messages import say

from ..errors import Refusal
from ..jobs import Job, T, advance
from ..limits import LIMITS

# A job gives way for as long as it has run, times this, but never for so long that it would starve.
SECONDS_WAITED_PER_SECOND_SERVED, MOST_SECONDS_WAITED = 20, 0.06
# A request needs several rounds of the loop to join the queue. Without a rest after a long turn,
# such as one large update, it would wait for a whole turn in each of them.
LONG_TURN_SECONDS, REST_SECONDS = 0.02, 0.002


class Client(Protocol):
    async def is_disconnected(self) -> bool: ...


class Scheduler:
    def __init__(self, threads: Any = None) -> None:
        """`threads` is an executor for unsliced work. A browser's loop does that work itself."""
        self.threads = threads
        self.jobs = 0
        self.busy = False
        self.waiting: list[tuple[float, int, asyncio.Future[None]]] = []
        self.tickets = count()
        self.queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def run(self, job: Job[T], client: Client, queue: str | None = None) -> T:
        """Jobs that share a `queue` run one after another, in the order that they came."""
        if self.jobs >= LIMITS.jobs:
            raise Refusal("busy", say("server.busy"), 429)
        self.jobs += 1
        try:
            async with self.queues.setdefault(queue, asyncio.Lock()) if queue else nullcontext():
                return await self.take_turns(job, client)
        finally:
            self.jobs -= 1
            job.close()

    async def take_turns(self, job: Job[T], client: Client) -> T:
        served = 0.0
        while True:
            await self.wait_for_turn(served)
            began = perf_counter()
            try:
                if await client.is_disconnected():
                    raise Refusal("gone", say("requests.client_left"), 499)
                unsliced = advance(job)
                served += perf_counter() - began
            except StopIteration as end:
                result: T = end.value
                return result
            finally:
                self.end_turn(perf_counter() - began)
            if unsliced:
                await asyncio.get_running_loop().run_in_executor(self.threads, unsliced)

    async def wait_for_turn(self, served: float) -> None:
        if not self.busy:
            self.busy = True
            return
        due = perf_counter() + min(SECONDS_WAITED_PER_SECOND_SERVED * served, MOST_SECONDS_WAITED)
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self.waiting, (due, next(self.tickets), turn))
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # The turn was given, and must be passed on.
                self.give_next_turn()
            raise

    def end_turn(self, took: float) -> None:
        loop = asyncio.get_running_loop()
        if took > LONG_TURN_SECONDS:
            loop.call_later(REST_SECONDS, self.give_next_turn)
        else:
            loop.call_soon(self.give_next_turn)

    def give_next_turn(self) -> None:
        while self.waiting:
            *_, turn = heapq.heappop(self.waiting)
            if not turn.cancelled():
                turn.set_result(None)
                return
        self.busy = False
