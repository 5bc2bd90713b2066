"""One update, Play, a reload and a picture, in Firefox. `make test-firefox` runs this."""

import base64
import io

import numpy as np
import pytest
from marionette_driver import By, Wait
from PIL import Image

from tests.browser.test_stepping import TITLES, due_at, first_update, numbers_in, shown
from tests.firefox import firefox

TEXTS = """Object.fromEntries([...document.querySelectorAll("#diagram [data-pick]")].map(
    (thing) => [thing.dataset.pick, [...thing.children].map((part) => part.innerText)]))"""
PICTURE = """import("/static/files/pictures.js")
    .then(({ diagramPng }) => diagramPng(""))
    .then(async (png) => new Uint8Array(await png.arrayBuffer()).toBase64())"""


class FirefoxLab:
    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def settle(self):
        self.find("body[data-settled]")
        return self

    def click(self, selector):
        self.find(selector).click()
        return self

    def evaluate(self, expression):
        """Marionette has modules of its own, so this sees the document, but not the page's lab."""
        script = f"return (async () => ({expression}))()"
        return self.browser.execute_script(script, sandbox=None)

    def figures(self):
        return [self.find(part).text for part in ("#updates", "#loss")], self.evaluate(TEXTS)


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("profile")) as browser:
        browser.timeout.implicit = 60
        browser.set_window_rect(width=1366, height=740)
        yield browser


@pytest.fixture
def lab(window, door):
    window.switch_to_window(window.open(type="tab", focus=True)["handle"])
    window.navigate(door)
    return FirefoxLab(window).settle()


def test_each_number_appears_at_its_stage_and_is_the_true_one(lab, api):
    truth = first_update(api)
    for cursor, title in enumerate(TITLES):
        assert lab.find("#stage").text == title
        assert lab.find("#explain .formula math").rect["width"] > 50
        texts = lab.evaluate(TEXTS)
        for key, due in due_at(cursor, truth, sample=0):
            assert numbers_in(texts[key]) == shown(due), (title, key)
        lab.click("#step").settle()
    assert (lab.find("#stage").text, lab.find("#updates").text) == ("Batch", "1")


def test_the_diagrams_picture_marks_the_true_class(lab):
    picture = Image.open(io.BytesIO(base64.b64decode(lab.evaluate(PICTURE)))).convert("L")
    sheet, badge = lab.find("#diagram-sheet").rect, lab.find("#diagram mark:not(:empty)").rect
    # The picture is three times the size, with 14 px at each side and 36.4 px for its caption.
    left, top = badge["x"] - sheet["x"] + 14, badge["y"] - sheet["y"] + 36.4
    corners = (left, top, left + badge["width"], top + badge["height"])
    greys = np.array(picture.crop([round(3 * edge) for edge in corners]))
    assert 0.5 < np.mean(greys < 80) < 0.95  # A dark pill, with light letters on it.


@pytest.mark.both_doors
def test_play_learns_the_spiral_and_a_reload_keeps_the_run(lab):
    lab.click("#play")
    Wait(lab.browser, timeout=60).until(lambda _: int(lab.find("#updates").text) >= 2000)
    lab.find("#loss-chart .scatterlayer .trace")
    assert lab.find("#loss-chart").rect["height"] >= 200
    paused = lab.click("#play").settle().figures()
    assert float(lab.find("#loss").text) < 0.35
    lab.browser.refresh()
    assert lab.settle().figures() == paused
