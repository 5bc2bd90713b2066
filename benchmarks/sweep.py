"""32 rates through HTTP, against 32 runs of the plain loop. Run `python -m benchmarks.sweep`."""

from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

import httpx
import numpy as np

from backprop_lab.lab import Lab
from backprop_lab.spec import Spec
from benchmarks.plain_loop import PlainLoop

RATES = np.logspace(-5, 2, 32).tolist()


class Timing(NamedTuple):
    """The median seconds that each takes."""

    sweep: float
    plain: float

    @property
    def ratio(self) -> float:
        return self.plain / self.sweep


def sweep_through_http(client: httpx.Client, run: dict[str, Any], steps: int) -> None:
    last = run["step"] + steps
    reply = client.post("api/sweep", json={"run": run, "rates": RATES, "steps": steps})
    while True:
        results = reply.raise_for_status().json()["results"]
        runs = [each["run"] for each in results if not each["stopped"] and each["step"] < last]
        if not runs:
            return
        reply = client.post("api/sweep/on", json={"runs": runs, "steps": last - runs[0]["step"]})


def plain_runs(lab: Lab, steps: int) -> None:
    x, t, net = lab.data.train.x, lab.data.train.t, lab.spec.net
    sizes = [x.shape[1], *net.hidden, t.shape[1]]
    with np.errstate(all="ignore"):  # The plain loop's sigmoid overflows at the largest rates.
        for rate in RATES:
            PlainLoop(sizes, str(net.activation), x, t, lab.spec.train.batch_size, rate).train(
                steps
            )


def seconds(work: Callable[[], None]) -> float:
    began = perf_counter()
    work()
    return perf_counter() - began


def time_sweep(
    client: httpx.Client, spec: dict[str, Any] | None = None, steps: int = 1000, rounds: int = 5
) -> Timing:
    """The two take turns, so that a busy moment slows both."""
    run = client.post("api/start", json={"spec": spec or {}}).raise_for_status().json()["run"]
    lab = Lab(Spec.read(spec or {}))
    sweeps, plains = [], []
    for _ in range(rounds):
        sweeps.append(seconds(lambda: sweep_through_http(client, run, steps)))
        plains.append(seconds(lambda: plain_runs(lab, steps)))
    return Timing(median(sweeps), median(plains))


if __name__ == "__main__":
    from tests.servers import running

    with running() as server, httpx.Client(base_url=server.url, trust_env=False) as opened:
        timing = time_sweep(opened)
    print(f"sweep {timing.sweep:.3f} s, plain loop {timing.plain:.3f} s: {timing.ratio:.1f} times")
