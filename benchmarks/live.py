"""Training while drawing, in real Chromium: six tanh layers of 8, batch 10."""

import statistics
import time

from playwright.sync_api import Browser, Page

from tests.chromium import chromium
from tests.servers import running

from . import peers
from .measuring import print_table
from .trainer import SIX_OF_EIGHT

ADDRESS = "#net.hidden=8,8,8,8,8,8&net.activation=tanh&net.init=xavier&train.lr=0.03"
WINDOW_MS = 5000
ROUNDS = 3

# `running` holds totals of samples and pictures. This gives their rates, and that of frames.
WATCH = """async (ms) => {
    await new Promise((wake) => setTimeout(wake, 1500));
    const [began, before] = [performance.now(), { ...running }];
    let frames = 0;
    for (; performance.now() - began < ms; frames++) await new Promise(requestAnimationFrame);
    const counts = [running.samples - before.samples, running.pictures - before.pictures, frames];
    return counts.map((count) => (1000 * count) / (performance.now() - began));
}"""
COUNT_OURS = """async () => {
    const { lab } = await import("./static/main.js");
    window.running = { samples: 0, pictures: 0 };
    const { hasMaps } = await import("./static/core/shapes.js");
    // Neurons and their weights are painted with each reply, and maps with each glance.
    const drawn = (state) => (hasMaps(state.scene) ? state.glance : state.metrics);
    lab.store.watch(drawn, (_, { run }) => {
        running.samples = lab.moment.step * run.spec.train.batch_size;
        running.pictures += 1;
    });
}"""


def watch(page: Page) -> list[float]:
    rates: list[float] = page.evaluate(WATCH, WINDOW_MS)
    page.close()
    return rates


def opened_page(browser: Browser, address: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 650})
    page.goto(address)
    page.wait_for_selector("#loss-chart .main-svg")
    return page


def press_play(page: Page, speed: str = "max") -> Page:
    page.evaluate(COUNT_OURS)
    page.get_by_label("Speed").select_option(speed)
    page.get_by_role("button", name="Play", exact=True).click()
    return page


def main() -> None:
    plain = peers.plain(SIX_OF_EIGHT)
    rounds = []
    with running() as server, chromium() as browser:
        for _ in range(ROUNDS):
            ours = watch(press_play(opened_page(browser, server.url + ADDRESS)))
            theirs = watch(peers.convnet_page(browser, SIX_OF_EIGHT, "live"))
            time.sleep(2)  # Chromium is still busy closing the page, which would slow the loop.
            undrawn = SIX_OF_EIGHT.samples / statistics.median(plain() for _ in range(9))
            rounds.append([ours, theirs, [undrawn, 0, 0]])
    medians = [
        [statistics.median(figures) for figures in zip(*each, strict=True)]
        for each in zip(*rounds, strict=True)
    ]
    names = ("Backprop Lab at `max`", "ConvNetJS, live", "Plain loop, nothing drawn")
    targets = ("", " (at least 3×)", " (at least 1.5×)")
    rows = [
        [
            name,
            f"{samples:,.0f}",
            f"{medians[0][0] / samples:.2f}×{target}",
            *(round(n) or "" for n in rest),
        ]
        for name, target, (samples, *rest) in zip(names, targets, medians, strict=True)
    ]
    headings = [
        "",
        "Samples a second",
        "Ours is",
        "Pictures a second (at least 30)",
        "Frames a second (at least 55)",
    ]
    print_table("Live training", headings, rows)
