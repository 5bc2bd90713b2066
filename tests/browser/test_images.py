"""Examples, the list of an image network's layers, the pad and the images that are still wrong."""

import numpy as np
import pytest
from playwright.sync_api import expect

from nncore import load_data
from tests.browser.page import PHONE
from tests.strokes import written


def layers(lab):
    rows = lab.settle().page.locator(".layer-row:visible")
    expect(rows.last).to_contain_text("10")
    return [" ".join(text.split()) for text in rows.all_inner_texts()]


def type_into(lab, name, text):
    lab.page.get_by_label(name, exact=True).fill(text)
    lab.page.keyboard.press("Enter")
    return lab.settle()


def on_pad(lab, strokes):
    pad = lab.page.locator(".pad")
    pad.scroll_into_view_if_needed()
    box = pad.bounding_box()
    return [(np.array(each) * box["width"] + (box["x"], box["y"])).tolist() for each in strokes]


def test_an_example_opens_from_the_menu_and_the_run_before_it_can_be_had_back(visit):
    lab = visit("#net.hidden=5").play_until(20)
    menu, trained = lab.page.get_by_label("Example", exact=True), lab.evaluate("lab.state.run")
    expect(menu).to_have_value("")
    menu.select_option("digits-cnn")
    assert lab.settle().evaluate("lab.state.scene.input_shape") == [1, 8, 8]
    lab.wait_for("location.hash === '#example=digits-cnn'")
    lab.press("Go back to it")
    assert lab.evaluate("lab.state.run.params") == trained["params"]
    lab.wait_for("location.hash === '#net.hidden=5'")
    expect(lab.page.locator(".plane")).to_be_visible()


def test_an_address_names_an_example_until_it_is_changed(visit, client):
    example = client.get("api/examples").json()["examples"]["digits-cnn"]
    lab = visit("#example=digits-cnn&train.lr=0.5")
    assert lab.evaluate("lab.state.run.spec.net.layers") == example["net"]["layers"]
    expect(lab.page.get_by_label("Example", exact=True)).to_have_value("digits-cnn")
    lab.wait_for("!location.hash.includes('example') && location.hash.includes('train.lr=0.5')")

    lab.page.goto(f"{lab.url}#example=nothing")
    expect(lab.page.locator("#notices")).to_contain_text("no example “nothing”")
    assert lab.settle().evaluate("lab.state.run.spec.train.lr") == 0.5


def test_a_convolutional_network_is_built_from_a_dense_one_and_a_misfit_changes_nothing(visit):
    lab = visit("#example=digits")
    for kind in ("Convolution", "ReLU", "Pooling"):
        lab.press("Add a layer").press(kind)
        expect(lab.page.locator(".layer-row [aria-expanded=true]")).to_contain_text(kind)
    lab.press("Convolution, layer 1")
    type_into(lab, "Convolution, layer 1: Padding", "0")
    expect(lab.page.locator(".layer-row").first).to_contain_text("8×6×6")
    assert layers(lab) == [
        *("Convolution 3×3 8×6×6", "ReLU 8×6×6", "Pooling 2×2 8×3×3"),
        *("Affine 16", "Tanh 16", "Affine 10"),
    ]
    count = 8 * (9 + 1) + (72 + 1) * 16 + (16 + 1) * 10
    expect(lab.page.locator("#settings")).to_contain_text(f"{count:,} parameters")

    lab.press("Finish batch")
    type_into(lab, "Convolution, layer 1: Size", "8")
    expect(lab.page.locator(".layer-list .refusal")).to_contain_text("Pooling wouldn't fit")
    expect(lab.page.get_by_label("Convolution, layer 1: Size")).to_have_value("3")
    assert (lab.text("updates"), lab.page.locator("#notices").inner_text()) == ("1", "")
    assert lab.serious_findings() == []


@pytest.mark.both_doors
def test_mnist_cnn_reads_what_the_mouse_draws_and_its_mistakes_are_followed_in(visit):
    lab = visit("#example=mnist-cnn")
    page, tally = lab.page, lab.page.locator(".still-wrong header .note")
    expect(tally).to_contain_text("of 1,000 test images")
    page.get_by_label("Speed", exact=True).select_option("max")
    lab.press("Play")
    lab.wait_for("parseInt(document.querySelector('.still-wrong .note').textContent) < 120")
    lab.press("Pause")
    lab.wait_for("!lab.state.metrics.sampled")
    wrong = round(1000 * (1 - lab.evaluate("lab.state.metrics.test_accuracy")))
    expect(tally).to_have_text(f"{wrong} of 1,000 test images")

    for digit in (4, 2):
        lab.button("Clear").click(force=True)
        for first, *rest in on_pad(lab, written(digit, 0.5, (0.4, 0.1))):
            page.mouse.move(*first)
            page.mouse.down()
            for point in rest:
                page.mouse.move(*point)
            page.mouse.up()
        expect(page.get_by_test_id("reads")).to_have_text(str(digit))
    lab.press("Follow it in").wait_for("lab.state.probe?.pass")
    assert np.argmax(lab.evaluate("lab.state.probe.pass.stages.at(-1).output[0]")) == 2

    mistake = page.locator(".still-wrong li button").first
    truth, guess = mistake.inner_text().split("as")
    mistake.click()
    expect(page.locator(".try-it")).to_contain_text(f"It is {truth.strip()}.")
    expect(page.get_by_test_id("reads")).to_have_text(guess.strip())
    x, t = load_data("mnist")
    followed = (x[5000:] == lab.evaluate("lab.state.probe.x")).all(axis=1)
    assert t[5000:][followed].tolist() == [int(truth)]
    assert lab.serious_findings() == []


def test_the_keyboard_draws_and_does_not_step(visit):
    lab = visit("#example=digits")
    lab.page.locator(".pad").focus()
    for key in ["Enter", *["ArrowRight"] * 4, *["ArrowDown"] * 6, "Enter"]:
        lab.page.keyboard.press(key)
    lab.press("Follow it in").wait_for("lab.state.probe?.pass")
    image = np.reshape(lab.evaluate("lab.state.probe.x"), (8, 8))
    assert (image[0].sum() > 4, image[3:, :3].sum()) == (True, 0)
    assert lab.evaluate("lab.state.cursor") == 0
    lab.press("Clear")
    assert lab.evaluate("lab.state.probe") is None


def test_a_finger_draws_without_scrolling_the_page(visit):
    lab = visit("#example=digits-cnn", color_scheme="dark", **PHONE)
    ((top, bottom),) = on_pad(lab, written(1))
    scrolled, session = lab.evaluate("scrollY"), lab.page.context.new_cdp_session(lab.page)
    for i, (x, y) in enumerate(np.linspace(bottom, top, 5)):
        touch = {"type": "touchMove" if i else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", touch)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(lab.button("Follow it in")).to_be_enabled()
    assert lab.evaluate("scrollY") == pytest.approx(scrolled)
    assert lab.evaluate("document.documentElement.scrollWidth") == 390
    assert lab.serious_findings() == []
