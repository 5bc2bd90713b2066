"""Normalising layers and shortcuts, from the sidebar to the diagram."""

import json

from playwright.sync_api import expect

NORMALISED = [{"kind": "affine", "size": 4}, {"kind": "batch_norm"}, {"kind": "tanh"}]


def kinds(lab):
    return lab.settle().evaluate("lab.state.scene.layers.map(({ kind }) => kind).join(' ')")


def test_a_network_is_built_in_the_sidebar_and_outlasts_its_address(visit):
    lab = visit()
    page = lab.page
    page.get_by_text("Layers, inputs, loss, weights").click()
    page.get_by_label("Normalising").select_option("layer_norm")
    assert kinds(lab) == "Affine LayerNorm Sigmoid Affine"
    page.get_by_label("Shortcuts (Residual)").check()
    lab.settle().press("Neurons: one more")
    page.get_by_label("Activation", exact=True).select_option("relu")
    assert kinds(lab) == "Affine LayerNorm ReLU Branch Affine LayerNorm ReLU Add Affine"

    page.get_by_text("Layer by layer").click()
    lab.press("LayerNorm, layer 2").button("Move down").focus()
    for _ in range(2):
        page.keyboard.press("Enter")
        lab.settle()
    built = "Affine ReLU Branch LayerNorm Affine LayerNorm ReLU Add Affine"
    assert kinds(lab) == built
    assert lab.serious_findings() == []

    lab.wait_for('decodeURIComponent(location.hash).includes(\'[{"kind":"layer_norm"\')')
    other = visit(page.evaluate("location.hash"))
    assert kinds(other) == built
    assert other.evaluate("lab.state.run.spec.net.hidden") == [5, 5]

    assert kinds(lab.press("Back to plain layers")) == "Affine ReLU Affine ReLU Affine"
    page.keyboard.press("Control+z")
    assert kinds(lab) == built
    lab.play_until(20)
    page.reload()
    assert kinds(lab) == built
    assert lab.evaluate("lab.state.run.step") >= 20


def test_gamma_is_edited_in_the_diagram_and_compare_changes_the_list(visit):
    lab = visit(f"#net.layers={json.dumps(NORMALISED)}")
    gamma = lab.page.locator('[data-pick="gamma1.2"]')
    gamma.click()
    gamma.press("+")
    assert lab.settle().evaluate("lab.state.run.params.gamma1") == [1, 1, 1.1, 1]

    lab.button("Compare").click()
    lab.page.get_by_role("tab", name="Pinned runs").click()
    lab.button("twice the neurons").click()
    expect(lab.page.locator(".pins tr.differs").first).to_contain_text(
        "Affine 8, BatchNormalization, Tanh", timeout=30_000
    )


def test_a_breakpoint_stops_a_normalised_run_where_a_replay_also_arrives(visit):
    address = f"#net.layers={json.dumps(NORMALISED)}&train.lr=0.1&net.dropout=0.1"
    lab = visit(address, viewport={"width": 1366, "height": 1000})
    page, numbers = lab.page, "[lab.state.run.params, lab.state.run.running]"
    page.get_by_label("Speed", exact=True).select_option("max")
    lab.press("Until…")
    page.get_by_label("Condition").select_option("gradient_under")
    page.get_by_label("Value", exact=True).fill("0.02")
    lab.button("Train").click()
    lab.wait_for("lab.state.stopped?.reason === 'breakpoint'")
    step, stopped_with = lab.settle().evaluate("lab.state.run.step"), lab.evaluate(numbers)
    assert step > 1
    expect(page.locator(".bars")).to_contain_text("γ1")

    # Looking at each coming gradient must not have moved the running averages.
    for target in (0, step):
        lab.evaluate(f"lab.travel({target})")
        lab.settle()
    assert lab.evaluate(numbers) == stopped_with
