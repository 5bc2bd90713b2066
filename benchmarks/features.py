"""Each feature through the library, HTTP, the page and the command line, small and large."""

import io
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import numpy as np
from playwright.sync_api import Browser, Page

from backprop_lab.data.tables.source import add_file
from backprop_lab.jobs import finish
from backprop_lab.operations import OPERATIONS
from backprop_lab.operations.operation import Host
from backprop_lab.setup.examples import EXAMPLES
from tests.chromium import chromium
from tests.servers import COMMAND, running

from .live import WATCH, opened_page, press_play
from .measuring import print_table, seconds, side_by_side

Spec = dict[str, dict[str, Any]]
DEEP = {"hidden": [128] * 12, "activation": "tanh", "init": "xavier"}
CALLS: dict[str, tuple[str, dict[str, object]]] = {
    "A step and its picture": ("step", {"views": {"picture": 49, "explain": True, "sample": True}}),
    "An update and its picture": ("train", {"steps": 1, "views": {"picture": 37, "sample": True}}),
    "Exact metrics": ("train", {"steps": 0}),
    "Preview of 141 rates": ("preview", {"rates": np.geomspace(1e-5, 100, 141).tolist()}),
    "Check every gradient": ("check", {}),
    "Diagnosis": ("diagnose", {}),
    "Step into the first layer": ("graph", {}),
    "Sweep of 8 rates, 10 updates": ("sweep", {"rates": [0.001] * 8, "steps": 10}),
    "Landscape": ("landscape", {}),
    "Export to NumPy": ("export", {"to": "numpy"}),
}

# Milliseconds from an intent until the lab has settled and a frame has been painted.
TIMED = """async (intent) => {
    const { lab } = await import("./static/main.js");
    const began = performance.now();
    lab[intent]();
    await lab.settled();
    await new Promise((wake) => requestAnimationFrame(() => setTimeout(wake)));
    return performance.now() - began;
}"""
TO_FIRST_STAGE = """async () => (await import("./static/main.js")).lab.goToStage(0)"""
START = """async (spec) => {
    const { lab } = await import("./static/main.js");
    lab.start((await import("./static/core/settings.js")).flattened(spec));
    await lab.settled();
    if (lab.state.notice) throw new Error(lab.state.notice.text);
}"""
# The present run, given the step count, checkpoints and curve points of an hour at `max`.
AGE_AN_HOUR = """async () => {
    const { lab } = await import("./static/main.js");
    const { history } = lab.state;
    const steps = (count) => Array.from({ length: count }, (_, i) => Math.round(2e8 * i / count));
    const [start] = history.checkpoints;
    const checkpoints = steps(2048).map((step) => structuredClone({ ...start, step }));
    const columns = Object.entries(history.curves).map(([name, [first]]) =>
        [name, steps(1500).map((step) => (name === "step" ? step : first))]);
    const aged = { ...history, checkpoints, curves: Object.fromEntries(columns) };
    lab.open({ history: aged, step: checkpoints.at(-1).step, cursor: 0 });
    await lab.settled();
}"""


def table(rows: int, columns: int) -> bytes:
    rng, text = np.random.default_rng(0), io.StringIO()
    x = rng.integers(0, 256, (rows, columns))
    header = ",".join([*(f"x{i}" for i in range(columns)), "label"])
    labelled = np.column_stack([x, x[:, :3].argmax(axis=1)])
    np.savetxt(text, labelled, fmt="%d", delimiter=",", header=header, comments="")
    return text.getvalue().encode()


def post(client: httpx.Client, name: str, **body: object) -> Any:
    return client.post(f"api/{name}?packed", json=body).raise_for_status().json()


def milliseconds(work: Callable[[], object]) -> str:
    return f"{1000 * side_by_side({'': partial(seconds, work)}, rounds=3)['']:,.0f}"


def in_process(name: str, **body: object) -> Any:
    """The same job with no door. Nothing is kept from one call to the next."""
    operation = OPERATIONS[name]
    return finish(operation.perform(operation.request.read(body), Host()))


def through_calls(title: str, call: Callable[..., Any], runs: dict[str, Any]) -> None:
    rows = [
        [label, *(milliseconds(partial(call, name, run=run, **body)) for run in runs.values())]
        for label, (name, body) in CALLS.items()
    ]
    print_table(f"{title}, in milliseconds", ["Call", *runs], rows)


def page_figures(page: Page) -> list[str]:
    def timed(intent: str) -> str:
        return f"{side_by_side({'': partial(page.evaluate, TIMED, intent)})['']:,.0f}"

    figures = [timed("step"), timed("finishUpdate")]
    press_play(page)
    _, pictures, frames = page.evaluate(WATCH, 3000)
    ends = [page.evaluate(TIMED, intent) for intent in ("pause", "back")]
    page.evaluate(TO_FIRST_STAGE)
    ends.append(page.evaluate(TIMED, "back"))
    return [*figures, *(f"{figure:,.0f}" for figure in (pictures, frames, *ends))]


def through_the_page(browser: Browser, url: str, specs: dict[str, Spec]) -> None:
    columns = {}
    for name, spec in (specs | {"An hour's history": specs["2-4-3"]}).items():
        page = opened_page(browser, url)
        page.evaluate(START, spec)
        if name not in specs:
            page.evaluate(AGE_AN_HOUR)
        columns[name] = page_figures(page)
        page.close()
    labels = [
        *("Next stage, ms", "Next update, ms", "Pictures a second at `max`", "Frames a second"),
        *("Pause until ready to step, ms", "Back after Play, ms", "And an update more, ms"),
    ]
    print_table(
        "Through the page", ["", *columns], list(zip(labels, *columns.values(), strict=True))
    )


def through_commands(tables: dict[str, bytes], folder: Path) -> None:
    data, saved = folder / "table.csv", folder / "run.json"
    commands = {
        "`data`": ("data", data),
        "`train`, one epoch": ("train", data, "--epochs", "1", "--out", saved),
        "`export --to numpy`": ("export", saved, "--to", "numpy", "--out", folder / "model.py"),
    }
    rows = [[label] for label in commands]
    for content in tables.values():
        data.write_bytes(content)
        for row, words in zip(rows, commands.values(), strict=True):
            command = [*COMMAND, *map(str, words)]
            row.append(
                milliseconds(partial(subprocess.run, command, check=True, capture_output=True))
            )
    print_table("On the command line, in milliseconds", ["Command", *tables], rows)


def main() -> None:
    tables = {"784 inputs": table(2000, 784), "100,000 rows": table(100_000, 20)}
    specs: dict[str, Spec] = {"2-4-3": {}, "12 layers of 128": {"net": DEEP}}
    with (
        running() as server,
        httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client,
    ):
        for name, content in tables.items():
            uploaded = client.post("api/tables?target=label", content=content).raise_for_status()
            specs[name] = uploaded.json()["spec"]
            add_file(content)
        specs |= {f"`{name}`": EXAMPLES[name] for name in ("mnist-cnn", "names-lstm", "names-gpt")}
        runs = {name: post(client, "start", spec=spec)["run"] for name, spec in specs.items()}
        through_calls("Through the library", in_process, runs)
        through_calls("Through HTTP", partial(post, client), runs)
        with chromium() as browser:
            through_the_page(browser, server.url, specs)
    with tempfile.TemporaryDirectory() as folder:
        through_commands({"150 rows": table(150, 4)} | tables, Path(folder))
