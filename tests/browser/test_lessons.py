import json
import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.page import LAPTOP, PHONE
from tests.servers import running

FILES = sorted((Path(__file__).parents[2] / "templates" / "lessons").glob("*.toml"))
PATIENCE = {"timeout": 60_000}
WIRE = 'import(new URL("static/core/wire.js", location.href))'
# Playwright can't read a large request, which is sent as a Blob.
KEEP_JUDGED = """() => {
    const send = fetch;
    window.judged = [];
    window.fetch = (path, options) => {
        if (`${path}`.includes("lessons/check")) judged.push(new Response(options.body).json());
        return send(path, options);
    };
}"""

# The gradients of Mazur's example to three digits, a step at a time, and then the new weight.
MAZUR = [
    ["0.138", "-0.0381"],
    ["0.0822", "0.0827", "−0.0226", "-0.0227"],
    ["0,0364", "0.0414"],
    ["0.00877", "0.00995"],
    ["4.39e-4", "0.000877", "0.000498", "0.000995"],
    ["0.359"],
]

TEACHERS = """
title = "<b>Ours</b>"
[[step]]
title = "<i>Overflow</i>"
setup.train.l2 = 3
to_update = 5000
text = "<img src=x onerror=alert(1)> **bold**"
claim = [{ says = "It stops.", check = "updates < 5000" }, { says = "No.", check = "loss < 1" }]
"""


def part(lab, selector):
    return lab.page.locator(f"#lesson {selector}")


def click(lab, name):
    lab.page.locator("#lesson").get_by_role("button", name=name, exact=True).click()


def verdict(lab):
    return part(lab, ".result h3").inner_text(**PATIENCE)


def go_on(lab):
    current = part(lab, "[aria-current]")
    number = int(current.inner_text())
    click(lab, "Next")
    expect(current).to_have_text(str(number + 1), **PATIENCE)
    lab.settle()


def type_numbers(lab, numbers):
    for field, number in zip(part(lab, "input").all(), numbers, strict=True):
        field.fill(number)
    field.press("Enter")


def open_from_list(lab, name):
    lab.button("Lessons").click()
    part(lab, f"[data-lesson='{name}']").click()
    part(lab, ".step").wait_for()
    return lab.settle()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_claim_of_the_lesson_holds_on_the_run_in_the_browser(visit, path):
    steps = tomllib.loads(path.read_text(encoding="utf-8"))["step"]
    lab = visit(f"#lesson={path.stem}", reduced_motion="reduce")
    lab.page.evaluate(KEEP_JUDGED)
    for step in steps:
        expect(part(lab, "h2")).to_have_text(step["title"])
        assert not part(lab, ".claims").count()
        part(lab, ".actions button").last.click()
        assert verdict(lab) == "The run shows"
        lab.settle()
        held = lab.evaluate(f"{WIRE}.then(({{ toJson }}) => toJson(lab.state.run.params))")
        assert lab.page.evaluate("judged.pop()")["run"]["params"] == json.loads(held)
        assert part(lab, "[data-holds=true]").count() == len(step["claim"])
        assert part(lab, ".choice[data-mark=right]").count() == ("choices" in step)
        stage = lab.evaluate("lab.state.scene.stages[lab.state.cursor]")
        assert lab.text("stage") == stage["title"]
        assert stage["id"] == step.get("to_stage", stage["id"])
        assert lab.text("updates") == str(step.get("to_update", 0))
        assert part(lab, ".drift").is_hidden()
        if step is not steps[-1]:
            go_on(lab)
    click(lab, "Done")
    expect(part(lab, f"[data-lesson='{path.stem}'] small")).to_have_text("done")


@pytest.mark.both_doors
def test_mazurs_gradients_are_accepted_and_a_wrong_one_gets_a_hint_first(visit):
    lab = visit("#lesson=3-by-hand")
    for numbers, advice in [
        (["0.138", "much"], "isn't a number"),
        (["0.138", "0.0381"], "Look at the sign"),
        (["0.741", "-0.0381"], "The first is"),
    ]:
        type_numbers(lab, numbers)
        expect(part(lab, ".advice")).to_contain_text(advice)
        assert lab.text("stage") == "Forward through Loss"
    for numbers in MAZUR:
        type_numbers(lab, numbers)
        assert verdict(lab) == "You were right"
        go_on(lab)


def test_the_labs_own_step_and_play_finish_a_step_and_the_slip_is_in_the_code(visit):
    lab = visit("#lesson=4-in-place&step=2")
    lab.page.get_by_label("The layer gets no gradient").check()
    lab.press("Step")
    assert verdict(lab) == "Not this time"
    expect(lab.page.get_by_test_id("explain")).to_contain_text("self.grads[0] = ")
    assert lab.serious_findings() == []
    go_on(lab)
    go_on(lab)
    lab.page.get_by_label("Drop at first, then stall").check()
    lab.page.get_by_label("Speed", exact=True).select_option("max")
    lab.press("Play")
    assert verdict(lab) == "You were right"
    assert lab.settle().text("updates") == "1500"

    lab.press("Network")
    lab.press("Fix it")
    lab.wait_for("!lab.state.run.spec.net.slip")


