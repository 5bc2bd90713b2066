"""Intents that come faster than the server's answers."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.test_playing import run_of, trained

INTENTS = Path(__file__).with_name("intents.js").read_text(encoding="utf-8").rstrip(";\n")


def replayed(api, history, step):
    """The run at `step`, from the first set-up and the list of changes, with no checkpoint."""
    run = api("start", spec=history["spec"])["run"]
    for change in (each for each in history["changes"] if each["step"] <= step):
        run = trained(api, run, change["step"])
        for path, value in (change.get("suggested", {}) | change.get("settings", {})).items():
            section, key = path.split(".")
            run["spec"][section][key] = value
        if edit := change.get("edit"):
            row, column = edit["index"]
            run["params"][edit["name"]][row][column] = edit["value"]
    return trained(api, run, step)


def hold(lab, name):
    """Keep the next request to api/`name` waiting. It gives the function that lets it go."""
    held = []
    lab.page.route(f"**/api/{name}*", lambda route: held.append(route), times=1)

    def release():
        while not held:
            lab.page.evaluate("0")
        held[0].continue_()

    return release


@pytest.mark.parametrize("seed", range(3))
def test_any_burst_of_intents_settles_on_the_run_that_its_history_gives(visit, api, seed):
    lab = visit()
    for burst in range(2):
        lab.page.evaluate(INTENTS, 100 * seed + burst)
        shown = json.loads(lab.settle().evaluate("JSON.stringify(lab.state)"))
        run = replayed(api, shown["history"], shown["run"]["step"])
        assert (shown["run"]["spec"], shown["run"]["params"]) == (run["spec"], run["params"])
        assert shown["metrics"] == api("train", run=run, steps=0)["metrics"]
        assert shown["trace"]["loss"] == api("step", run=run)["loss"]
        assert (int(lab.text("updates")), shown["trouble"]) == (run["step"], None)
        assert float(lab.page.get_by_test_id("lr").input_value()) == run["spec"]["train"]["lr"]


@pytest.mark.parametrize("arrival", ["reload", "hash"])
def test_a_rate_and_a_step_made_while_the_address_is_read_reach_its_run(visit, arrival):
    lab = visit()
    release = hold(lab, "link")
    lab.page.goto(lab.url + ("?again" if arrival == "reload" else "") + "#net.hidden=7")
    lab.type_rate("0.25")
    lab.button("Step").click()
    release()
    spec = run_of(lab.settle())["spec"]
    assert (spec["net"]["hidden"], spec["train"]["lr"]) == ([7], 0.25)
    assert lab.text("stage") == "Forward through Affine 1"


def test_an_address_is_kept_through_a_failed_request(visit):
    lab = visit()
    lab.page.route("**/api/link*", lambda route: route.abort(), times=1)
    lab.page.goto(lab.url + "?again#net.hidden=7")
    assert run_of(lab.settle())["spec"]["net"]["hidden"] == [7]


def test_changes_made_on_a_journey_outlast_play(visit):
    lab = visit()
    lab.evaluate(
        "[lab.travel(30), lab.set({'train.lr': 0.2}), lab.edit('b1', [0], 3), lab.play()].length"
    )
    lab.wait_for("lab.state.run.step > 30")
    assert lab.evaluate("lab.state.history.changes.map((change) => change.step)") == [30, 30]


def test_undo_calls_off_a_start_and_nothing_more(visit):
    lab = visit()
    lab.type_rate("0.25")
    before = run_of(lab.settle())
    lab.evaluate("[lab.set({'net.hidden': [6]}), lab.undo()].length")
    assert run_of(lab.settle()) == before


def test_a_refused_change_leaves_undo_and_redo_as_they_were(visit):
    lab = visit()
    lab.type_rate("0.25")
    lab.settle().evaluate("lab.undo()")
    lab.settle().evaluate("[lab.set({'net.frozen': ['W9']}), lab.set({'train.l2': 1})].length")
    assert not lab.settle().evaluate("lab.state.canUndo")
    lab.evaluate("lab.redo()")
    assert run_of(lab.settle())["spec"]["train"]["lr"] == 0.25


def test_a_second_refusal_on_the_way_back_from_the_first_keeps_the_run(visit):
    lab = visit()
    before = run_of(lab)
    lab.evaluate(
        """void lab.store.watch((state) => state.travelling, (step) => {
            if (step === null || window.repeated) return;
            window.repeated = true;
            queueMicrotask(() => lab.set({'train.l2': -1}));
        })"""
    )
    lab.evaluate("lab.set({'net.frozen': ['W9']})")
    assert run_of(lab.settle()) == before
    assert lab.evaluate("[window.repeated, lab.state.history.changes]") == [True, []]


def test_play_goes_on_during_a_drag_that_is_quicker_than_the_server(visit):
    lab = visit().press("Play")
    lab.wait_for("lab.state.run.step > 0")
    lab.page.get_by_role("slider", name="Learning rate").evaluate(
        """(slider) => {
            const { fetch } = window;
            window.fetch = (...request) => {
                slider.value = slider.value === "-1" ? "-2" : "-1";
                slider.dispatchEvent(new Event("input"));
                return fetch(...request);
            };
        }"""
    )
    lab.wait_for(f"lab.state.run.step > {int(lab.text('updates')) + 200}", seconds=10)


def test_a_breakpoint_stops_the_slowest_speed(visit):
    lab = visit()
    lab.evaluate("[lab.store.set({until: {kind: 'update', value: 1}}), lab.goToStage(99)].length")
    lab.page.get_by_label("Speed").select_option("stages")
    lab.press("Play")
    expect(lab.page.locator("#notices")).to_contain_text("Stopped after update 1")


def test_back_into_the_update_just_left_needs_no_server(visit):
    lab = visit().press("Finish batch")
    lab.page.route("**/api/*", lambda route: route.abort())
    lab.button("Back").click()
    assert (lab.text("stage"), lab.text("updates")) == ("Update", "0")


def test_the_stage_is_kept_when_dropout_adds_others(visit):
    lab = visit().press("Step", 9)
    lab.evaluate("lab.set({'net.dropout': 0.2})")
    assert lab.settle().text("stage") == "Update"


def test_the_notice_of_an_outage_goes_even_if_play_was_paused(visit):
    lab = visit()
    lab.page.route("**/api/*", lambda route: route.abort())
    lab.press("Play")
    expect(lab.page.locator("#notices")).to_contain_text("isn't answering")
    lab.button("Pause").click()
    lab.page.unroute("**/api/*")
    expect(lab.page.locator("#notices")).to_be_empty()
