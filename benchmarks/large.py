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


def page_figures(browser: Browser, url: str, spec: Spec) -> list[str]:
    page = opened_page(browser, url)
    page.evaluate(START, spec)
    updates = side_by_side({"": partial(page.evaluate, TIMED, "finishUpdate")}, rounds=9)[""]
    press_play(page)
    samples, pictures, frames = page.evaluate(WATCH, WINDOW_MS)
    paused = page.evaluate(TIMED, "pause")
    page.close()
    return [f"{figure:,.0f}" for figure in (pictures, updates, frames, samples, paused)]


def main() -> None:
    with running("serve", "--workers", "2") as server, chromium() as browser:
        address = f"{server.url}api/tables?target=label"
        uploaded = httpx.post(address, content=table(2000, 784), timeout=60, trust_env=False)
        wide = uploaded.raise_for_status().json()["spec"]
        networks = {"12 layers of 128": {"net": DEEP}, "784 inputs": wide}
        rows = []
        for name, spec in networks.items():
            for optimizer in OPTIMIZERS:
                train = spec.get("train", {}) | {"optimizer": optimizer}
                figures = page_figures(browser, server.url, spec | {"train": train})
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