def test_a_changed_network_is_not_judged_until_it_is_set_up_again(visit):
    lab = visit("#lesson=6-rate&step=4")
    lab.type_rate("2")
    expect(part(lab, ".drift")).to_contain_text("no longer describes")
    lab.press("Finish batch")
    assert not part(lab, ".claims").count()
    click(lab, "Set it up again")
    expect(part(lab, ".drift")).to_be_hidden()
    lab.settle().press("Finish batch")
    assert verdict(lab) == "The run shows"
    lab.press("Finish batch")
    expect(part(lab, ".drift")).to_contain_text("from update 1,")


@pytest.mark.both_doors
def test_the_learners_run_returns_after_a_lesson_even_across_a_reload(visit):
    lab = visit("#net.hidden=5")
    lab.press("Finish batch", 2).press("Step")
    own = lab.evaluate("[lab.state.run, lab.state.cursor]")
    open_from_list(lab, "5-spiral")
    click(lab, "Run it")
    assert verdict(lab) == "The run shows"
    go_on(lab)
    assert lab.page.url.endswith("#lesson=5-spiral&step=2")
    lab.page.reload()
    expect(part(lab.settle(), "h2")).to_have_text("Add a hidden layer")
    lab.press("Network")
    assert lab.evaluate("[lab.state.run, lab.state.cursor]") == own
    assert lab.evaluate("lab.state.until") is None
    lab.press("Use the lesson's instead")
    assert lab.evaluate("lab.state.run.spec.net.hidden") == [10]


def test_a_guess_is_fixed_once_it_plays_and_the_last_step_alone_is_not_the_lesson(visit):
    lab = visit("#lesson=7-xor&step=4")
    part(lab, "input").fill("2")
    lab.play_until(3, "normal")
    expect(part(lab, "input")).to_be_disabled()
    lab.evaluate("void lab.travel(1000)")
    assert verdict(lab) == "Not this time"
    click(lab, "Done")
    expect(part(lab, "[data-lesson='7-xor'] small")).to_have_text("1 of 4")


def test_next_waits_for_a_server_that_is_away(visit):
    lab = visit("#lesson=7-xor")
    lab.page.context.set_offline(True)
    click(lab, "Next")
    expect(lab.page.get_by_role("alert")).to_contain_text("isn't answering")
    expect(part(lab, "h2")).to_have_text("Four points")
    lab.page.context.set_offline(False)
    expect(part(lab, "h2")).to_have_text("More layers", **PATIENCE)
    expect(lab.settle().page.get_by_role("alert")).to_have_count(0)


def test_a_learner_goes_on_after_the_teacher_edits_the_step(visit, tmp_path):
    (xor,) = (each for each in FILES if each.stem == "7-xor")
    source, file = xor.read_text(encoding="utf-8"), tmp_path / "ours.toml"
    file.write_text(source, encoding="utf-8")
    with running("serve", "--lessons", str(tmp_path)) as server:
        lab = visit("#lesson=ours", server.url, reduced_motion="reduce")
        lab.page.get_by_label("Fifty-fifty on every one").check()
        file.write_text(source.replace("lr = 0.1", "lr = 0.2"), encoding="utf-8")
        click(lab, "Run it")
        expect(lab.page.get_by_test_id("lr")).to_have_value("0.2", **PATIENCE)
        expect(lab.page.locator("#notices")).to_contain_text("file has changed")
        click(lab, "Run it")
        assert verdict(lab) == "You were right"
        lab.settle()


def test_a_teachers_text_stays_text_and_a_false_claim_or_bad_file_is_owned_up_to(visit, tmp_path):
    (tmp_path / "ours.toml").write_text(TEACHERS, encoding="utf-8")
    (tmp_path / "bad.toml").write_text(TEACHERS.replace("setup", "set_up"), encoding="utf-8")
    with running("serve", "--lessons", str(tmp_path)) as server:
        lab = visit("#lesson=bad", server.url)
        expect(part(lab, "[role=alert]")).to_contain_text("bad.toml, step 1: There is no key")
        assert lab.serious_findings() == []
        open_from_list(lab, "ours")
        expect(part(lab, "h2")).to_have_text("<i>Overflow</i>")
        expect(part(lab, "strong")).to_have_text("bold")
        assert not part(lab, "img").count()
        click(lab, "Run it")
        assert verdict(lab) == "The run shows"
        expect(part(lab, "[data-holds=true]")).to_have_text("It stops.")
        expect(part(lab, "[data-holds=false]")).to_contain_text("doesn't bear that out")
        lab.settle()


@pytest.mark.parametrize("screen", [{"viewport": LAPTOP}, PHONE], ids=["laptop", "phone"])
def test_the_tour_is_offered_once_and_leaves_the_page_usable(visit, screen):
    lab = visit(**screen)
    offer, tour = lab.page.locator("#tour-offer"), lab.page.locator("#tour")
    assert lab.page.evaluate("document.activeElement === document.body")
    assert offer.evaluate("node => getComputedStyle(node).position") == "static"
    offer.click()
    tour.get_by_role("button", name="Next").click()
    expect(tour).to_contain_text("Press Step")
    assert lab.press("Step").text("stage") == "Forward through Affine 1"
    for name in ["Next"] * 4 + ["Done"]:
        expect(tour).to_be_in_viewport(ratio=1)
        tour.get_by_role("button", name=name).click()
    assert not lab.page.locator("#tour, .toured").count()
    lab.page.reload()
    lab.settle()
    assert not offer.count()


def test_an_embedded_page_offers_no_tour(visit):
    assert not visit("#embed=menu,diagram").page.locator("#tour-offer").count()
