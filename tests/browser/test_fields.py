"""A field changes only what was typed in it, and leaves the page its keys afterwards."""

import pytest
from playwright.sync_api import expect

from tests.browser.page import PHONE
from tests.browser.worked_lines import pick

WEIGHT = "Value of the selected parameter"


@pytest.mark.parametrize("path", ["params.W1[0][1]", "spec.train.lr", "spec.train.batch_size"])
def test_after_enter_undo_and_the_arrows_are_the_labs(visit, path):
    lab = visit()
    pick(lab, "W1.0.1")
    field = {
        "params.W1[0][1]": lab.page.get_by_label(WEIGHT),
        "spec.train.lr": lab.page.get_by_test_id("lr"),
        "spec.train.batch_size": lab.page.get_by_label("Batch size", exact=True),
    }[path]
    keys, before, text = lab.page.keyboard, lab.evaluate("lab.state.run"), field.input_value()
    field.select_text()
    keys.type("3")
    keys.press("Enter")
    assert lab.settle().evaluate(f"lab.state.run.{path}") == 3
    keys.press("ArrowRight")
    assert lab.text("stage") == "Forward through Affine 1"

    keys.type("45")
    keys.press("ArrowLeft")
    keys.press("Control+z")
    assert (field.input_value(), lab.text("stage")) == ("3", "Forward through Affine 1")
    keys.press("Control+z")
    expect(field).to_have_value(text)
    keys.press("End")
    keys.type("1")
    keys.press("Backspace")
    field.blur()
    assert lab.settle().evaluate("[lab.state.run, lab.state.canRedo]") == [before, True]


def test_the_plus_key_adds_a_tenth_and_rounds_nothing(visit):
    lab = visit()
    before = lab.evaluate("lab.state.run.params.b1[1]")
    lab.page.locator('[data-pick="b1.1"]').press("+")
    assert lab.settle().evaluate("lab.state.run.params.b1[1]") == before + 0.1


def test_play_leaves_a_selected_field_alone(visit):
    lab = visit()
    pick(lab, "W1.0.1")
    field = lab.page.get_by_label(WEIGHT)
    lab.page.get_by_label("Speed", exact=True).select_option("slow")
    lab.press("Play")
    field.select_text()
    text, step = field.input_value(), lab.evaluate("lab.state.run.step")
    lab.wait_for(f"lab.state.run.step > {step + 3}")
    assert field.input_value() == text
    lab.page.keyboard.type("5")
    lab.page.keyboard.press("Enter")
    assert lab.evaluate("lab.state.history.changes.map(({edit}) => edit.value)") == [5]
    expect(field).not_to_have_value("5")


def test_until_reads_a_count_keeps_the_speed_and_refuses_what_is_past(visit):
    lab = visit(**PHONE).press("Step", times=20)
    lab.page.get_by_label("Speed", exact=True).select_option("stages")
    lab.button("Until…").click()
    dialog = lab.page.get_by_role("dialog")
    for kind, typed, complaint in [
        ("loss_under", "50", "already under 50"),
        ("loss_over", "1,000", "two ways"),
        ("epoch", "0", "already at epoch 0"),
        ("update", "2", "already at update 2"),
    ]:
        dialog.get_by_label("Condition").select_option(kind)
        dialog.get_by_label("Value").fill(typed)
        dialog.get_by_label("Value").press("Enter")
        expect(dialog.get_by_role("alert")).to_contain_text(complaint)
        expect(dialog.get_by_role("alert")).to_be_in_viewport(ratio=0.99)
    dialog.get_by_label("Value").fill("1,000")
    lab.button("Train").click()
    state = lab.evaluate("[lab.state.until.value, lab.state.speed, lab.state.run.step]")
    assert state == [1000, "stages", 2]
