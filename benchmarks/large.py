"""Large networks in the page, with each optimiser, on two workers."""

from functools import partial

import httpx
from playwright.sync_api import Browser

from nncore import OPTIMIZERS
from tests.chromium import chromium
from tests.servers import running

from .features import DEEP, START, TIMED, Spec, table
from .live import WATCH, opened_page, press_play
from .measuring import print_table, side_by_side

WINDOW_MS = 4000
# As after an upload, the page can send the table to a worker that lacks it.
HOLD_TABLE = """async ([hash, text]) => {
    (await import("./static/files/table-files.js")).cacheFile(hash, new Blob([text]));
}"""


def page_figures(browser: Browser, url: str, spec: Spec, content: bytes) -> list[str]:
    page = opened_page(browser, url)
    if held := spec.get("data", {}).get("table"):
        page.evaluate(HOLD_TABLE, [held["hash"], content.decode()])
    page.evaluate(START, spec)
    updates = side_by_side({"": partial(page.evaluate, TIMED, "finishUpdate")}, rounds=9)[""]
    press_play(page)
    samples, pictures, frames = page.evaluate(WATCH, WINDOW_MS)
    paused = page.evaluate(TIMED, "pause")
    page.close()
    return [f"{figure:,.0f}" for figure in (pictures, updates, frames, samples, paused)]


def main() -> None:
    with running("serve", "--workers", "2") as server, chromium() as browser:
        address, content = f"{server.url}api/tables?target=label", table(2000, 784)
        uploaded = httpx.post(address, content=content, timeout=60, trust_env=False)
        wide = uploaded.raise_for_status().json()["spec"]
        networks = {"12 layers of 128": {"net": DEEP}, "784 inputs": wide}
        rows = []
        for name, spec in networks.items():
            for optimizer in OPTIMIZERS:
                train = spec.get("train", {}) | {"optimizer": optimizer}
                figures = page_figures(browser, server.url, spec | {"train": train}, content)
                rows.append([name, optimizer, *figures])
    headings = [
        *(
            "Network",
            "Optimiser",
            "Pictures a second (at least 25)",
            "Next update, ms (at most 80)",
        ),
        *("Frames a second", "Samples a second", "Pause until ready to step, ms"),
    ]
    print_table("Large networks in the page, on two workers", headings, rows)
