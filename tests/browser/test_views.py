"""The Prediction card, the card of views and the diagnosis, in a real browser."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.page import PHONE

CLASS_COLOURS = np.array([(0x0E, 0x97, 0x77), (0x97, 0x47, 0xC4), (0xCF, 0xA4, 0x00)])


def travel(lab, step, cursor=0):
    lab.evaluate(f"lab.travel({step}, {cursor})")
    return lab.settle()


def choose(lab, view):
    lab.page.get_by_label("Training view", exact=True).select_option(view)


def spot(lab, x, y):
    """The place on the screen at these shares of the way across and down the plane."""
    box = lab.page.locator(".plane").bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def picture(lab, layer):
    return lab.page.locator(f".plane .{layer}").evaluate("canvas => canvas.toDataURL()")


def painted(lab):
    return lab.evaluate("lab.state.run.spec.data.points")


def start_painting(lab):
    lab.evaluate("lab.store.set({painting: true})")
    lab.button("Erase").wait_for()


def test_hard_regions_have_the_colour_of_the_class_that_the_weights_predict(visit):
    lab = travel(visit(), 1500)
    lab.button("Hard").click()
    W1, b1, W2, b2 = lab.evaluate("Object.values(lab.state.run.params)")
    reach = lab.evaluate("lab.state.scene.plane.extent[1]")
    shares = np.random.default_rng(0).uniform(0.02, 0.98, (60, 2))
    x = (2 * shares - 1) * (reach, -reach)
    scores = 1 / (1 + np.exp(-(x @ W1 + b1))) @ W2 + b2
    clear = np.diff(np.sort(scores)[:, -2:])[:, 0] > 1
    pixels = lab.page.locator(".plane .regions").evaluate(
        """(canvas, shares) => {
            const { width } = canvas;
            const { data } = canvas.getContext("2d").getImageData(0, 0, width, width);
            const starts = shares.map(([x, y]) => 4 * (~~(y * width) * width + ~~(x * width)));
            return starts.map((start) => [...data.slice(start, start + 3)]);
        }""",
        shares[clear].tolist(),
    )
    tints = 255 + 0.36 * (CLASS_COLOURS - 255)
    assert len(set(scores[clear].argmax(axis=1))) == 3
    assert np.array(pixels) == pytest.approx(tints[scores[clear].argmax(axis=1)], abs=2)


def test_the_next_boundaries_show_at_update_and_follow_the_rate(visit):
    lab = travel(visit(), 300, 8)
    key, before = lab.page.locator("#prediction").get_by_text("next"), picture(lab, "marks")
    expect(key).to_be_hidden()
    lab.press("Step")
    expect(key).to_be_visible()
    at_update, regions = picture(lab, "marks"), picture(lab, "regions")
    lab.type_rate("8")
    lab.settle()
    assert len({before, at_update, picture(lab, "marks")}) == 3
    assert picture(lab, "regions") == regions


def test_a_click_or_the_keyboard_places_the_probe(visit):
    lab = visit()
    reach = lab.evaluate("lab.state.scene.plane.extent[1]")
    lab.page.mouse.click(*spot(lab, 0.75, 0.25))
    assert lab.evaluate("lab.state.probe.point") == pytest.approx([reach / 2] * 2, abs=0.02)
    lab.page.mouse.click(*spot(lab, 0.75, 0.25))
    assert lab.evaluate("lab.state.probe") is None
    for key in ("Shift+ArrowRight", "Enter"):
        lab.page.locator(".plane").press(key)
    assert lab.evaluate("lab.state.probe.point") == pytest.approx([reach / 5, 0], abs=0.001)
    assert lab.text("stage") != "Forward through Affine 1"


def test_a_stroke_paints_points_keeps_the_run_and_is_undone_as_one(visit):
    lab = travel(visit(), 100)
    start_painting(lab)
    lab.page.locator(".brushes").get_by_text("class 2").click()
    lab.page.mouse.move(*spot(lab, 0.1, 0.1))
    lab.page.mouse.down()
    for count in (2, 3, 4):
        lab.page.mouse.move(*spot(lab, count / 10, 0.1))
        lab.wait_for(f"lab.state.scene.train.rows === {240 + count}")
    lab.page.mouse.up()
    assert [point[2] for point in painted(lab)] == [2] * 4
    assert lab.settle().text("updates") == "100"

    lab.button("Erase").click()
    lab.page.mouse.click(*spot(lab, 0.2, 0.1))
    lab.wait_for("lab.state.scene.train.rows === 243")
    for left in (4, 0):
        lab.evaluate("lab.undo()")
        assert len(painted(lab.settle())) == left


def test_a_blank_plane_starts_a_run_on_the_painted_points_alone(visit):
    lab = visit("#data.name=curve")
    start_painting(lab)
    lab.button("Blank plane").click()
    expect(lab.page.locator(".brushes")).to_contain_text("The plane is blank")
    lab.page.mouse.click(*spot(lab, 0.5, 0.5))
    lab.wait_for("lab.state.scene.train.rows === 1")
    assert painted(lab) == [pytest.approx([0, 0], abs=0.02)]
    lab.button("Clear").click()
    expect(lab.page.locator(".brushes")).to_contain_text("The plane is blank")
    assert lab.evaluate("lab.state.notice") is None


def paint_alone(lab):
    start_painting(lab)
    lab.button("Blank plane").click()
    lab.page.mouse.click(*spot(lab, 0.5, 0.5))
    lab.wait_for("lab.state.scene.train.rows === 1")


def test_a_cleared_plane_has_no_points_to_train_on_or_to_bring_back(visit):
    lab = visit()
    paint_alone(lab)
    lab.button("Clear").click()
    lab.wait_for("lab.state.blank && !lab.state.starting")
    for name in ("Play", "Finish batch"):
        lab.button(name).click()
        expect(lab.page.locator("#notices")).to_contain_text("nothing to train on")
    assert (lab.settle().text("updates"), painted(lab)) == ("0", [])
    lab.press("Done")
    assert (painted(lab), lab.evaluate("lab.state.notice")) == ([], None)
    assert len(painted(lab.press("Undo"))) == 1


def test_undo_lifts_a_blank_plane_and_the_spiral_comes_back_after_painting(visit):
    lab = visit()
    lab.type_rate("0.5")
    start_painting(lab)
    lab.press("Blank plane").press("Undo")
    assert lab.evaluate("[lab.state.blank, lab.state.run.spec.train.lr]") == [False, 0.5]
    paint_alone(lab)
    lab.press("Done")
    expect(lab.button("Spiral")).to_have_attribute("aria-pressed", "false")
    assert lab.press("Spiral").evaluate("lab.state.scene.train.rows") == 240
    expect(lab.page.locator("#notices")).to_contain_text("1 painted point was removed")


def test_a_blank_plane_hides_the_run_and_leaves_nothing_to_undo(visit):
    lab = travel(visit(), 40)
    start_painting(lab)
    lab.press("Blank plane")
    for part in ("diagram", "loss-chart"):
        expect(lab.page.get_by_test_id(part)).to_be_hidden()
    expect(lab.page.locator("#network")).to_contain_text("Paint a point first")
    expect(lab.press("Done").button("Undo")).to_be_disabled()
    expect(lab.page.get_by_test_id("diagram")).to_be_visible()
    assert lab.press("Reset", 3).press("Undo").text("updates") == "40"


def test_the_brushes_come_once_the_server_is_back(visit):
    lab = visit()
    lab.page.context.set_offline(True)
    lab.button("Draw points").click()
    expect(lab.page.locator("#notices")).to_contain_text("page didn't load")
    lab.page.context.set_offline(False)
    expect(lab.press("Draw points").button("Erase")).to_be_visible()
    expect(lab.page.locator("#notices")).to_be_empty()


def test_gradient_bars_fill_in_as_the_backward_pass_reaches_them(visit):
    lab = travel(visit(), 0, 6)
    values = lab.page.locator(".bars .value").all_inner_texts()
    gradient = lab.evaluate("lab.state.trace.grads.W2")
    assert values[:2] == ["not yet"] * 2
    assert float(values[2]) == pytest.approx(np.sqrt(np.mean(np.square(gradient))), rel=0.01)


def test_iris_names_its_classes_and_says_how_much_its_picture_shows(visit):
    lab = visit("#data.name=iris")
    expect(lab.page.locator("#prediction")).to_contain_text("4 inputs, showing 97.8%")
    choose(lab, "confusion")
    row = lab.page.locator(".confusion tbody tr", has_text="versicolor").locator("td")
    expect(row).to_have_count(3)
    assert sum(map(int, row.all_inner_texts())) == 40


@pytest.mark.parametrize(("fragment", "options"), [("", {}), ("#data.name=bumps", PHONE)])
def test_every_view_draws_and_is_accessible(visit, fragment, options):
    lab = travel(visit(fragment, **options), 60)
    drawn = {"gradients": ".track", "confusion": "tbody td", "bending": "canvas"}
    names = lab.page.locator("#views option").evaluate_all("all => all.map((each) => each.value)")
    assert len(names) >= 6
    for name in names:
        choose(lab, name)
        expect(lab.page.locator(f"#views {drawn.get(name, '.trace')}").first).to_be_attached()
    lab.button("Enlarge: Training views").click()
    expect(lab.page.locator("dialog figure")).to_have_count(3)
    assert lab.serious_findings() == []
    lab.button("Close").click()
    expect(lab.page.locator("#views figure")).to_have_count(3)


def test_the_prediction_and_the_loss_fit_a_laptop(visit):
    lab = visit()
    for card in ("#prediction", "#loss-card"):
        expect(lab.page.locator(card)).to_be_in_viewport(ratio=1)


@pytest.mark.both_doors
def test_a_diagnosis_follows_time_travel_and_its_cure_rewinds_and_can_be_undone(visit):
    lab = travel(visit(), 1500)
    diagnosis = lab.page.locator("#diagnosis")
    lab.type_rate("100")
    travel(lab.settle(), 2000)
    expect(diagnosis).to_contain_text("The rate is too high")
    travel(lab, 1400)
    expect(diagnosis).to_be_hidden()
    travel(lab, 2000)
    lab.button("Rewind at rate 1").click()
    expect(diagnosis).to_be_hidden()
    lab.wait_for("lab.state.settled && lab.state.run.spec.train.lr === 1")
    assert lab.text("updates") == "1500"
    lab.evaluate("[lab.undo(), lab.undo()].length")
    expect(diagnosis).to_contain_text("The rate is too high")


def test_a_cure_that_restarts_makes_a_stuck_network_learn(visit):
    lab = travel(visit("#net.init=zeros"), 10)
    expect(lab.page.locator("#diagnosis")).to_contain_text("All 4 neurons of hidden layer 1")
    assert lab.serious_findings() == []
    lab.button("Restart with Xavier weights").click()
    travel(lab.settle(), 3000)
    assert lab.evaluate("lab.state.metrics.train_accuracy") > 0.9
    expect(lab.page.locator("#diagnosis")).to_be_hidden()


def test_a_cure_that_restarts_keeps_the_rate_that_it_was_tried_at(visit):
    lab = travel(visit("#net.hidden=8,8&net.activation=relu&net.init=zeros"), 10)
    before = lab.evaluate("lab.state.run.spec")
    lab.button("Restart with He weights").click()
    lab.wait_for("lab.state.settled && lab.state.run.step === 0")
    assert lab.evaluate("lab.state.run.spec") == before | {"net": before["net"] | {"init": "he"}}


def test_a_diagnosis_that_was_closed_stays_closed_until_the_run_is_reset(visit):
    lab = travel(visit("#train.lr=100"), 300)
    diagnosis = lab.page.locator("#diagnosis")
    lab.button("Hide this diagnosis").click()
    with lab.page.expect_response("**/api/diagnose*") as asked:
        travel(lab, 400)
    assert asked.value.json()["findings"]
    assert asked.value.request.post_data_json["past"]["trials"]
    expect(diagnosis).to_be_hidden()
    travel(lab.press("Reset"), 300)
    expect(diagnosis).to_contain_text("The rate is too high")


def test_moving_between_stages_asks_for_no_diagnosis(visit):
    lab = travel(visit("#net.init=zeros"), 10)
    expect(lab.page.locator("#diagnosis")).to_be_visible()
    asked = []
    lab.page.on("request", lambda request: "/api/" in request.url and asked.append(request.url))
    lab.press("Step", 9).press("Back", 3)
    assert asked == []
