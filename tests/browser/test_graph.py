from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.page import PHONE
from tests.browser.worked_lines import confirm_arithmetic
from tests.servers import running

XOR = (Path(__file__).parents[2] / "templates/scripts/xor.py").read_text()
PATIENCE = {"timeout": 60_000}


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    file = tmp_path_factory.mktemp("program") / "xor.py"
    file.write_text(XOR)
    with running("show", str(file)) as server:
        yield file, server.url


@pytest.fixture
def program(visit, shown):
    file, url = shown
    file.write_text(XOR)
    return lambda **options: drawn(visit(url=url, **options))


def drawn(lab):
    lab.page.wait_for_selector(".graph-view[aria-busy=false]:not(.empty)", **PATIENCE)
    return lab


def title(lab):
    return lab.page.locator(".working-card h2")


def press(lab, name):
    lab.button(name).click()
    return drawn(lab)


def test_a_program_opens_at_its_first_wrong_line_with_yours_beside_true(program):
    lab = program()
    expect(lab.page.locator(".source-line.current")).to_contain_text("dh = da * (1 - h**2)✗ first")
    yours, true = confirm_arithmetic(lab)
    assert [name for name, _ in yours.terms] == ["da[3,1]", "h[3,1]"]
    assert [name for name, _ in true.terms] == ["∂L/∂a[3,1]", "a[3,1]"]
    assert yours.result != true.result
    expect(lab.page.locator(".mend code")).to_have_text("dh = da * (1 - a**2)")
    assert lab.serious_findings() == []

    lab.page.get_by_role("button", name="a[3,1]: 0.9").click()
    expect(lab.page.locator(".worked .name")).to_have_text("a[3,1]")
    lab.page.get_by_label("Place along axis 0 of a").fill("2")
    lab.page.keyboard.press("Enter")
    expect(lab.page.locator(".worked .name")).to_have_text("a[2,1]")
    lab.page.locator(".graph-tile[data-name=h] button").click(position={"x": 2, "y": 2})
    expect(lab.page.locator(".worked .name")).to_have_text("h[0,0]")


def test_every_lines_printed_terms_give_its_printed_result(program):
    lab = press(program(), "Reset")
    for line in [10, 11, 12, 13, 15, 16, 17, 18, 19, 21, 22]:
        lab.page.keyboard.press("ArrowRight")
        expect(title(lab)).to_contain_text(f"Line {line}:")
        assert confirm_arithmetic(lab)
    expect(title(press(lab, "Back"))).to_contain_text("Line 21:")


def test_play_steps_by_itself_and_stops_at_the_wrong_line(program):
    lab = press(program(), "Reset")
    lab.page.get_by_label("Speed", exact=True).select_option("max")
    lab.button("Play").click()
    expect(title(lab)).to_contain_text("Line 18:")
    expect(lab.button("Play")).to_be_visible()


def test_saving_runs_the_file_again_and_a_broken_one_says_why(program, shown):
    lab, (file, _) = program(), shown
    badge = lab.page.locator("#pages [data-verdict]")
    file.write_text(XOR.replace("h**2", "a**2 "))
    expect(badge).to_have_text("right", **PATIENCE)
    expect(lab.page.locator(".worked .verdict")).to_have_text("✓ is ∂L/∂h")
    file.write_text(XOR.replace("a @ W2", "a @ (W2"))
    expect(lab.page.locator(".reason")).to_contain_text("line 12", **PATIENCE)
    file.write_text(XOR.replace("h**2", "a**2"))
    expect(title(lab)).to_contain_text("Line 18:", **PATIENCE)
    expect(badge).to_have_text("right")
    expect(lab.page.locator(".source-line.current")).to_contain_text("dh =")


def test_a_program_fits_a_phone_in_the_dark(program):
    lab = program(**PHONE, color_scheme="dark")
    assert lab.page.evaluate("document.documentElement.scrollWidth") == 390
    expect(lab.page.locator(".source-line.current")).to_be_in_viewport()
    expect(lab.page.locator(".operation[data-state=current]")).to_be_in_viewport()
    assert lab.serious_findings() == []


@pytest.mark.both_doors
def test_step_into_goes_forward_and_backward_through_a_layer_and_out_again(visit):
    lab = press(visit(), "Step into")
    assert lab.page.locator(".operation").all_inner_texts() == ["@", "repeat", "+"]
    for operation in ["@", "repeat", "+"]:
        expect(title(press(lab, "Step"))).to_have_text(f"Forward through {operation}")
        assert confirm_arithmetic(lab)
    press(lab, "Step")
    expect(lab.page.get_by_test_id("stage")).to_have_text("Backward through Affine 1")
    for operation in ["+", "repeat", "@"]:
        expect(title(press(lab, "Step"))).to_have_text(f"Backward through {operation}")
        assert confirm_arithmetic(lab)
    assert lab.page.locator(".graph-scroll").evaluate("(e) => e.scrollHeight <= e.clientHeight")
    assert lab.serious_findings() == []
    lab.button("Step").click()
    expect(lab.page.get_by_test_id("diagram")).to_be_visible()
    assert lab.text("updates") == "0"


def test_the_keys_step_into_the_loss_and_a_reload_comes_back_to_it(visit):
    lab = visit().press("Step", 4)
    lab.page.keyboard.press("ArrowDown")
    drawn(lab)
    for _ in range(4):
        lab.page.keyboard.press("ArrowRight")
    expect(title(lab)).to_have_text("Forward through exp")
    lab.page.wait_for_url("**graph=4")
    lab.page.reload()
    expect(title(lab)).to_have_text("Forward through exp", **PATIENCE)
    lab.page.keyboard.press("ArrowUp")
    expect(lab.page.get_by_test_id("diagram")).to_be_visible()
    assert lab.text("stage") == "Forward through Loss"
