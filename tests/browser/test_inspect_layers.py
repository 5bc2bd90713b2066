"""The panel on batch norm, layer norm and a shortcut, against arithmetic done apart."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from tests import reference
from tests.browser.worked_lines import (
    calculate,
    confirm_arithmetic,
    line_named,
    lines_of,
    open_tab,
    rounds_to,
)
from tests.inspect import normalised
from tests.inspect.normalised import BATCH_NORM, LAYERS

ADDRESS = f"#net.layers={json.dumps(LAYERS, separators=(',', ':'))}&train.lr=0.5"
SAMPLE = 2


def trained(visit, settings=""):
    """A few updates on, so that no γ is 1 and no β is 0."""
    lab = visit(ADDRESS + settings)
    for _ in range(3):
        lab.evaluate("lab.finishUpdate()")
        lab.settle()
    lab.evaluate(f"lab.store.set({{ sample: {SAMPLE} }})")
    return lab


def batch_of(lab):
    return lab.evaluate(
        "[lab.state.run.params, lab.state.trace.batch.x, lab.state.trace.batch.targets]"
    )


def show(lab, phase, layer, /, **pick):
    found = f"(each) => each.phase === '{phase}' && each.layer === {layer}"
    lab.evaluate(f"lab.store.set({{ pick: {json.dumps(pick or None)} }})")
    lab.evaluate(f"lab.goToStage(lab.state.scene.stages.findIndex({found}))")
    return lines_of(lab)


def gives(lines, value):
    return any(rounds_to(value, line.result) for line in lines)


def test_every_stage_works_out_the_numbers_that_complex_steps_give(visit):
    lab = trained(visit)
    params, x, t = batch_of(lab)
    for layer, output in enumerate(normalised.outputs(params, x)):
        pick = {"kind": "value", "layer": layer, "index": 1}
        show(lab, "forward", layer, **pick)
        assert gives(confirm_arithmetic(lab), output[SAMPLE, 1])
        show(lab, "backward", layer + 1, **pick)
        gradient = normalised.output_gradient(params, x, t, layer)
        assert gives(confirm_arithmetic(lab), gradient[SAMPLE, 1])
    for name, layer in {"gamma1": 1, "beta1": 1, "gamma2": 4, "beta2": 4}.items():
        gradient = normalised.parameter_gradient(params, x, t, name)[2]
        pick = {"kind": "param", "name": name, "index": [2]}
        assert gives(show(lab, "backward", layer, **pick)[:2], gradient)
        show(lab, "update", -1, **pick)
        assert gives(confirm_arithmetic(lab), params[name][2] - 0.5 * gradient)


def test_the_batchs_statistics_and_the_running_ones_are_shown(visit):
    lab = trained(visit)
    h = normalised.outputs(*batch_of(lab)[:2])[0][:, 1]
    mean, var = lab.evaluate("Object.values(lab.state.run.running).map((each) => each[1])")
    show(lab, "forward", BATCH_NORM, kind="value", layer=BATCH_NORM, index=1)
    expected = {"μ₂": h.mean(), "σ²₂": h.var(), "new running μ₂": 0.9 * mean + 0.1 * h.mean()}
    for name, value in (expected | {"new running σ²₂": 0.9 * var + 0.1 * h.var()}).items():
        assert rounds_to(value, line_named(lab, name).result)
    lab.evaluate("lab.store.set({ probe: { point: [0.3, -0.2] } })")
    expect(lab.page.locator("#explain-body")).to_contain_text("A prediction has no batch")
    terms = dict(term for line in confirm_arithmetic(lab) for term in line.terms)
    assert calculate(terms["running μ₂"]) == pytest.approx(mean, rel=1e-3)


def test_a_bias_before_batch_norm_has_a_gradient_that_cancels(visit):
    lab = trained(visit)
    assert show(lab, "backward", 0, kind="param", name="b1", index=[0])[0].result == "0"
    open_tab(lab, "Check", "table")
    expect(lab.page.locator("#explain .verdict").first).to_contain_text("✓")


@pytest.mark.parametrize("settings", ["", "&train.batch_size=100&train.l2=0.01&net.dropout=0.2"])
def test_every_matrix_of_every_stage_adds_up(visit, settings):
    lab = trained(visit, settings)
    open_tab(lab, "Matrices", ".grid")
    for cursor in range(1, lab.evaluate("lab.state.scene.stages.length")):
        lab.evaluate(f"lab.goToStage({cursor})")
        for chip in lab.page.locator("#explain .choices .chip").all() or [None]:
            if chip:
                chip.dispatch_event("click")
            assert "The terms cancel" in lines_of(lab)[0].text or confirm_arithmetic(lab)


def test_the_paths_count_the_shortcut_and_those_through_other_samples(visit):
    lab = trained(visit)
    params, x, t = batch_of(lab)
    show(lab, "update", -1, kind="param", name="gamma1", index=[1])
    open_tab(lab, "Chain rule", ".chain")
    # Through the block, 3 × 3 × 3 ways, and by the shortcut, one to each score.
    expect(lab.page.locator("#explain .sentence")).to_contain_text("30 paths")
    lines = confirm_arithmetic(lab)
    assert any("shortcut" in dict(line.terms) for line in lines)
    assert gives(lines, normalised.parameter_gradient(params, x, t, "gamma1")[1])

    show(lab, "update", -1, kind="param", name="W1", index=[0, 1])
    h = normalised.outputs(params, x)[0]

    def others_loss(moved):
        scores = normalised.outputs(params, x, lambda k, usual: usual if k else moved)[-1]
        terms = reference.TERMS["softmax_cross_entropy"](scores, np.array(t))
        return np.delete(terms, SAMPLE, axis=0).sum() / len(x)

    confirm_arithmetic(lab)
    shown = dict(line_named(lab, f"sample {SAMPLE + 1}").terms)["through other samples"]
    expected = x[SAMPLE][0] * reference.gradient(others_loss, h)[SAMPLE, 1]
    assert calculate(shown) == pytest.approx(expected, rel=2e-3)


def test_a_frozen_gamma_keeps_the_value_that_was_typed(visit):
    lab = trained(visit)
    show(lab, "update", -1, kind="param", name="gamma1", index=[1])
    field = lab.page.get_by_label("Value of the selected parameter")
    field.fill("2.5")
    field.press("Enter")
    lab.settle().press("Freeze")
    lab.evaluate("lab.finishUpdate()")
    assert lab.settle().evaluate("lab.state.run.params.gamma1[1]") == 2.5
