"""What is in view, what stays still, and what a scroll leaves alone."""

import tomllib
from pathlib import Path

import pytest

from tests.browser.page import PHONE

LESSONS = Path(__file__).parents[2] / "templates" / "lessons"
FRAME = {"width": 900, "height": 560}
PROJECTOR = {"viewport": {"width": 1024, "height": 768}}
# The rows of pixels down an element's middle where it, and nothing over it, is on the screen.
SEEN_HEIGHT = """(node) => {
    const { left, width, top, bottom } = node.getBoundingClientRect();
    let rows = 0;
    for (let y = Math.ceil(top); y < bottom; y++) {
        rows += node.contains(document.elementFromPoint(left + width / 2, y));
    }
    return rows;
}"""


def box(page, selector):
    return page.locator(selector).first.bounding_box()


def seen_height(page, selector):
    return page.locator(selector).first.evaluate(SEEN_HEIGHT)


def is_seen_whole(page, selector):
    return seen_height(page, selector) >= box(page, selector)["height"] - 2


def overlap(a, b):
    return all(
        a[at] < b[at] + b[size] and b[at] < a[at] + a[size]
        for at, size in (("x", "width"), ("y", "height"))
    )


def swipe(page, selector, right=0, down=0):
    """A real finger's path from an element's middle, which the browser may take for a scroll."""
    page.locator(selector).scroll_into_view_if_needed()
    area, session = box(page, selector), page.context.new_cdp_session(page)
    x, y = area["x"] + area["width"] / 2, area["y"] + area["height"] / 2
    for i in range(11):
        points = [{"x": x + right * i / 10, "y": y + down * i / 10}]
        kind = "touchMove" if i else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_timeout(150)  # A finger that rests before it lifts doesn't fling the page.
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("device", [{}, PROJECTOR, PHONE], ids=["laptop", "projector", "phone"])
def test_a_pick_and_play_move_nothing_that_stays(visit, device):
    lab = visit(**device).press("Step", 8)
    page, parts = lab.page, ("#diagram", "#explanation", "#explain .tabs")
    before = [box(page, part) for part in parts], box(page, "#explain-body")["y"]
    for key in ("b1.1", "b2.0", "value.1.2", "loss"):
        page.locator(f'[data-pick="{key}"]').click()
        assert ([box(page, part) for part in parts], box(page, "#explain-body")["y"]) == before
    lab.press("Play")
    assert box(page, "#diagram") == pytest.approx(before[0][0], abs=0.5)
    assert seen_height(page, "#loss-chart") >= 200
    lab.press("Pause")
    assert [box(page, part) for part in parts] == before[0]


def test_the_wide_curve_stays_under_a_drag_that_pauses_play(visit):
    lab = visit().press("Play")
    lab.wait_for("lab.state.run.step > 300")
    wide, mouse = box(lab.page, "#loss-chart"), lab.page.mouse
    mouse.move(wide["x"] + wide["width"] / 2, wide["y"] + 50)
    mouse.down()
    assert box(lab.settle().page, "#loss-chart") == wide
    mouse.move(wide["x"], wide["y"] + 50)
    mouse.up()
    assert (lab.settle().text("updates"), lab.text("stage")) == ("0", "Batch")
    assert lab.page.locator("#results #loss-chart").is_visible()


def test_the_skip_link_leads_to_the_tabs_and_no_tip_covers_what_is_watched(visit):
    lab = visit("#net.hidden=3")
    page = lab.page
    page.keyboard.press("Tab")
    assert is_seen_whole(page, "a:focus")
    page.keyboard.press("Enter")
    assert (page.locator("[role=tab]:focus").inner_text(), page.url[-2:]) == ("Explain", "=3")

    parts = ("#strip", "#diagram", "#explain-body", ".plane", "#loss-chart", "#readouts")
    watched = {part: box(page, part) for part in parts}
    controls = ("#step", "#play", "#rate-slider", "#strip .backward", "#samples button")
    for control in (*controls, "#explain [role=tab]", "#prediction button"):
        page.locator(control).first.focus()
        tip = page.wait_for_selector("#tip").bounding_box()
        assert [part for part in parts if overlap(tip, watched[part])] == [], control
    for key in ("W1.0.0", "value.1.1", "loss"):
        page.locator(f'[data-pick="{key}"]').hover()
        page.evaluate("new Promise(requestAnimationFrame)")
        card = page.wait_for_selector(".hover-card").bounding_box()
        assert [part for part in parts if overlap(card, watched[part])] == [], key


def test_a_click_puts_a_tip_away_for_as_long_as_the_pointer_stays(visit):
    lab = visit().press("Step")
    lab.page.clock.install()
    lab.press("Play").page.locator("#play i").hover()
    lab.page.clock.run_for(1000)
    assert lab.page.locator("#tip").is_hidden()
    lab.page.locator("#reset").hover()
    lab.page.wait_for_selector("#tip")


