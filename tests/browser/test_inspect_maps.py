"""The diagram and the panel on maps, against an independent computation."""

import io
import json

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.page import PHONE
from tests.browser.worked_lines import calculate, confirm_arithmetic, lines_of, open_tab, rounds_to
from tests.inspect.maps import BATCH_NORM, LAYERS, POOLING, reference

ADDRESS = (
    f"#data.name=digits&net.layers={json.dumps(LAYERS, separators=(',', ':'))}"
    "&train.lr=0.5&train.batch_size=6"
)
SAMPLE = 2
SYMBOLS = ["x", "h⁽¹⁾", "z⁽¹⁾", "a⁽¹⁾", "p⁽¹⁾", "h⁽²⁾", "a⁽²⁾", "v⁽²⁾", "s"]
HOLDERS = {"W1": 0, "b1": 0, "gamma1": 1, "beta1": 1, "W2": 4, "b2": 4}


def trained(visit, **options):
    """A few updates on, so that no γ is 1 and no bias is 0; and the true numbers of its batch."""
    lab = visit(ADDRESS, **options)
    lab.evaluate("lab.travel(3)")
    lab.settle().page.get_by_role("button", name=f"Sample {SAMPLE + 1}").click()
    arrays = lab.evaluate(
        """import(new URL("static/core/tensors.js", location.href)).then(({ flat, shapeOf }) => {
            const { run, trace } = lab.state;
            const all = { ...run.params, x: trace.batch.x, targets: trace.batch.targets };
            return Object.entries(all).map(([name, a]) => [name, shapeOf(a), [...flat(a)]]);
        })"""
    )
    params = {name: np.reshape(numbers, shape) for name, shape, numbers in arrays}
    x, targets = params.pop("x"), params.pop("targets")
    return lab, reference(params, x, targets)


def go(lab, phase, layer):
    found = f"(each) => each.phase === '{phase}' && each.layer === {layer}"
    lab.evaluate(f"lab.goToStage(lab.state.scene.stages.findIndex({found}))")


def worked(lab):
    lab.page.wait_for_selector("#explain-body:not([aria-busy])")
    return lines_of(lab)


def confirm_line(lab, name, value):
    """The line's printed terms give its printed result, which is `value`."""
    line = next(line for line in worked(lab) if line.name == name)
    if "The terms cancel" in line.text:
        assert value == pytest.approx(0, abs=1e-12)
    else:
        assert rounds_to(float(value), line.result), line.text
    for each in (each for each in lines_of(lab) if "The terms cancel" not in each.text):
        assert rounds_to(calculate(each.arithmetic or each.result), each.result), each.text
    return line


def block(lab, label):
    """The box of the block whose way in for the keyboard has this name."""
    entry = lab.page.locator(f'#diagram .keyboard-entry[aria-label^="{label}["]:not([hidden])')
    entry.scroll_into_view_if_needed()
    return entry, entry.bounding_box()


def click_in(lab, label, across=0.3, down=0.15):
    _, box = block(lab, label)
    lab.page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])
    return lab.evaluate("lab.state.pick")


def name_of(layer, shape, cell):
    symbol = SYMBOLS[layer + 1]
    if len(shape) == 1:
        return symbol + "".join("₀₁₂₃₄₅₆₇₈₉"[int(digit)] for digit in str(cell + 1))
    return f"{symbol}[{','.join(map(str, np.unravel_index(cell, shape)))}]"


@pytest.mark.both_doors
def test_a_cell_of_every_map_and_its_gradient_is_worked_out_rightly(visit):
    lab, truth = trained(visit)
    for layer in range(-1, 8):
        values, gradients = truth[layer].value[SAMPLE], truth[layer].grad[SAMPLE]
        for cell in (0, int(abs(gradients).argmax())):
            name, pick = name_of(layer, values.shape, cell), {"layer": layer, "index": cell}
            lab.evaluate(f"lab.store.set({{ pick: {json.dumps({'kind': 'value', **pick})} }})")
            if layer >= 0:
                go(lab, "forward", layer)
                confirm_line(lab, name, values.flatten()[cell])
            go(lab, "backward", layer + 1)
            confirm_line(lab, f"∂L/∂{name}", gradients.flatten()[cell])


