import pytest
from playwright.sync_api import expect

from app.spec import Spec, by_path
from nncore.messages import page_sentences
from tests.browser.page import PHONE

SLOW = 60_000


def at_update(lab):
    lab.evaluate("lab.goToStage(Infinity)")
    expect(lab.page.get_by_test_id("preview-value")).to_contain_text("→")
    return lab


def previewed(lab):
    return float(lab.page.get_by_test_id("preview-value").get_attribute("data-loss"))


def batch_loss_after_update(lab, api):
    """The same batch again, with the weights that the update leaves."""
    run, params = lab.settle().evaluate("[lab.state.run, lab.state.trace.run.params]")
    return api("step", run=run | {"params": params})["loss"]


def open_tab(lab, name, updates=None):
    """With `updates`, shorter work takes the place of what the tab begins by itself."""
    lab.button("Compare").click()
    lab.page.get_by_role("tab", name=name).click()
    if updates:
        panel = lab.page.locator("#compare .panel:visible")
        panel.get_by_label("Updates for each run").fill(str(updates))
        panel.locator(".tools .primary").click()
    return finished(lab)


def finished(lab):
    panel = lab.page.locator("#compare .panel:visible")
    expect(panel.locator(".finding")).not_to_be_empty(timeout=SLOW)
    expect(panel).not_to_have_attribute("aria-busy", "true", timeout=SLOW)
    return panel


def assert_opens_with_its_loss(lab, panel, updates):
    shown = float(panel.locator(".detail dd").first.inner_text())
    panel.get_by_role("button", name="in the debugger").click()
    assert lab.settle().text("updates") == str(updates)
    assert float(lab.text("loss")) == pytest.approx(shown, abs=6e-4)
    expect(lab.page.get_by_test_id("diagram")).to_be_visible()


def test_the_preview_shows_only_at_update_and_one_request_serves_every_notch(visit, api):
    lab = visit()
    expect(lab.page.locator("#preview")).to_be_hidden()
    at_update(lab)
    asked = []
    lab.page.on("request", lambda request: "api/preview" in request.url and asked.append(request))
    for key in ("ArrowRight", "Home", "End"):
        lab.page.get_by_role("slider", name="Learning rate").press(key)
        rate = lab.settle().page.get_by_test_id("lr").input_value()
        expect(lab.page.get_by_test_id("preview-value")).to_contain_text(f"At {rate} ")
        assert previewed(lab) == pytest.approx(batch_loss_after_update(lab, api), rel=1e-9)
    assert (asked, lab.text("updates")) == ([], "0")


def test_the_point_follows_the_slider_in_the_next_frame_without_the_server(visit):
    lab = at_update(visit())
    lab.page.route("**/api/**", lambda route: route.abort())
    frames = lab.page.evaluate(
        """async () => {
            const slider = document.getElementById("rate-slider");
            const frames = [];
            for (let i = 1; i <= 20; i++) {
                slider.value = -i / 10;
                slider.dispatchEvent(new Event("input"));
                await new Promise(requestAnimationFrame);
                frames.push(document.querySelector("#preview canvas").toDataURL());
            }
            return frames;
        }"""
    )
    assert len(set(frames)) == 20


def test_a_typed_rate_and_an_edited_weight_are_previewed_too(visit, api):
    lab = at_update(visit())
    lab.type_rate("0.777")
    expect(lab.page.get_by_test_id("preview-value")).to_contain_text("At 0.777 it falls")
    assert previewed(lab) == pytest.approx(batch_loss_after_update(lab, api), rel=1e-9)
    lab.evaluate("lab.edit('b2', [0], 5)")
    expected = batch_loss_after_update(lab, api)
    before = lab.evaluate("lab.state.trace.loss")
    expect(lab.page.get_by_test_id("preview-value")).to_contain_text(f"{before:.3f} →")
    assert previewed(lab) == pytest.approx(expected, rel=1e-9)


def test_a_slight_rise_is_shown_with_enough_digits_to_see_it(visit):
    lab = visit()
    reply = {"before": 0.18, "share": 1, "losses": [0.1801], "train_losses": None}
    lab.page.route("**/api/preview*", lambda route: route.fulfill(json=reply))
    at_update(lab.press("Finish batch"))
    expect(lab.page.get_by_test_id("preview-value")).to_contain_text("rises: 0.18 → 0.1801")


