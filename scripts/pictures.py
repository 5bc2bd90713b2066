"""Makes the pictures of the README and the tutorial, by following the tutorial: `make pictures`."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Locator, Page

from tests.chromium import chromium
from tests.servers import running

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "docs" / "pictures"
TRAVEL = "async (step) => (await import('./static/main.js')).lab.travel(step)"


def at_rest(page: Page) -> None:
    page.wait_for_selector("body[data-settled]", state="attached")
    page.wait_for_timeout(1000)  # The stage's animation ends, and the charts catch up.


def opened(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 810})
    page.goto(url)
    at_rest(page)
    return page


def step_to(page: Page, stage: str) -> None:
    while page.get_by_test_id("stage").inner_text() != stage:
        page.keyboard.press("ArrowRight")
        at_rest(page)


def save(shown: Page | Locator, name: str) -> None:
    """A palette makes the file much smaller, and this method keeps the rare colours."""
    picture = Image.open(io.BytesIO(shown.screenshot())).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(FOLDER / name, optimize=True)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with running() as server, chromium() as browser:
        page = opened(browser, server.url)
        step_to(page, "Forward through Affine 1")
        save(page.locator("#bench"), "forward.png")
        step_to(page, "Backward through Affine 2")
        save(page.locator("#bench"), "backward.png")
        step_to(page, "Update")
        save(page.locator("#bench"), "update.png")

        page = opened(browser, f"{server.url}#train.lr=100")
        page.evaluate(TRAVEL, 1000)
        page.get_by_role("heading", name="The rate is too high").wait_for()
        at_rest(page)
        save(page, "diagnosis.png")

        page = opened(browser, f"{server.url}#example=mnist-cnn")
        page.evaluate(TRAVEL, 200)
        at_rest(page)
        step_to(page, "Backward through Convolution 1")
        save(page.locator("#bench"), "filter.png")

        with running("show", str(ROOT / "templates" / "scripts" / "xor.py")) as shown:
            save(opened(browser, shown.url).locator("#program"), "wrong-line.png")


if __name__ == "__main__":
    main()
