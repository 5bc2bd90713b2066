"""Stepping through an update, and reading the diagram."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests import reference
from tests.browser.page import PHONE

TITLES = [
    "Batch",
    *(f"Forward through {name}" for name in ("Affine 1", "Sigmoid", "Affine 2", "Loss")),
    *(f"Backward through {name}" for name in ("Loss", "Affine 2", "Sigmoid", "Affine 1")),
    "Update",
]


def thing(lab, key):
    return lab.page.locator(f'#diagram [data-pick="{key}"]')


def numbers_in(texts):
    return [float(text) for text in texts if re.fullmatch(r"[-+]?[\d.]+(e-?\d+)?", text)]


def numbers(lab, key):
    """The numbers printed on one thing in the diagram."""
    return numbers_in(thing(lab, key).locator(":scope > *").all_inner_texts())


def shown(values):
    """Numbers are printed to three or four decimals, and tiny ones to two digits."""
    return [pytest.approx(v, abs=5.1e-4 if abs(v) >= 0.1 else 5.1e-5) for v in values]


def first_update(api):
    """The first update of the default run, worked out apart from nncore."""
    run = api("start")["run"]
    batch = api("step", run=run)["batch"]
    t = np.eye(3)[batch["t"]]
    return reference.one_pass(run["params"], batch["x"], t) | {"params": run["params"], "t": t}


@pytest.fixture
def truth(api):
    return first_update(api)


def due_at(cursor, truth, sample):
    """Each thing in the diagram, with the numbers that it should show at a stage."""
    y = reference.probabilities(truth["values"][3])[sample]
    for column, (values, dx) in enumerate(zip(truth["values"], truth["dx"], strict=True)):
        for i, known in enumerate(zip(values[sample], dx[sample], strict=True)):
            reached = (cursor >= column) + (cursor >= 8 - column)
            yield f"value.{column - 1}.{i}", known[:reached]
    yield "loss", [-np.log(y @ truth["t"][sample]), truth["loss"]] if cursor >= 4 else []
    yield "value.3.1", [y[1]] if cursor >= 4 else []
    for name, grad in truth["grads"].items():
        param = np.array(truth["params"][name])
        expected = {f"Backward through Affine {name[1]}": grad, "Update": param - grad}
        waiting = name == "W2" and cursor < 2  # For a, which it multiplies.
        for index, value in np.ndenumerate(expected.get(TITLES[cursor], param)):
            yield ".".join([name, *map(str, index)]), [] if waiting else [value]


@pytest.mark.both_doors
def test_each_number_appears_at_its_stage_and_is_the_true_one(visit, truth):
    lab = visit().press("Sample 3")
    for cursor, title in enumerate(TITLES):
        assert lab.text("stage") == title
        for key, due in due_at(cursor, truth, sample=2):
            assert numbers(lab, key) == shown(due), (title, key)
        lab.press("Step")
    assert (lab.text("stage"), lab.text("updates")) == ("Batch", "1")


def test_each_number_follows_its_name_and_nothing_stands_in_for_one(visit):
    lab = visit()
    assert "·" not in lab.text("diagram").replace("Hidden · Sigmoid", "")
    assert thing(lab, "value.0.1").inner_text().split() == ["h₂"]
    lab.evaluate("lab.goToStage(8)")
    names = {"value.0.1": ["h₂", "∂h"], "value.2.0": ["s₁", "∂s"], "b2.1": ["b"]}
    for key, expected in (names | {"W2.3.1": ["w₄₂"], "W1.0.0": ["∂w"]}).items():
        assert thing(lab, key).inner_text().split()[::2] == expected


@pytest.mark.both_doors
def test_the_slider_at_the_update_stage_sets_the_rate_of_that_update(visit, truth):
    lab = visit().press("Update")
    slider = lab.page.get_by_role("slider", name="Learning rate")
    for _ in range(20):
        slider.press("ArrowLeft")
    lab.settle()
    assert (lab.page.get_by_test_id("lr").input_value(), lab.text("stage")) == ("0.1", "Update")
    lab.press("Step")
    expected = truth["params"]["W2"] - 0.1 * truth["grads"]["W2"]
    np.testing.assert_allclose(lab.evaluate("lab.state.run.params.W2"), expected, atol=1e-14)


def test_the_slider_runs_from_a_hundred_thousandth_to_a_hundred(visit):
    lab = visit()
    for key, rate in (("Home", "0.00001"), ("End", "100")):
        lab.page.get_by_role("slider", name="Learning rate").press(key)
        expect(lab.page.get_by_test_id("lr")).to_have_value(rate)


def test_a_decimal_comma_is_kept_and_a_bad_rate_is_refused_in_place(visit):
    lab = visit().press("Finish batch")
    field = lab.page.get_by_test_id("lr")
    field.fill("0,5")
    lab.page.get_by_role("heading", name="Backprop Lab").click()
    expect(field).to_have_value("0.5")
    for text in ("fast", "1e999", "", "-1"):
        lab.type_rate(text)
        expect(field).to_have_attribute("aria-invalid", "true")
        assert lab.evaluate("[lab.state.run.spec.train.lr, lab.state.run.step]") == [0.5, 1]


def test_step_reset_step_gives_the_same_numbers(visit):
    lab = visit().press("Step", 14)
    before = lab.text("diagram")
    assert lab.press("Reset").text("updates") == "0"
    assert lab.press("Step", 14).text("diagram") == before


def test_keys_step_without_a_request_and_the_number_under_the_pointer_follows(visit, truth):
    lab, requests = visit(), []
    thing(lab, "W2.1.0").hover()
    card = lab.page.locator(".hover-card")
    expect(card).to_contain_text(f"{truth['params']['W2'][1][0]:.3f}")
    lab.page.wait_for_load_state("networkidle")
    lab.page.on("request", lambda request: "/api/" in request.url and requests.append(request.url))
    for _ in range(9):
        lab.page.keyboard.press("ArrowRight")
    new = truth["params"]["W2"][1][0] - truth["grads"]["W2"][1][0]
    expect(card).to_contain_text(f"after the update: {new:.3f}")
    lab.page.keyboard.press("ArrowLeft")
    assert (lab.text("stage"), requests) == (TITLES[8], [])


def test_presses_made_before_the_server_answers_are_all_kept(visit):
    lab = visit()
    lab.evaluate("[...Array(25)].forEach(() => lab.step()) ?? [lab.back(), lab.settled()][1]")
    assert (lab.settle().text("updates"), lab.text("stage")) == ("2", TITLES[4])


def test_a_tap_opens_a_weight_and_another_closes_it(visit):
    lab = visit(**PHONE)
    for pressed in ("true", "false"):
        thing(lab, "b1.2").tap()
        expect(thing(lab, "b1.2")).to_have_attribute("aria-pressed", pressed)


def test_dragging_a_weight_changes_what_follows_and_is_undone_at_once(visit, truth):
    lab = visit().press("Step")
    before, old = numbers(lab, "value.0.0"), truth["params"]["W1"][0][0]
    box = thing(lab, "W1.0.0").bounding_box()
    lab.page.mouse.move(box["x"] + 9, box["y"] + 5)
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] + 9, box["y"] - 45, steps=5)
    lab.page.mouse.up()
    lab.settle()
    assert numbers(lab, "W1.0.0") == shown([old + 1])
    x, h = truth["values"][0][0, 0], truth["values"][1][0, 0]
    assert numbers(lab, "value.0.0") == pytest.approx([h + x], abs=1e-3)
    lab.page.keyboard.press("Control+z")
    assert numbers(lab.settle(), "value.0.0") == before


def test_the_keyboard_reaches_any_weight_of_a_large_network(visit):
    lab = visit("#data.name=digits&net.hidden=128,64")
    thing(lab, "W2.0.0").focus()
    for key in ("Enter", "ArrowUp", "Shift+ArrowRight", "Shift+ArrowRight"):
        lab.page.keyboard.press(key)
    assert lab.evaluate("lab.state.pick") == {"kind": "param", "name": "W2", "index": [127, 2]}


OVERLAPS = """() => {
    const boxes = [...document.querySelectorAll("#diagram-labels > *")].flatMap((node) => {
        const range = document.createRange();
        range.selectNodeContents(node);
        const box = getComputedStyle(node).overflow === "hidden" ? node : range;
        return node.innerText.trim() && !node.hidden ? [[node, box.getBoundingClientRect()]] : [];
    });
    return boxes.flatMap(([one, a], i) => boxes.slice(0, i).flatMap(([other, b]) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3
            ? [[one.innerText, other.innerText]] : []));
}"""
NETWORKS = [
    "",
    "net.hidden=",
    "net.hidden=4,3&net.dropout=0.1",
    "net.hidden=10&data.classes=6",
    "net.hidden=8,8,8,8,8,8",
    "net.hidden=" + ",".join(["20"] * 12),
    "data.name=iris&net.hidden=7",
    "data.name=digits&net.hidden=128,64",
]


@pytest.mark.parametrize("device", [{}, PHONE], ids=["laptop", "phone"])
def test_labels_never_overlap(visit, device):
    lab = visit(**device)
    for fragment in NETWORKS:
        lab.page.goto("about:blank")
        lab.page.goto(f"{lab.url}#{fragment}")
        last = lab.settle().evaluate("lab.state.trace.stages.length")
        for cursor in (1, last // 2 + 2, last - 1, last):
            lab.evaluate(f"lab.goToStage({cursor})")
            assert lab.page.evaluate(OVERLAPS) == [], (fragment, cursor)
        assert lab.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_first_screen_fits_a_laptop_and_contacts_no_other_host(visit, server):
    lab = visit()
    for testid in ("lr", "diagram", "explain"):
        expect(lab.page.get_by_test_id(testid)).to_be_in_viewport(ratio=1)
    assert lab.page.evaluate("document.documentElement.scrollHeight") == 650
    expect(lab.page.locator("#loss-chart .main-svg").first).to_be_visible()
    fetched = lab.page.evaluate("performance.getEntriesByType('resource').map((e) => e.name)")
    assert all(name.startswith(server.url) for name in fetched)
    for name in ("Step", "Back", "Play", "Reset"):
        expect(lab.button(name)).to_have_count(1)


@pytest.mark.parametrize(
    "options", [{}, {"color_scheme": "dark"}, PHONE], ids=["light", "dark", "phone"]
)
def test_axe_finds_nothing_serious_at_any_kind_of_stage(visit, options):
    lab = visit(**options)
    for cursor in (0, 6, 9):
        lab.evaluate(f"lab.goToStage({cursor})")
        assert lab.serious_findings() == [], cursor
