"""Play, time travel, and what happens when things go wrong."""

import json

import pytest
from playwright.sync_api import expect

from tests.servers import running

LARGEST = "#net.hidden=496,496&net.init=xavier&train.lr=0.01"


def run_of(lab):
    return json.loads(lab.evaluate("JSON.stringify(lab.state.run)"))


def trained(api, run, step):
    while run["step"] < step:
        run = api("train", run=run, steps=step - run["step"])["run"]
    return run


@pytest.mark.both_doors
def test_normal_play_learns_the_spiral_with_the_bits_of_one_call(visit):
    lab = visit().press("Finish batch", 3).play_until(2000, "normal")
    run = run_of(lab)
    assert run == trained(lab.call, lab.call("start")["run"], run["step"])
    assert int(lab.text("updates")) == run["step"]
    assert float(lab.text("loss")) < 0.35


def test_back_after_play_goes_to_the_update_before(visit):
    lab = visit().play_until(1000)
    paused = run_of(lab)
    lab.press("Back")
    assert (lab.text("stage"), int(lab.text("updates"))) == ("Update", paused["step"] - 1)
    assert run_of(lab) == trained(lab.call, lab.call("start")["run"], paused["step"] - 1)
    assert run_of(lab.press("Step")) == paused


def test_a_rate_changed_during_play_acts_on_the_next_update_and_replays_alike(visit, api):
    lab = visit("#net.dropout=0.1").press("Play")
    lab.wait_for("lab.state.run.step > 100")
    lab.type_rate("0.25")
    ((changed, _),) = lab.evaluate("lab.state.history.changes.map((c) => [c.step, c.settings])")
    lab.wait_for(f"lab.state.run.step > {changed + 100}")
    end = run_of(lab.press("Pause"))
    expect(lab.page.get_by_test_id("loss-chart")).to_contain_text("rate 0.25")

    start = api("start", spec={"net": {"dropout": 0.1}})["run"]
    at_change = trained(api, start, changed)
    at_change["spec"]["train"]["lr"] = 0.25
    assert end == trained(api, at_change, end["step"])
    for step, origin in ((changed + 7, at_change), (changed - 7, start)):
        lab.page.get_by_label("Update shown").fill(str(step))
        assert run_of(lab.settle()) == trained(api, origin, step)
    later = run_of(lab.play_until(end["step"]))
    assert later == trained(api, at_change, later["step"])


@pytest.mark.both_doors
def test_a_click_on_the_curve_goes_back_and_a_change_there_can_be_undone(visit):
    lab = visit().play_until(4000)
    end = int(lab.text("updates"))
    lab.page.get_by_test_id("loss-chart").click()
    middle = int(lab.settle().text("updates"))
    assert middle == pytest.approx(end / 2, rel=0.2)
    lab.type_rate("0.5")
    assert lab.settle().evaluate("lab.state.history.curves.step.at(-1)") <= middle
    lab.page.keyboard.press("Control+z")
    assert lab.settle().evaluate("lab.state.history.checkpoints.at(-1).step") == end


def test_a_change_that_restarts_the_run_can_be_undone(visit):
    lab = visit().play_until(500)
    before = run_of(lab)
    lab.evaluate("lab.set({'net.hidden': [6]})")
    assert lab.settle().text("updates") == "0"
    lab.page.wait_for_url("**/#net.hidden=6")
    lab.page.keyboard.press("Control+z")
    assert run_of(lab.settle()) == before


@pytest.mark.parametrize("settings", [{"net.hidden": [512, 512]}, {"net.frozen": ["W7"]}])
def test_a_refused_change_says_why_and_keeps_the_run(visit, settings):
    lab = visit().play_until(100)
    before = run_of(lab)
    lab.evaluate(f"lab.set({json.dumps(settings)})")
    expect(lab.page.locator("#notices")).to_contain_text("parameter")
    assert run_of(lab.settle()) == before


def test_a_wrong_address_says_why_and_opens_the_default_run(visit):
    for fragment, cause in (("#net.hiden=3", "hiden"), ("#net.hidden=512,512", "250,000")):
        lab = visit(fragment)
        expect(lab.page.locator("#notices")).to_contain_text(cause)
        assert run_of(lab)["spec"]["net"]["hidden"] == [4]


def test_the_slowest_speed_walks_the_stages_and_space_pauses_it(visit):
    lab = visit()
    lab.page.get_by_label("Speed").select_option("stages")
    lab.page.get_by_role("heading", name="Backprop Lab").click()
    lab.page.keyboard.press("Space")
    lab.wait_for("lab.state.cursor >= 2")
    lab.page.keyboard.press("Space")
    assert lab.settle().button("Play").is_visible()


def test_an_overflow_stops_play_in_words_and_a_lower_rate_goes_on(visit):
    lab = visit("#train.l2=3&train.lr=1").press("Play")
    expect(lab.page.locator("#notices")).to_contain_text("overflowed", timeout=30_000)
    lab.settle().press("Finish batch")
    assert not {"NaN", "Infinity", "undefined"} & set(lab.page.inner_text("body").split())
    lab.type_rate("0.1")
    assert float(lab.press("Reset").play_until(100).text("loss")) < 2


def test_the_run_waits_for_a_server_that_goes_away(visit, api):
    with running() as first:
        lab = visit(url=first.url).press("Play")
        lab.wait_for("lab.state.run.step > 50")
        lab.page.wait_for_function("() => window.Plotly")
    expect(lab.page.locator("#notices")).to_contain_text("isn't answering")
    held = int(lab.text("updates"))
    with running(port=first.port):
        lab.wait_for(f"lab.state.run.step > {held + 50}")
        run = run_of(lab.press("Pause"))
    expect(lab.page.locator("#notices")).not_to_contain_text("isn't answering")
    assert run == trained(api, api("start")["run"], run["step"])


def test_pause_and_an_edit_are_not_overwritten_by_a_late_reply(visit):
    lab, held = visit(LARGEST), []
    lab.page.route("**/api/play?*", lambda route: held.append(route), times=1)
    with lab.page.expect_request("**/api/play?*"):
        lab.press("Play")
    lab.button("Pause").click()
    expect(lab.button("Play")).to_be_visible()
    lab.type_rate("0.02")
    held[0].continue_()
    assert lab.settle().evaluate("[lab.state.run.step, lab.state.run.spec.train.lr]") == [0, 0.02]


def test_a_hidden_tab_asks_for_nothing(visit):
    lab = visit().press("Play")
    hide = """(hidden) => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    lab.wait_for("lab.state.run.step > 0")
    lab.page.evaluate(hide, True)
    lab.page.wait_for_timeout(300)
    requests = []
    lab.page.on("request", lambda request: "/api/" in request.url and requests.append(request.url))
    lab.page.wait_for_timeout(1200)
    assert requests == []
    with lab.page.expect_request("**/api/play?*"):
        lab.page.evaluate(hide, False)


def test_reset_returns_to_weights_that_a_lesson_gave(visit):
    lab = visit("#lesson=3-by-hand")
    given = run_of(lab)["params"]
    assert run_of(lab.press("Finish batch").press("Reset"))["params"] == given
    assert given["W1"] == [[0.15, 0.25], [0.2, 0.3]]


def test_a_part_of_the_page_that_cant_be_fetched_says_so(visit):
    lab = visit()
    lab.page.route("**/breakpoints.js", lambda route: route.abort())
    lab.button("Until…").click()
    expect(lab.page.get_by_role("alert")).to_contain_text("That part of the page didn't load.")