def test_a_sweep_colours_the_track_until_it_no_longer_applies(visit):
    lab = at_update(visit())
    lab.button("Try 32 rates").click()
    panel, legend = finished(lab), lab.page.locator("#rate-track .legend")
    offer = panel.locator(".finding button")
    best = offer.inner_text().removeprefix("Use ")
    offer.click()
    assert lab.settle().page.get_by_test_id("lr").input_value() == best
    assert lab.text("updates") == "0"
    expect(legend).to_be_visible()
    for change in ("lab.set({'train.batch_size': 5})", "lab.edit('b1', [0], 2)"):
        lab.evaluate(change)
        expect(legend).to_be_hidden()
        expect(panel.get_by_text("has changed since this sweep")).to_be_visible()
        lab.settle().evaluate("lab.undo()")
        expect(legend).to_be_visible()
    lab.press("Finish batch")
    expect(legend).to_be_hidden()


@pytest.mark.both_doors
def test_a_member_of_a_sweep_opens_in_the_debugger_and_undo_comes_back(visit):
    lab = visit()
    lab.evaluate("lab.travel(30)")
    panel = open_tab(lab.settle(), "Rates")
    panel.get_by_role("button", name="Rate 0.316 ").click()
    assert_opens_with_its_loss(lab, panel, 1030)
    lab.evaluate("lab.undo()")
    assert lab.settle().text("updates") == "30"


def test_long_work_shows_progress_lets_stepping_go_on_and_can_be_cancelled(visit):
    lab = visit()
    panel = open_tab(lab, "Rates")
    panel.get_by_label("Updates for each run").fill("1000000")
    lab.button("Sweep 32 rates").click()
    lab.wait_for("document.querySelector('#compare progress').value > 0")
    assert lab.press("Finish batch").text("updates") == "1"
    expect(panel.get_by_role("progressbar")).to_be_visible()
    lab.button("Cancel").click()
    expect(panel.get_by_role("progressbar")).to_be_hidden()
    expect(panel.locator(".finding")).to_contain_text("in 1,000 updates")


def test_the_landscapes_path_is_the_one_that_training_took(visit, api):
    lab = visit()
    for action in ("lab.travel(100)", "lab.set({'train.lr': 0.3})", "lab.travel(400)"):
        lab.evaluate(action)
        lab.settle()
    panel = open_tab(lab, "Landscape")
    expect(panel.locator(".finding")).to_contain_text("% of the path.")
    panel.get_by_label("Plane", exact=True).select_option("weights")
    panel.get_by_label("Weight across").select_option("b1.2")
    lab.wait_for("document.querySelector('.landscape .xtitle')?.textContent === 'b1[h₃]'")
    trail = lab.page.evaluate("document.querySelector('.landscape .plot').data[1]")
    assert len(trail["x"]) > 50
    run = api("train", run=api("start")["run"], steps=100)["run"]
    run["spec"]["train"]["lr"] = 0.3
    run = api("train", run=run, steps=trail["customdata"][40] - 100)["run"]
    assert trail["x"][40] == pytest.approx(run["params"]["b1"][2], abs=1e-12)


def test_the_race_has_every_optimiser_and_can_be_repeated_over_seeds(visit):
    lab = visit()
    race = open_tab(lab, "Optimisers", 100)
    expect(race.locator(".thumbnails button")).to_have_count(7)
    race.get_by_role("button", name="Adam at").click()
    assert_opens_with_its_loss(lab, race, 100)
    assert lab.evaluate("lab.state.run.spec.train.optimizer") == "adam"

    seeds = open_tab(lab, "Seeds", 50)
    seeds.get_by_label("Number of seeds", exact=True).fill("2")
    lab.page.keyboard.press("Enter")
    seeds.get_by_label("What to repeat").select_option("race")
    expect(finished(lab).locator(".finding")).to_contain_text("of 2 seeds, which could be luck")
    seeds.get_by_role("button", name="Momentum, seed 4").click()
    assert_opens_with_its_loss(lab, seeds, 50)


def test_pinned_runs_show_the_settings_that_differ_and_open_again(visit):
    lab = visit()
    lab.evaluate("lab.travel(40)")
    loss = lab.settle().text("loss")
    panel = open_tab(lab, "Pinned runs")
    lab.button("Pin this run").click()
    lab.evaluate("lab.set({'net.hidden': [6, 2]})")
    expect(panel.locator("tr.differs")).to_have_text(["Hidden layers46, 2"])
    lab.button("Open Run A in the debugger").click()
    assert (lab.settle().text("updates"), lab.text("loss")) == ("40", loss)


