"""The site: how soon it steps and plays over a slow link, and how fast it trains."""

import statistics
import time
from pathlib import Path

from playwright.sync_api import Browser, Page

from tests.chromium import chromium
from tests.servers import hosting

from . import live, peers
from .measuring import print_table
from .slow_host import SlowHost, slow_host
from .trainer import SIX_OF_EIGHT

SITE = Path(__file__).parents[1] / "site"
PLAYGROUND = 0.04  # TensorFlow Playground's live page, against the plain loop.
EXAMPLES = ("mnist-cnn", "word2vec", "names-lstm", "names-gpt", "sort-gpt")
# Each time is from the start of the navigation to the frame that shows the result of the press.
STEP_THEN_PLAY = """async () => {
    const { lab } = await import("./static/main.js");
    const pressed = async (button, done) => {
        document.getElementById(button).click();
        while (!done(lab.state)) await new Promise(requestAnimationFrame);
        await new Promise(requestAnimationFrame);
        return performance.now() / 1000;
    };
    const step = await pressed("step", (state) => state.cursor > 0);
    return [step, await pressed("play", (state) => state.run.step > 1)];
}"""


def visit(page: Page, host: SlowHost) -> list[float]:
    """The seconds to the first Step and to Play, and the megabytes fetched by then."""
    before = host.sent
    page.goto(host.url, wait_until="domcontentloaded")
    times: list[float] = page.evaluate(STEP_THEN_PLAY)
    fetched = (host.sent - before) / 1e6
    page.get_by_role("button", name="Pause", exact=True).click()
    return [*times, fetched]


def two_visits(browser: Browser, host: SlowHost) -> list[float]:
    with browser.new_context(viewport={"width": 1366, "height": 650}) as context:
        first = visit(page := context.new_page(), host)
        page.get_by_text("now works offline").wait_for(timeout=60_000)
        page.close()
        return first + visit(context.new_page(), host)


def arriving(browser: Browser) -> None:
    with slow_host(SITE) as host:
        rounds = [two_visits(browser, host) for _ in range(live.ROUNDS)]
    step, play, fetched, step_again, play_again, _ = map(
        statistics.median, zip(*rounds, strict=True)
    )
    rows = [
        ["First Step", f"{step:.2f} s (1.5)", f"{step_again:.2f} s"],
        ["Play", f"{play:.1f} s (12)", f"{play_again:.1f} s (6)"],
        ["Fetched by then", f"{fetched:.1f} MB (12)", ""],
    ]
    print_table("The site, at 20 Mbit/s", ["", "A first visit (at most)", "A later one"], rows)


def played(browser: Browser, address: str, speed: str) -> list[float]:
    """Updates, pictures and frames a second, once Python has loaded and the run has begun."""
    page = live.opened_page(browser, address)
    page.wait_for_selector("#python", state="hidden")
    batch = page.evaluate(
        "import('./static/main.js').then(({ lab }) => lab.state.run.spec.train.batch_size)"
    )
    samples, *drawn = live.watch(live.press_play(page, speed))
    return [samples / batch, *drawn]


def training(browser: Browser) -> None:
    runs = {"The default, at `normal`": ("", "normal"), "Six layers of 8": (live.ADDRESS, "max")}
    runs |= {f"`{name}`": (f"#example={name}", "max") for name in EXAMPLES}
    with hosting(SITE) as url:
        rates = {name: played(browser, url + each, speed) for name, (each, speed) in runs.items()}
    time.sleep(2)  # Chromium is still busy closing the page, which would slow the loop.
    loop = peers.plain(SIX_OF_EIGHT)
    plain = SIX_OF_EIGHT.samples / SIX_OF_EIGHT.batch / statistics.median(loop() for _ in range(9))
    ratio = rates["Six layers of 8"][0] / plain
    notes = {
        "The default, at `normal`": "Its pace is 720, and the goal is 55 frames",
        "Six layers of 8": f"{ratio:.2f}× the plain loop (at least {4 * PLAYGROUND}×)",
    }
    rows = [
        [name, *(f"{n:,.0f}" for n in each), notes.get(name, "")] for name, each in rates.items()
    ]
    headings = ["Run", "Updates a second", "Pictures", "Frames", ""]
    print_table("Training on the site, at `max`", headings, rows)


def main() -> None:
    with chromium() as browser:
        arriving(browser)
        training(browser)
