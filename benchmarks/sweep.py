"""32 rates through HTTP, against 32 runs of the plain loop."""

from typing import Any

import httpx
import numpy as np

from backprop_lab.engine.open_run import OpenRun
from backprop_lab.spec import Spec
from benchmarks.measuring import print_table, seconds, side_by_side
from benchmarks.plain_loop import PlainLoop
from tests.servers import running

RATES = np.logspace(-5, 2, 32).tolist()
TARGET = 10
CASES: list[tuple[str, dict[str, Any], int]] = [
    ("2-4-3, batch 10 (the default)", {}, 1000),
    ("2-4-3, batch 10 (the default)", {}, 100),
    ("2-8-8-3, tanh, batch 10", {"net": {"hidden": [8, 8], "activation": "tanh"}}, 1000),
    ("2-64-64-3, batch 30", {"net": {"hidden": [64, 64]}, "train": {"batch_size": 30}}, 200),
]


def sweep_through_http(client: httpx.Client, run: dict[str, Any], steps: int) -> None:
    last = run["step"] + steps
    reply = client.post("api/sweep", json={"run": run, "rates": RATES, "steps": steps})
    while True:
        results = reply.raise_for_status().json()["results"]
        runs = [each["run"] for each in results if not each["stopped"] and each["step"] < last]
        if not runs:
            return
        reply = client.post("api/sweep/on", json={"runs": runs, "steps": last - runs[0]["step"]})


def plain_runs(lab: OpenRun, steps: int) -> None:
    x, t, net = lab.data.train.x, lab.data.train.t, lab.spec.net
    sizes = [x.shape[1], *net.hidden, t.shape[1]]
    with np.errstate(all="ignore"):  # The plain loop's sigmoid overflows at the largest rates.
        for rate in RATES:
            PlainLoop(sizes, str(net.activation), x, t, lab.spec.train.batch_size, rate).train(
                steps
            )


def time_sweep(client: httpx.Client, spec: dict[str, Any], steps: int) -> dict[str, float]:
    """The seconds that the `sweep` and the `plain` loop take."""
    run = client.post("api/start", json={"spec": spec}).raise_for_status().json()["run"]
    lab = OpenRun(Spec.read(spec))
    trials = {
        "sweep": lambda: seconds(lambda: sweep_through_http(client, run, steps)),
        "plain": lambda: seconds(lambda: plain_runs(lab, steps)),
    }
    return side_by_side(trials)


def main() -> None:
    rows = []
    with running() as server, httpx.Client(base_url=server.url, trust_env=False) as client:
        for name, spec, steps in CASES:
            sweep, plain = time_sweep(client, spec, steps).values()
            times = [f"{1000 * each:,.0f} ms" for each in (sweep, plain)]
            met = "yes" if plain / sweep >= TARGET else "NO"
            rows.append([name, f"{steps:,}", *times, f"{plain / sweep:.1f}×", f"{TARGET}×", met])
    headings = [
        "Network",
        "Updates",
        "Sweep, through HTTP",
        "32 plain loops",
        "Ratio",
        "Target",
        "Met",
    ]
    print_table("A sweep of 32 rates", headings, rows)
