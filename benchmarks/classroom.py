"""A class on one machine. The load is on loopback, lasts a fixed time and stops by itself.

Each learner asks for what the page asks for at normal speed, and steps once every two seconds. The
learners run on the same cores as the server, so they speak bare HTTP to leave it the most room.
"""

import asyncio
import random
from collections import Counter
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from functools import partial
from time import perf_counter
from typing import Any

import msgspec
import numpy as np
import psutil

from backprop_lab.setup.examples import EXAMPLES
from tests.servers import Server, running

from .measuring import print_table

SECONDS = 12
UPDATES_PER_SECOND = 720
FRAME = 1 / 30
PLAYING = {"picture": 37, "health": True, "sample": True}
STEPPING = PLAYING | {"picture": 49, "explain": True}
LARGEST = {"net": {"hidden": [496, 496], "init": "xavier"}, "train": {"lr": 0.01}}
IMAGES_AND_WORDS = [*["mnist-cnn"] * 6, *["word2vec", "names-lstm", "names-gpt", "sort-gpt"] * 2]
WIDE = [{"kind": "conv", "filters": 32, "size": 5, "pad": 2}, {"kind": "relu"}]
# One sample more in a batch is past the limit on products.
LARGEST_ON_IMAGES = {
    "data": {"name": "mnist"},
    "net": {"layers": [*WIDE, *WIDE, {"kind": "pool", "size": 4}], "init": "he"},
    "train": {"lr": 0.001, "batch_size": 19},
}


@dataclass
class Experience:
    """What the learners on one kind of network got."""

    pictures: list[int] = field(default_factory=list)
    updates: list[int] = field(default_factory=list)
    step_seconds: list[float] = field(default_factory=list)
    longest_wait: float = 0.0
    """For a picture."""

    def figures(self) -> list[object]:
        return [
            f"{min(self.pictures) / SECONDS:.1f}",
            f"{np.median(self.pictures) / SECONDS:.1f}",
            f"{np.median(self.updates) / SECONDS:.0f}",
            f"{1000 * np.percentile(self.step_seconds, 95):.0f} ms",
            f"{1000 * self.longest_wait:.0f} ms",
        ]


@dataclass
class Tally:
    end: float
    dense: Experience = field(default_factory=Experience)
    images_and_words: Experience = field(default_factory=Experience)
    statuses: Counter[int] = field(default_factory=Counter)


