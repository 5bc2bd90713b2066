import asyncio
import itertools
import time

import pytest

from backprop_lab.door.scheduler import Scheduler
from backprop_lab.errors import Refusal
from backprop_lab.limits import LIMITS


class Client:
    gone = False

    async def is_disconnected(self):
        return self.gone


def endless(slices):
    for count in itertools.count():
        slices.append(count)
        yield


def brief():
    yield
    return "done"


def test_a_short_job_finishes_beside_endless_ones_which_stop_when_their_clients_leave():
    async def scenario():
        worker, leaving, slices = Scheduler(), Client(), []
        long = [asyncio.create_task(worker.run(endless(slices), leaving)) for _ in range(5)]
        assert await worker.run(brief(), Client()) == "done"
        assert slices
        leaving.gone, done = True, len(slices)
        ends = await asyncio.gather(*long, return_exceptions=True)
        assert [end.code for end in ends] == ["gone"] * 5
        assert (len(slices), worker.jobs) == (done, 0)

    asyncio.run(scenario())


def test_a_long_job_gets_its_turns_in_a_stream_of_short_ones(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("backprop_lab.door.scheduler.perf_counter", lambda: now[0])

    def lasting(slices):
        for _ in range(slices):
            now[0] += 0.004
            yield

    async def stream(worker):
        while True:
            await worker.run(lasting(1), Client())

    async def scenario():
        worker = Scheduler()
        others = [asyncio.create_task(stream(worker)) for _ in range(10)]
        await worker.run(lasting(100), Client())
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    asyncio.run(scenario())
    assert now[0] < 3 * (11 * 100 * 0.004)  # At least a third of an equal share


def test_a_request_that_is_arriving_waits_for_one_long_turn_and_not_one_for_each_round():
    def large_updates(slices):
        for _ in endless(slices):
            time.sleep(0.03)
            yield

    async def scenario():
        worker, slices = Scheduler(), []
        long = asyncio.create_task(worker.run(large_updates(slices), Client()))
        for _ in range(12):  # Its connection is accepted, its body read, and so on.
            await asyncio.sleep(0)
        assert await worker.run(brief(), Client()) == "done"
        long.cancel()
        assert len(slices) <= 3

    asyncio.run(scenario())


def test_a_full_worker_says_that_it_is_busy_and_recovers():
    async def scenario():
        worker = Scheduler()
        long = [asyncio.create_task(worker.run(endless([]), Client())) for _ in range(LIMITS.jobs)]
        await asyncio.sleep(0)
        with pytest.raises(Refusal) as refused:
            await worker.run(brief(), Client())
        assert refused.value.status == 429
        for task in long:
            task.cancel()
        await asyncio.gather(*long, return_exceptions=True)
        assert await worker.run(brief(), Client()) == "done"

    asyncio.run(scenario())