@pytest.mark.parametrize("fragment", ["", "#net.hidden=8,8,8,8,8,8"], ids=["default", "deep"])
def test_a_phone_shows_the_stage_its_layer_and_its_formula_after_each_step(visit, fragment):
    lab = visit(fragment, **PHONE, reduced_motion="reduce")
    page = lab.page
    assert all(chip.strip() for chip in page.locator("#strip button").all_inner_texts())
    page.evaluate("scrollTo(0, 5000)")
    for _ in range(10):
        lab.button("Step").tap()
        stage = lab.settle().text("stage")
        assert min(seen_height(page, "#diagram"), seen_height(page, "#explain")) >= 200, stage
        shown = ["#strip [aria-current]", "#explain .formula"]
        if "Loss" not in stage and stage != "Update":
            shown.append("#diagram :is(.fresh-value, .fresh-gradient):visible")
        assert [part for part in shown if not is_seen_whole(page, part)] == [], stage
        assert page.locator("#tip").is_hidden()


def test_a_scroll_edits_nothing_and_a_sideways_drag_still_does(visit):
    lab = visit(**PHONE)
    lab.evaluate("lab.travel(50, 9)")
    page, before = lab.settle().page, lab.evaluate("lab.state.run")
    bias = '[data-pick="b1.1"]'
    page.locator(bias).tap()
    for part in (bias, "#rate-slider", "#preview canvas", "#loss-chart", "#time"):
        page.locator(part).scroll_into_view_if_needed()
        start = page.evaluate("scrollY")
        swipe(page, part, right=6, down=-100)
        assert lab.settle().evaluate("lab.state.run") == before, part
        assert page.evaluate("scrollY") > start, part
    swipe(page, "#preview canvas", right=-80)
    assert lab.settle().evaluate("lab.state.run.spec.train.lr") < 0.01
    page.locator("#rate-slider").tap()  # Its middle is 10 to the power of −1.5.
    assert lab.settle().evaluate("lab.state.run.spec.train.lr") == pytest.approx(0.0316, rel=0.2)
    swipe(page, "#rate-slider", right=60)
    assert lab.settle().evaluate("lab.state.run.spec.train.lr") > 1


def questions():
    """Each built-in lesson's step with the most to answer."""
    for path in sorted(LESSONS.glob("*.toml")):
        steps = tomllib.loads(path.read_text(encoding="utf-8"))["step"]
        sizes = [len(step.get("numbers", step.get("choices", ()))) for step in steps]
        yield f"lesson={path.stem}&step={sizes.index(max(sizes)) + 1}"


@pytest.mark.parametrize(
    ("prefix", "device"), [("#", PHONE), ("#embed&", {"viewport": FRAME})], ids=["phone", "frame"]
)
def test_a_lesson_shows_its_network_question_and_button_together(visit, prefix, device):
    lab = visit(prefix, **device)
    for address in questions():
        lab.page.evaluate("document.querySelector('#lesson .step')?.remove()")
        lab.page.evaluate("(hash) => (location.hash = hash)", prefix + address)
        lab.page.wait_for_selector("#lesson legend")
        is_graph = lab.evaluate("lab.state.program || lab.state.tab === 'graph'")
        drawing = ".graph-scroll" if is_graph else "#diagram"
        lab.page.wait_for_selector(drawing)
        parts = (drawing, "#lesson legend", "#lesson .actions .primary")
        assert [part for part in parts if not is_seen_whole(lab.settle().page, part)] == [], address
        assert seen_height(lab.page, drawing) >= 200, address


def test_a_lessons_hint_and_result_leave_a_phones_page_where_it_is(visit):
    lab = visit("#lesson=3-by-hand&step=2", **PHONE)
    lab.page.wait_for_selector("#lesson .blank")
    lab.page.eval_on_selector_all("#lesson input", "all => all.forEach(each => each.value = 9)")
    for name, shown in (("Check", "#lesson [data-mark=wrong]"), ("Show me", "#lesson .claims")):
        lab.button(name).dispatch_event("click")  # Playwright's own would scroll.
        lab.page.wait_for_selector(shown)
        assert is_seen_whole(lab.settle().page, "#diagram"), name


def test_an_embedded_lesson_never_scrolls_its_host(browser, server):
    host = browser.new_page(viewport={"width": 1000, "height": 500})
    source = f"{server.url}#embed&lesson=6-rate&step=2"
    html = f'<iframe src="{source}" width="900" height="560" style="margin: 400px 0"></iframe>'
    host.route("**/article", lambda route: route.fulfill(body=html, content_type="text/html"))
    host.goto(f"{server.url}article")
    frame = host.frame_locator("iframe")
    frame.locator("body[data-settled]").wait_for()
    # Playwright's own click would scroll.
    frame.locator("#lesson .actions .primary").dispatch_event("click")
    frame.locator("#lesson .claims").wait_for()
    assert frame.locator("html").evaluate("(html) => html.scrollTop") > 0  # To the prediction.
    frame.get_by_role("button", name="Next").dispatch_event("click")
    frame.locator("#lesson .claims").wait_for(state="detached")
    assert host.evaluate("scrollY") == 0
    host.close()