def test_a_click_on_any_parameters_gradient_gives_its_working_and_then_its_update(visit):
    lab, truth = trained(visit)
    for name, layer in HOLDERS.items():
        symbol = name.replace("gamma", "γ").replace("beta", "β")
        go(lab, "backward", layer)
        pick = click_in(lab, f"∂L/∂{symbol}")
        assert (pick["name"], pick["side"]["gradient"]) == (name, True)
        index, shown = tuple(pick["index"]), f"{symbol}[{','.join(map(str, pick['index']))}]"
        confirm_line(lab, f"∂L/∂{shown}", truth[name].grad[index])
        go(lab, "update", -1)
        if name != "b1":  # Batch norm takes a bias away again, so that one has no gradient.
            confirm_line(lab, f"new {shown}", (truth[name].value - 0.5 * truth[name].grad)[index])


def test_a_click_picks_the_cell_under_it_and_its_terms_lead_on(visit):
    lab, truth = trained(visit)
    go(lab, "update", -1)
    assert click_in(lab, "x", 5.5 / 8, 2.5 / 8)["index"] == 2 * 8 + 5
    assert click_in(lab, "x", 0.5 / 8, 7.5 / 8)["index"] == 7 * 8

    # A value is explained as a value, even once its gradient is known.
    cell = click_in(lab, "h⁽¹⁾")["index"]
    line = confirm_line(
        lab, name_of(0, (3, 8, 8), cell), truth[0].value[SAMPLE].flatten()[cell].item()
    )
    expect(lab.page.locator("#explain .products").first).to_contain_text("9 products")
    pixel = next(name for name, _ in line.terms if name.startswith("x["))
    lab.page.locator(f'#explain .term[data-name="{pixel}"]').first.click()
    assert lab.text("stage") == "Batch"
    assert name_of(-1, (1, 8, 8), lab.evaluate("lab.state.pick.index")) == pixel


def test_a_click_picks_the_cell_that_was_pointed_at_however_small_the_cells(visit):
    lab = visit("#example=mnist-cnn")
    go(lab, "forward", 0)
    _, box = block(lab, "h⁽¹⁾")
    for along in (8.9, 11.9, 14.9, 17.9):
        lab.page.mouse.move(int(box["x"]) + along, int(box["y"]) + along)
        card = lab.page.locator(".hover-card")
        expect(card).to_be_visible()
        pointed = card.inner_text()
        lab.page.mouse.down()
        lab.page.mouse.up()
        assert name_of(0, (8, 24, 24), lab.evaluate("lab.state.pick.index")) in pointed


def test_backward_through_pooling_names_the_winner_of_each_window(visit):
    lab, truth = trained(visit)
    cell = int(abs(truth[POOLING - 1].grad[SAMPLE]).argmax())
    lab.evaluate(
        f"lab.store.set({{ pick: {{ kind: 'value', layer: {POOLING - 1}, index: {cell} }} }})"
    )
    go(lab, "backward", POOLING)
    expect(lab.page.locator("#explain-body")).to_contain_text(f"{name_of(2, (3, 8, 8), cell)} won")


def test_a_term_from_inside_batch_norm_leads_to_its_own_working(visit):
    lab, truth = trained(visit)
    lab.evaluate("lab.store.set({ pick: { kind: 'value', layer: 0, index: 64 + 20 } })")
    go(lab, "backward", BATCH_NORM)
    worked(lab)
    lab.page.locator('#explain .term[data-name="σ[1]"]').first.click()
    assert lab.text("stage") == "Forward through BatchNormalization"
    expect(lab.page.locator("#explain-body")).to_contain_text("variance 1 over the batch")
    confirm_line(lab, "σ[1]", (truth[0].value[:, 1].var().item() + 1e-5) ** 0.5)


def test_the_keyboard_moves_through_a_filter_and_changes_and_freezes_a_weight(visit):
    lab, truth = trained(visit)
    block(lab, "W1")[0].focus()
    for key in ["Enter", "ArrowDown", "Shift+ArrowLeft", "PageDown", "+"]:
        lab.page.keyboard.press(key)
    assert lab.settle().evaluate("lab.state.pick.index") == [1, 0, 2, 0]
    lab.press("Freeze").evaluate("lab.finishUpdate()")
    before, after = (
        truth["W1"].value,
        np.array(lab.settle().evaluate("lab.state.run.params.W1")),
    )
    assert after[1, 0, 2, 0] == before[1, 0, 2, 0] + 0.1
    assert (after != before).all()
    assert lab.serious_findings() == []


