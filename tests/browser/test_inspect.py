"""Using the explanation: its links, tabs, edits, probes and breakpoints."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.page import PHONE
from tests.browser.worked_lines import (
    confirm_arithmetic,
    line_named,
    lines_of,
    open_tab,
    pick,
    rounds_to,
)

STAGES = [
    *[f"Forward through {name}" for name in ["Affine 1", "Sigmoid", "Affine 2", "Loss"]],
    *[f"Backward through {name}" for name in ["Loss", "Affine 2", "Sigmoid", "Affine 1"]],
    "Update",
]
TABS = {"Chain rule": ".chain", "Matrices": ".grid", "Code": "pre", "Check": "table"}


def follow(lab, name):
    lab.page.locator(f'#explain button.term[data-name="{name}"]').first.click()
    return lab.text("stage")


def value_field(lab):
    return lab.page.get_by_label("Value of the selected parameter")


def test_each_stage_is_drawn_at_once_in_view_and_with_no_request(visit):
    lab = visit()
    asked = []
    lab.page.on("request", lambda request: "plotly" in request.url or asked.append(request.url))
    for title in STAGES:
        shown = lab.evaluate(
            """(lab.step(), ["#stage", "#explain .result"].map(
                (part) => document.querySelector(part).textContent))"""
        )
        assert shown == [title, lines_of(lab)[0].result]
        for part in [".formula", ".sentence"]:
            expect(lab.page.locator(f"#explain {part}").first).to_be_in_viewport(ratio=0.99)
    assert asked == []


def test_links_lead_from_a_new_weight_back_to_the_loss_and_on_to_the_input(visit):
    lab = visit()
    pick(lab, "W1.0.1")
    lab.evaluate("lab.goToStage(Infinity)")
    gradients = ["∂L/∂W1[x₁→h₂]", "∂L/∂h₂", "∂L/∂a₂", "∂L/∂s₃"]
    for name, stage in zip([*gradients, "y₃", "s₃", "a₂", "h₂"], STAGES[7::-1], strict=True):
        assert (follow(lab, name), name in [line.name for line in lines_of(lab)[:2]]) == (
            stage,
            True,
        )
    assert follow(lab, "x₁") == "Batch"
    lab.press("Return", times=2)
    assert (lab.text("stage"), lines_of(lab)[0].name) == ("Forward through Sigmoid", "a₂")


def test_a_pick_from_an_earlier_stage_is_explained_first_and_a_later_one_is_offered(visit):
    lab = visit().press("Step", times=3)
    pick(lab, "value.0.2")
    assert lines_of(lab)[0].name == "h₃"
    pick(lab, "loss")
    lab.press("Go there")
    assert (lab.text("stage"), lines_of(lab)[0].name) == ("Forward through Loss", "ℓ")


def test_the_keyboard_alone_walks_the_stages_and_each_is_announced(visit):
    lab = visit()
    keys, spoken = lab.page.keyboard, lab.page.locator("#announcer[role=status]")
    for title in STAGES:
        keys.press("ArrowRight")
        expect(spoken).to_contain_text(f"{title}. {lab.page.inner_text('#explain .sentence')}")
    lab.page.get_by_role("tab", name="Explain").focus()
    while not lab.page.locator(".term.gradient:focus").count():
        keys.press("Tab")
    keys.press("Enter")
    expect(spoken).to_contain_text("Backward through Affine 1")
    assert lab.evaluate("!!document.activeElement.closest('#explain')")


def test_a_phone_walks_the_stages_and_the_tabs_by_touch(visit):
    lab = visit(**PHONE)
    for title in STAGES:
        lab.button("Step").tap()
        # With the diagram just under the transport, the formula is on the same screen.
        lab.page.evaluate("document.getElementById('diagram').scrollIntoView()")
        expect(lab.page.get_by_test_id("diagram")).to_be_in_viewport(ratio=0.99)
        assert (lab.text("stage"), bool(confirm_arithmetic(lab))) == (title, True)
        assert lab.page.evaluate("document.documentElement.scrollWidth") == 390
        expect(lab.page.locator("#explain .formula").first).to_be_in_viewport(ratio=0.99)
    lab.page.locator("#explain .term.gradient").first.tap()
    assert lab.text("stage") == "Backward through Affine 1"
    for label, ready in TABS.items():
        lab.page.get_by_role("tab", name=label).tap()
        body = lab.page.locator(f"#explain-body:has({ready})")
        assert body.evaluate("(node) => node.scrollWidth <= node.clientWidth"), label


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_any_tab(visit, scheme):
    lab = visit(color_scheme=scheme, reduced_motion="reduce")
    pick(lab, "W2.0.1")
    lab.evaluate("lab.goToStage(6)")
    assert lab.serious_findings() == []
    for label, ready in TABS.items():
        open_tab(lab, label, ready)
        assert lab.serious_findings() == [], label
    lab.button("Until…").click()
    lab.page.get_by_role("dialog").wait_for()
    assert lab.serious_findings() == []


def test_a_typed_weight_changes_what_follows_and_can_be_undone(visit):
    lab = visit().press("Step")
    pick(lab, "W1.0.1")
    before = line_named(lab, "h₂")
    value_field(lab).fill("0,5")
    value_field(lab).press("Enter")
    (x1, x2), p = lab.settle().evaluate("[lab.state.trace.batch.x[0], lab.state.run.params]")
    assert rounds_to(0.5 * x1 + p["W1"][1][1] * x2 + p["b1"][1], line_named(lab, "h₂").result)
    assert line_named(lab.press("Undo"), "h₂") == before
    expect(value_field(lab.press("Redo"))).to_have_value("0.5")


def test_a_value_left_in_the_field_goes_to_the_weight_that_it_was_typed_for(visit):
    lab = visit()
    other = lab.evaluate("lab.state.run.params.W1[1][2]")
    pick(lab, "W1.0.1")
    value_field(lab).fill("7")
    pick(lab, "W1.1.2")
    W1 = lab.settle().evaluate("lab.state.run.params.W1")
    assert (W1[0][1], W1[1][2]) == (7, other)


def test_bad_entries_are_refused_in_place_and_the_run_is_kept(visit):
    lab = visit()
    pick(lab, "b1.0")
    run = lab.evaluate("lab.state.run")
    for typed, complaint in [("abc", "isn't a number"), ("1e999", "too large"), ("", "empty")]:
        value_field(lab).fill(typed)
        value_field(lab).press("Enter")
        expect(lab.page.locator("#explain .problem")).to_contain_text(complaint)
        assert lab.evaluate("lab.state.run") == run


def test_a_frozen_weight_stays_while_its_neighbours_move(visit):
    lab = visit("#train.optimizer=momentum")
    pick(lab, "W1.0.1")
    before = lab.evaluate("lab.state.run.params.W1")
    lab.press("Freeze").evaluate("lab.goToStage(Infinity)")
    expect(lab.page.locator("#explain .sentence")).to_contain_text("frozen")
    moved = np.not_equal(lab.press("Step").evaluate("lab.state.run.params.W1"), before)
    assert np.argwhere(~moved).tolist() == [[0, 1]]
    lab.press("Freeze").press("Freeze all W1")
    assert lab.evaluate("lab.state.run.spec.net.frozen") == ["W1"]


def test_one_weight_of_a_frozen_matrix_can_be_freed(visit):
    lab = visit("#net.frozen=W1")
    pick(lab, "W1.1.2")
    expect(lab.button("Freeze")).to_have_attribute("aria-pressed", "true")
    before = lab.evaluate("lab.state.run.params.W1")
    after = lab.press("Freeze").press("Finish batch").evaluate("lab.state.run.params.W1")
    assert np.argwhere(np.not_equal(after, before)).tolist() == [[1, 2]]


@pytest.mark.parametrize("picked", ["W1.0.0", "W1.0.1"])
def test_each_cell_of_an_update_has_its_own_rule(visit, picked):
    lab = visit("#net.frozen=W1.0.1")
    pick(lab, picked)
    lab.evaluate("lab.goToStage(Infinity)")
    open_tab(lab, "Matrices", ".grid")
    beside = lab.page.locator("#explain .beside")
    for key, frozen in [("ArrowLeft", False), ("ArrowRight", True), ("ArrowRight", False)]:
        lab.page.locator("#matrix-result").press(key)
        assert confirm_arithmetic(lab)
        assert ("frozen" in beside.inner_text(), "≈" in beside.inner_text()) == (frozen, False)


def test_matrices_and_code_lead_to_the_picks_stage_and_show_its_number(visit):
    lab = visit("#net.hidden=12")
    lab.evaluate("lab.store.set({pick: {kind: 'param', name: 'W1', index: [1, 9]}})")
    for tab in ("Matrices", "Code"):
        lab.evaluate("lab.goToStage(6)")
        open_tab(lab, tab, TABS[tab])
        assert lab.press("Go there").text("stage") == "Backward through Affine 1"
    lab.evaluate("lab.goToStage(1)")
    lab.page.locator("#explain .variable", has_text="return").first.hover()
    h = lab.evaluate("lab.state.trace.stages[0].output[0][9]")
    expect(lab.page.locator(".readout")).to_contain_text(f"#10: {h:.4g}")


def test_a_probe_has_the_heading_of_the_stage_that_it_shows(visit):
    lab = visit().press("Step", times=6)
    lab.page.locator(".plane").click()
    expect(lab.page.get_by_test_id("stage")).to_have_text("Forward through Loss")
    pick(lab, "value.0.0")
    assert lab.text("stage") == "Forward through Affine 1"
    assert lab.press("Leave the probe").text("stage") == "Backward through Affine 2"


def frames(lab):
    """The row and the column that each frame lies around."""
    return lab.page.locator("#explain .frame").evaluate_all(
        """(frames) => frames.map(({ style, parentNode: grid }) =>
            [["top", "height"], ["left", "width"]].map(([from, side]) => {
                const [at, size] = [style[from], style[side]].map(parseFloat);
                return size > parseFloat(grid.style[side]) - 1 ? "all" : Math.round(at / size);
            }).join())"""
    )


def test_pointing_at_a_result_cell_frames_the_row_and_column_that_made_it(visit):
    lab = visit().press("Step")
    open_tab(lab, "Matrices", ".grid")
    assert lab.page.inner_text(".shapes") == "(10×2)·(2×4) + (4) → (10×4)"
    result = lab.page.locator("#matrix-result")
    box = result.bounding_box()
    result.hover(position={"x": box["width"] * 2.5 / 4, "y": box["height"] * 6.5 / 10})
    assert frames(lab) == ["6,all", "all,2", "6,2", "6,2"]
    x, p = lab.evaluate("[lab.state.trace.batch.x, lab.state.run.params]")
    assert rounds_to((np.array(x) @ p["W1"] + p["b1"])[6, 2], confirm_arithmetic(lab)[0].result)
    result.press("ArrowRight")
    assert (frames(lab)[-1], lab.text("stage")) == ("6,3", STAGES[0])

    lab.page.mouse.move(0, 0)
    pick(lab, "W2.3.1")
    lab.evaluate("lab.goToStage(6)")
    assert frames(lab) == ["3,all", "all,1", "3,1"]
    lab.press("∂L/∂b2")
    assert lab.page.inner_text(".shapes") == "Σ (10×3) → (3)"
    assert frames(lab) == ["all,1", "all,1"]


@pytest.mark.both_doors
def test_every_stage_has_matrices_and_code(visit):
    lab = visit("#train.optimizer=adam&train.l2=0.1&net.dropout=0.2")
    lab.press("Step")
    for label in ["Matrices", "Code"]:
        open_tab(lab, label, TABS[label])
        for cursor in range(1, 12):
            lab.evaluate(f"lab.goToStage({cursor})")
            expect(lab.page.locator(f"#explain {TABS[label]}").first).to_be_visible()
            confirm_arithmetic(lab)


def test_the_code_gives_a_variables_value_on_hover(visit):
    lab = visit().press("Step", times=2)
    open_tab(lab, "Code", "pre")
    lab.page.locator("#explain .variable", has_text="self.out").first.hover()
    a = lab.evaluate("lab.state.trace.stages[1].output[0][0]")
    expect(lab.page.locator(".readout")).to_contain_text(f"sample 1: [{a:.4g}, ")


def test_the_curve_shows_that_a_saturated_neuron_is_flat(visit):
    lab = visit().press("Step", times=2)
    pick(lab, "value.1.0")
    caption = lab.page.locator("#explain figcaption")
    expect(caption).not_to_contain_text("flat")
    lab.evaluate("lab.edit('b1', [0], 9)")
    expect(caption).to_contain_text("flat")
    assert float(lab.page.locator("#explain circle").get_attribute("cy")) < 8


def test_check_shows_the_nudged_slope_beside_the_gradient(visit):
    lab = visit("#net.activation=relu&net.dropout=0.3")
    pick(lab, "b2.1")
    open_tab(lab, "Check", ".line .result")
    (slope,) = confirm_arithmetic(lab)
    assert rounds_to(lab.evaluate("lab.state.trace.grads.b2[1]"), slope.result)
    expect(lab.page.locator(".verdict.right")).to_have_count(2)
    expect(lab.page.locator("#explain tbody tr")).to_have_count(9)


def test_a_probe_is_explained_follows_edits_and_ends_on_escape_or_a_step(visit):
    lab = visit()
    lab.evaluate("lab.store.set({probe: {point: [0.25, -0.5]}})")
    lab.wait_for("lab.state.probe.pass")
    assert confirm_arithmetic(lab)[0].name.startswith("y")
    pick(lab, "value.0.0")
    lab.evaluate("(lab.edit('W1', [0, 0], 4), lab.edit('W1', [1, 0], 0), lab.edit('b1', [0], 2))")
    expect(lab.page.locator("#explain .result")).to_have_text("3")
    lab.evaluate("[0.5, 0.75, 1].forEach((x) => lab.store.set({probe: {point: [x, 0]}}))")
    expect(lab.page.locator("#explain .result")).to_have_text("6")
    lab.page.keyboard.press("Escape")
    assert lab.evaluate("lab.state.probe") is None
    lab.page.locator(".plane").click()
    lab.wait_for("lab.state.probe?.pass")
    assert lab.press("Step").evaluate("lab.state.probe") is None


def test_a_breakpoint_stops_on_the_first_update_that_meets_it(visit, api):
    lab = visit()
    first = lab.evaluate("lab.state.run")
    lab.button("Until…").click()
    lab.page.get_by_label("Condition").select_option("loss_under")
    value = lab.page.get_by_role("dialog").get_by_label("Value")
    value.fill("1e999")
    value.press("Enter")
    expect(lab.page.get_by_role("dialog")).to_contain_text("too large")
    value.fill("0.7")
    value.press("Enter")
    lab.wait_for("lab.state.stopped")
    step = int(lab.settle().text("updates"))
    losses = [api("train", run=first, steps=n)["metrics"]["train_loss"] for n in (step - 1, step)]
    assert losses[0] >= 0.7 > losses[1]
    assert lab.press("Step").text("stage") == STAGES[0]


def test_a_message_sets_its_code_as_code_and_goes_when_the_server_answers(visit):
    lab = visit().press("Step")
    busy = {"error": {"code": "busy", "message": "Wait for `x @ W`, as ` is busy."}}
    lab.page.route("**/api/code*", lambda route: route.fulfill(status=429, json=busy))
    open_tab(lab, "Code", ".note code")
    assert "Wait for x @ W, as ` is busy." in lab.text("explain")
    lab.page.unroute("**/api/code*")
    expect(lab.page.locator("#explain pre").first).to_be_visible()


def test_an_update_that_overflows_says_so_in_every_tab(visit):
    lab = visit("#net.activation=linear")
    lab.evaluate("(lab.edit('b1', [0], 1e200), lab.edit('W2', [0, 0], 1e200))")
    lab.settle().evaluate("lab.goToStage(Infinity)")
    expect(lab.page.locator("#explain-body")).to_contain_text("overflow")
    for label in ["Chain rule", "Matrices", "Check"]:
        lab.page.get_by_role("tab", name=label).click()
        expect(
            lab.page.locator(f"#explain-body[data-tab={label.split()[0].lower()}]")
        ).to_contain_text("overflow")
