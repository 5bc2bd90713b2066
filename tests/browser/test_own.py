"""A model that was written without nncore, in the page."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_files import downloaded, go, link, open_file, place
from tests.own.files import EXAMPLE, SOFTSIGN_DX, edited, line_of, write
from tests.own.models import MODELS
from tests.servers import running

expect.set_options(timeout=30_000)


@pytest.fixture
def show(visit, tmp_path):
    with running("show", f"{write(tmp_path, EXAMPLE)}:model") as server:

        def open_page(source=EXAMPLE):
            write(tmp_path, source)
            return visit(url=server.url)

        yield open_page


def test_the_page_steps_through_the_users_layers_and_shows_their_source(show):
    assert "nncore" not in EXAMPLE
    lab = show()
    stages = [lab.press("Step").text("stage") for _ in range(9)]
    layers = ["Affine 1", "Softsign", "Affine 2", "Loss"]
    assert stages == [
        *(f"Forward through {layer}" for layer in layers),
        *(f"Backward through {layer}" for layer in reversed(layers)),
        "Update",
    ]
    lab.press("Back", 2).page.get_by_role("tab", name="Code").click()
    expect(lab.page.get_by_test_id("explain")).to_contain_text(SOFTSIGN_DX)
    assert lab.press("Step", 3).text("updates") == "1"


def test_an_exception_shows_at_its_stage_and_saving_the_mended_file_reloads_it(show, tmp_path):
    lab = show(edited(SOFTSIGN_DX, "dout / self.scael"))
    assert lab.press("Step", 8).text("stage") == "Backward through Softsign"
    alert = lab.page.get_by_role("alert")
    expect(alert).to_contain_text(f"net.py, line {line_of(SOFTSIGN_DX)}")
    lab.page.get_by_role("button", name="1 mistake").click()
    expect(lab.page.get_by_role("dialog")).to_contain_text("scael")
    assert lab.serious_findings() == []
    lab.page.keyboard.press("Escape")

    write(tmp_path, EXAMPLE + "(")
    expect(alert.filter(has_text="syntax error")).to_be_visible()
    write(tmp_path, EXAMPLE)
    expect(lab.page.locator("#notices")).to_contain_text("Reloaded net.py:model")
    assert lab.settle().text("stage") == "Backward through Softsign"
    assert lab.press("Step").text("stage") == "Backward through Affine 1"
    expect(alert).to_have_count(0)


def test_a_saved_file_and_a_link_open_again_and_the_dialogs_say_what_they_cannot_do(show, visit):
    lab = go(show(), "travel(20)")
    before, saved = place(lab), downloaded(lab, "Save").read_bytes()
    assert place(open_file(lab.press("Reset"), saved)) == before
    assert place(visit(url=link(lab))) == before
    dialog = lab.page.get_by_role("dialog")
    expect(dialog).to_contain_text("they don't hold its code")
    expect(dialog).not_to_contain_text("--host")
    lab.page.keyboard.press("Escape")
    lab.choose("Export")
    expect(dialog).to_contain_text("Model is your own code")


def test_a_model_that_changes_shape_during_a_lesson_is_there_afterwards(show, tmp_path):
    lab = go(show(), "travel(20)")
    lab.page.goto(f"{lab.url}#lesson=5-spiral")
    lab.wait_for("lab.state.run.spec.data.name === 'spiral'")
    header = lab.page.locator("#own-model button").element_handle()
    write(tmp_path, edited("TwoLayerNet(2, 5, 2)", "TwoLayerNet(2, 7, 2)"))
    header.wait_for_element_state("hidden")
    lab.button("Network").click()
    expect(lab.page.locator("#notices")).to_contain_text("Reloaded")
    name, layers = lab.settle().evaluate("[lab.state.run.spec.data.name, lab.state.scene.layers]")
    assert (name, layers[0]["width"]) == ("own", 7)


def test_choosing_a_data_set_says_that_the_model_was_left_and_leads_back(show):
    lab = show()
    lab.page.get_by_role("group", name="Data sets").get_by_role("button").nth(1).click()
    expect(lab.page.get_by_role("button", name="not on screen")).to_be_visible()
    lab.press("Back to my model")
    expect(lab.page.get_by_role("button", name="not on screen")).to_have_count(0)
    assert lab.press("Step", 2).text("stage") == "Forward through Softsign"


@pytest.mark.parametrize("name", ["images", "nested", "tied"])
def test_a_model_that_is_no_chain_of_dense_layers_steps_through_an_update(show, name):
    lab = show(MODELS[name])
    assert (lab.press("Step", 12).text("updates"), lab.errors) == ("1", [])
