"""Makes the README's screenshot and its animation of one real update: `make pictures`."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from tests.chromium import chromium
from tests.servers import running

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"
UPDATES_BEFORE = 1500
STAGES = 10
STAGE_MS = 1300
TRAVEL = "async (step) => (await import('./static/main.js')).lab.travel(step)"


def at_rest(page: Page) -> None:
    page.wait_for_selector("body[data-settled]")
    page.wait_for_timeout(1000)  # The stage's animation ends, and the charts catch up.


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    frames = []
    with running() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 860})
        page.goto(server.url)
        at_rest(page)
        page.evaluate(TRAVEL, UPDATES_BEFORE)
        for _ in range(STAGES):
            at_rest(page)
            frames.append(Image.open(io.BytesIO(page.locator("#bench").screenshot())))
            if page.get_by_test_id("stage").inner_text() == "Backward through Affine 2":
                page.screenshot(path=FOLDER / "screenshot.png")
            page.keyboard.press("ArrowRight")
    first, *rest = frames
    first.save(FOLDER / "step.gif", save_all=True, append_images=rest, duration=STAGE_MS, loop=0)


if __name__ == "__main__":
    main()
