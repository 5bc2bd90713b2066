"""How long the server takes to give its first page, and how much the first Step needs."""

import compileall
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

from tests.chromium import chromium
from tests.servers import COMMAND, free_port, running

from .measuring import print_table, side_by_side

BARE = """
import sys, fastapi, numpy, uvicorn
app = fastapi.FastAPI()
app.get("/")(lambda: "ready")
uvicorn.run(app, port=int(sys.argv[-1]), log_level="warning")
"""
# Everything that the page fetches before it is touched, with each reply's headers left out.
FETCHED = """() => ["navigation", "resource"]
    .flatMap((type) => performance.getEntriesByType(type))
    .filter(({ name }) => !name.includes("plotly.js"))
    .map(({ encodedBodySize }) => encodedBodySize)"""


def seconds_to_first_page(command: list[str]) -> float:
    port, began = free_port(), time.perf_counter()
    with subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(ConnectionError, socket.timeout):
                    connection = HTTPConnection("127.0.0.1", port)
                    connection.request("GET", "/")
                    connection.getresponse().read()
                    return time.perf_counter() - began
                time.sleep(0.004)
            raise RuntimeError(f"{command} ended without serving a page.")
        finally:
            process.terminate()


def main() -> None:
    # pip compiles what it installs, but not a checkout.
    for package in ("app", "nncore"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    commands = {"ours": [*COMMAND, "--no-browser"], "bare": [sys.executable, "-c", BARE]}
    trials: dict[str, Callable[[], float]] = {
        name: partial(seconds_to_first_page, command) for name, command in commands.items()
    }
    ours, bare = side_by_side(trials, rounds=7).values()
    with running() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 650})
        page.goto(server.url, wait_until="networkidle")
        sizes = page.evaluate(FETCHED)
    started = f"{ours:.2f} s, {ours / bare:.2f}× a bare FastAPI and NumPy start ({bare:.2f} s)"
    fetched = f"{sum(sizes) / 1000:.0f} kB in {len(sizes)} replies"
    rows = [
        ["`backprop-lab` to its first page", started],
        ["Fetched before the first Step", fetched],
    ]
    print_table("Starting", ["Work", "Result"], rows)