@pytest.mark.parametrize("options", [{}, PHONE | {"color_scheme": "dark"}], ids=["laptop", "phone"])
def test_every_tab_fits_the_width_and_passes_axe(visit, options):
    lab = visit(**options)
    lab.evaluate("lab.travel(20)")
    for name, updates in {"Rates": 40, "Landscape": None, "Seeds": 40, "Pinned runs": None}.items():
        open_tab(lab.settle(), name, updates)
        assert lab.serious_findings() == []
        assert lab.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_every_setting_has_a_name_for_the_table_of_pinned_runs():
    needed = {f"core.setting_{path.replace('.', '_')}" for path in by_path(Spec())}
    assert needed == {name for name in page_sentences() if name.startswith("core.setting_")}


def test_a_sweep_offers_no_rate_once_the_data_has_changed(visit):
    lab = visit()
    offers = open_tab(lab, "Rates").get_by_role("button", name="Use")
    expect(offers).to_have_count(2)
    lab.evaluate("lab.set({'data.name': 'plane'})")
    expect(offers).to_have_count(0)
    lab.settle().evaluate("lab.undo()")
    expect(offers).to_have_count(2)


def test_a_sweep_of_a_wrecked_run_says_that_no_rate_recovers_it(visit):
    lab = visit("#train.lr=100")
    lab.evaluate("lab.travel(300)")
    panel = open_tab(lab.settle(), "Rates")
    expect(panel.locator(".finding")).to_contain_text("No rate recovers this run")
    expect(panel.locator(".finding button")).to_have_count(0)


def test_the_race_gives_sgd_the_rate_that_a_sweep_finds_best(visit):
    lab = visit()
    best = open_tab(lab, "Rates", 300).locator(".finding button").inner_text().removeprefix("Use ")
    race = open_tab(lab, "Optimisers", 300)
    expect(race.get_by_role("button", name=f"SGD at {best}:")).to_be_visible()


def test_seeds_that_all_overflow_are_a_failure_and_are_drawn_above_the_first_loss(visit):
    lab = visit("#data.name=plane&net.activation=linear&train.lr=50")
    first_loss = float(lab.text("loss"))
    expect(open_tab(lab, "Seeds").locator(".finding")).to_contain_text("Every seed overflows")
    plot = "document.querySelectorAll('.panel:not([hidden]) .plot')[1]"
    lab.wait_for(f"{plot}?.data?.length")
    assert min(lab.evaluate(f"{plot}.data[1].y")) > first_loss


def test_pins_and_seeds_repeat_the_changes_that_were_made_in_mid_run(visit, api):
    def loss_at_rates(before, after):
        run = api("train", run=api("start", spec={"train": {"lr": before}})["run"], steps=400)[
            "run"
        ]
        run["spec"]["train"]["lr"] = after
        return pytest.approx(api("train", run=run, steps=600)["metrics"]["train_loss"], abs=6e-4)

    lab = visit()
    for action in ("lab.travel(400)", "lab.set({'train.lr': 0.1})", "lab.travel(1000)"):
        lab.evaluate(action)
        lab.settle()
    seeds = open_tab(lab, "Seeds")
    assert float(seeds.locator(".detail dd").first.inner_text()) == loss_at_rates(1, 0.1)
    pinned = open_tab(lab, "Pinned runs")
    lab.button("a tenth of the rate").click()
    expect(pinned.locator("thead th")).to_have_text(["Run A", "Run B"])
    for run, rates in ("A", (1, 0.1)), ("B", (0.1, 0.01)):
        lab.button(f"Open Run {run} in the debugger").click()
        assert float(lab.settle().text("loss")) == loss_at_rates(*rates)
        lab.button("Compare").click()


def test_a_network_on_maps_is_compared_by_its_accuracy_in_place_of_regions(visit):
    layers = '[{"kind":"conv","filters":2,"size":3},{"kind":"relu"},{"kind":"pool","size":2}]'
    lab = visit(f"#data.name=digits&net.layers={layers}")
    panel = open_tab(lab, "Rates", 50)
    expect(panel.locator(".score").first).to_contain_text("%")
    assert_opens_with_its_loss(lab, panel, 50)
    panel = open_tab(lab, "Pinned runs")
    lab.button("twice the neurons").click()
    expect(panel.get_by_role("button", name="in the debugger")).to_have_count(2, timeout=SLOW)