class Connection:
    def __init__(
        self, tally: Tally, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self.tally, self.reader, self.writer = tally, reader, writer

    async def post(self, name: str, /, **request: object) -> Any:
        """The reply, after waiting and asking again for as long as the server is busy."""
        body = msgspec.json.encode(request)
        flags = "packed&raw" if name == "play/step" else "packed"  # A trace's arrays go unread.
        head = (
            f"POST /api/{name}?{flags} HTTP/1.1\r\nhost: localhost\r\n"
            f"content-type: application/json\r\ncontent-length: {len(body)}\r\n\r\n"
        )
        while True:
            self.writer.write(head.encode() + body)
            status, content = await self.reply()
            self.tally.statuses[status] += 1
            if status != 429:
                return msgspec.json.decode(content.partition(b"\n")[0])
            await asyncio.sleep(0.7 * (0.5 + random.random()))

    async def reply(self) -> tuple[int, bytes]:
        first, *lines = (await self.reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = dict(line.split(": ", 1) for line in lines)
        if "content-length" in headers:
            content = await self.reader.readexactly(int(headers["content-length"]))
        else:
            chunks = []
            while size := int(await self.reader.readline(), 16):
                chunks.append((await self.reader.readexactly(size + 2))[:-2])
            await self.reader.readline()
            content = b"".join(chunks)
        return int(first.split()[1]), content


class Player:
    """Asks by name as the page does, and sends its checkpoint to a worker that has forgotten it."""

    def __init__(self, server: Connection, run: Any) -> None:
        self.server, self.run, self.step = server, run, 0
        self.name, self.whole_at = "", perf_counter()

    async def ask(self, operation: str, **request: object) -> Any:
        reply = self.name and await self.server.post(
            operation, name=self.name, step=self.step, **request
        )
        if not reply or "error" in reply:
            reply = await self.server.post(operation, run=self.run, step=self.step, **request)
        return reply

    async def play(self, steps: int, seconds: float, views: object) -> None:
        whole = perf_counter() - self.whole_at >= 1
        reply = await self.ask("play", steps=steps, seconds=seconds, views=views, whole=whole)
        self.name, self.step = reply["name"], reply["step"]
        if "run" in reply:
            self.run, self.whole_at = reply["run"], perf_counter()


async def learner(server: Connection, example: str = "") -> None:
    """On maps and tokens, the page asks for one sample's numbers with every picture."""
    tally, spec = server.tally, EXAMPLES[example] if example else {}
    got = tally.images_and_words if example else tally.dense
    player = Player(server, (await server.post("start", spec=spec, views=PLAYING))["run"])
    asked, stepped = perf_counter(), perf_counter() - 2 * random.random()
    pictures, overhead = 0, 0.007
    while (now := perf_counter()) < tally.end:
        steps, asked = max(1, int(min(now - asked, 0.25) * UPDATES_PER_SECOND)), now
        seconds = min(0.25, max(0.03 - overhead, overhead / 3))  # As static/core/pace.js has it.
        await player.play(steps, seconds, PLAYING | {"glance": bool(example) or pictures % 4 == 0})
        pictures, waited = pictures + 1, perf_counter() - asked
        overhead += 0.2 * (max(0, waited - seconds) - overhead)
        got.longest_wait = max(got.longest_wait, waited)
        if (began := perf_counter()) - stepped > 2:
            await player.ask("play/step", views=STEPPING)
            stepped = perf_counter()
            got.step_seconds.append(stepped - began)
        await asyncio.sleep(asked + FRAME - perf_counter())
    got.pictures.append(pictures)
    got.updates.append(player.step)


async def sweeper(server: Connection) -> None:
    run, rates = (await server.post("start"))["run"], np.geomspace(1e-3, 30, 32).tolist()
    while perf_counter() < server.tally.end:
        await server.post("sweep", run=run, rates=rates, steps=3000)


async def flat_out(spec: object, server: Connection) -> None:
    player = Player(server, (await server.post("start", spec=spec))["run"])
    while perf_counter() < server.tally.end:
        await player.play(10**6, 0.025, PLAYING | {"glance": spec is not LARGEST})


Person = Callable[[Connection], Coroutine[None, None, None]]


async def lesson(name: str, server: Server, people: list[Person]) -> list[list[object]]:
    tally, process, peak = Tally(perf_counter() + SECONDS), psutil.Process(server.process.pid), 0

    async def attend(person: Person) -> None:
        await asyncio.sleep(random.random())
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        try:
            await person(Connection(tally, reader, writer))
        finally:
            writer.close()

    everyone = asyncio.gather(*map(attend, people))
    async with asyncio.timeout(SECONDS + 60):
        while not everyone.done():
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children()]))
            await asyncio.sleep(0.5)
    everyone.result()
    busy, misses = tally.statuses.pop(429, 0), tally.statuses.pop(409, 0)
    errors = tally.statuses.total() - tally.statuses[200]
    rows = [[name, *tally.dense.figures(), busy, misses, errors, f"{peak / 1e6:.0f} MB"]]
    if tally.images_and_words.pictures:
        rows.append(["Those on images and words", *tally.images_and_words.figures(), *[""] * 4])
    return rows


def print_classes(title: str, workers: int, classes: dict[str, list[Person]]) -> None:
    with running("serve", "--workers", str(workers)) as server:
        tables = [asyncio.run(lesson(name, server, people)) for name, people in classes.items()]
    pictures = "Pictures a second, worst (at least 20 for 40)"
    headings = ["Class", pictures, "median", "Updates a second", "95% of steps", "Longest wait"]
    rows = [row for table in tables for row in table]
    print_table(title, [*headings, "Busy", "Misses", "Errors", "Peak memory"], rows)


def beside_images() -> None:
    """On one worker, so that every learner shares it with the large updates."""
    specs = {"`mnist-cnn`": EXAMPLES["mnist-cnn"], "the largest conv net": LARGEST_ON_IMAGES}
    classes: dict[str, list[Person]] = {"10 learners": [learner] * 10}
    for name, spec in specs.items():
        classes[f"10, beside {name} at `max`"] = [*[learner] * 10, partial(flat_out, spec)]
    print_classes("A class beside a network on images, on one worker", 1, classes)


def main() -> None:
    classes: dict[str, list[Person]] = {
        "40 learners": [learner] * 40,
        "34, with 4 sweeping and 2 on the largest network at `max`": [
            *[learner] * 34,
            *[sweeper] * 4,
            *[partial(flat_out, LARGEST)] * 2,
        ],
        "26, beside 14 on images and words": [
            *[learner] * 26,
            *(partial(learner, example=name) for name in IMAGES_AND_WORDS),
        ],
        "400 learners": [learner] * 400,
        "40 learners, straight afterwards": [learner] * 40,
    }
    print_classes("A class, on two workers", 2, classes)
    beside_images()