def test_the_other_tabs_work_at_every_stage(visit):
    lab, _ = trained(visit)
    lab.evaluate("lab.store.set({ pick: { kind: 'param', name: 'W2', index: [1, 2, 0, 1] } })")
    open_tab(lab, "Matrices", ".matrices")
    for cursor in range(1, lab.evaluate("lab.state.scene.stages.length")):
        lab.evaluate(f"lab.goToStage({cursor})")
        assert worked(lab)
        assert confirm_arithmetic(lab)
    lab.page.locator("#matrix-result").press("ArrowDown")
    assert lab.evaluate("lab.state.pick.index") == [1, 2, 1, 1]
    open_tab(lab, "Check", "table")
    expect(lab.page.locator("#explain .verdict.right")).to_have_count(2)
    go(lab, "backward", 4)
    open_tab(lab, "Code", "pre")
    lab.page.locator("#explain .variable", has_text="self.params").first.focus()
    expect(lab.page.locator("#explain .readout")).to_contain_text("[1, 2, 1]")


def test_a_drawn_picture_is_followed_in_with_the_running_statistics(visit):
    lab, _ = trained(visit)
    pick = {"kind": "value", "layer": BATCH_NORM, "index": 70}
    lab.evaluate(
        f"lab.store.set({{ probe: {{ x: Array(64).fill(0.5) }}, pick: {json.dumps(pick)} }})"
    )
    expect(lab.page.locator("#explain-body")).to_contain_text("A prediction has no batch")
    worked(lab)
    assert "running μ[1]" in dict(term for line in confirm_arithmetic(lab) for term in line.terms)


def test_a_tap_on_a_phone_lights_the_window_in_the_input(visit):
    lab, _ = trained(visit, reduced_motion="reduce", **PHONE)
    go(lab, "forward", 0)

    def input_picture():
        shot = lab.page.screenshot(clip=block(lab, "x")[1])
        return np.array(Image.open(io.BytesIO(shot)).convert("L"), float)

    plain, (_, box) = input_picture(), block(lab, "h⁽¹⁾")
    with lab.page.expect_response(lambda response: "/api/reach" in response.url):
        lab.page.touchscreen.tap(box["x"] + 3, box["y"] + 3)
    assert worked(lab)
    lit = input_picture()
    half = len(lit) // 2
    assert lit[half:].mean() > plain[half:].mean() + 10  # Veiled, since the corner doesn't see it.
    assert lab.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize("device", [{}, PHONE], ids=["laptop", "phone"])
def test_a_filters_gradient_fits_the_panel_and_its_paths_add_up_to_it(visit, device):
    lab = visit("#example=mnist-cnn", **device)
    lab.evaluate("lab.store.set({ pick: { kind: 'param', name: 'W1', index: [5, 0, 2, 1] } })")
    go(lab, "backward", 0)
    gradient = worked(lab)[0]
    panel, working = (
        lab.page.locator(part).first.bounding_box() for part in ("#explain-body", "#explain .rule")
    )
    assert working["y"] + working["height"] <= panel["y"] + panel["height"] + 1
    open_tab(lab, "Chain rule", ".chain")
    *paths, _, total = confirm_arithmetic(lab)
    assert (len(paths), total.name, total.result) == (6, gradient.name, gradient.result)
    name = paths[0].terms[0][0]
    lab.page.locator(f'#explain .term[data-name="{name}"]').first.click()
    assert f"→ {worked(lab)[0].name}" == name


def test_a_lessons_narrow_panel_holds_a_whole_working_and_says_when_there_is_more(visit):
    lab = visit("#lesson=14-batch-norm&step=1")
    (line,) = confirm_arithmetic(lab)
    assert line.result == "1.0875"  # 0.4 × (0.9375 + 0.75 + 1) + 0.0125, a tie at four digits.
    panel, more = lab.page.locator("#explain-body"), lab.page.locator("#explain-body.more-after")
    expect(panel.locator(".line")).to_be_in_viewport(ratio=0.95)
    expect(more).to_have_count(0)
    open_tab(lab, "Chain rule", ".chain")
    expect(more).to_have_count(1)
    panel.evaluate("(node) => node.scrollTo(0, node.scrollHeight)")
    expect(more).to_have_count(0)
