"""The trainer through HTTP, as a program calls it: the run goes there and back as plain JSON."""

from typing import Any

import httpx

from tests.servers import running

from . import peers
from .measuring import print_table, seconds, side_by_side
from .peers import Work

WORKS = [
    Work([2, 4, 3], "sigmoid", 10, 240, 208),
    Work([2, 10, 3], "sigmoid", 30, 240, 625),
    Work([2, *[8] * 6, 3], "tanh", 10, 240, 208),
    Work([2, 16, 12, 3], "relu", 20, 240, 416),
]


class Caller:
    def __init__(self, client: httpx.Client, work: Work) -> None:
        self.client, self.steps = client, work.samples // work.batch
        net = {"hidden": work.sizes[1:-1], "activation": work.activation, "init": "xavier"}
        spec = {"net": net, "train": {"lr": peers.RATES["sgd"], "batch_size": work.batch}}
        self.first = self.run = self.post("start", spec=spec)

    def post(self, name: str, **body: object) -> Any:
        return self.client.post(f"api/{name}", json=body).raise_for_status().json()["run"]

    def trained(self, run: Any) -> Any:
        last = run["step"] + self.steps
        while run["step"] < last:
            run = self.post("train", run=run, steps=last - run["step"])
        return run

    def from_the_start(self) -> float:
        return seconds(lambda: self.trained(self.first))

    def going_on(self) -> float:
        return seconds(lambda: setattr(self, "run", self.trained(self.run)))


def main() -> None:
    rows = []
    with running() as server, httpx.Client(base_url=server.url, trust_env=False) as client:
        for work in WORKS:
            ours = Caller(client, work)
            trials = {"plain": peers.plain(work), "new": ours.from_the_start, "on": ours.going_on}
            plain, *others = side_by_side(trials).values()
            rows.append([work.name, *(f"{plain / s:.2f}×" for s in others)])
    headings = ["Network", "A new run (at least 1.8×)", "Going on (at least 1.8×)"]
    print_table("Calls of 5,000 updates through HTTP, beside the plain loop", headings, rows)
