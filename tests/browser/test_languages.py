"""The page in Chinese, and changing the language under a run."""

import json
import re

import pytest
from playwright.sync_api import expect

from scripts.translations import VALUE, catalogue, english
from tests.browser.page import PHONE

CHINESE = catalogue("zh")
NAME_IN_CODE = re.compile(r"[a-z]+(_\w+|\[|\.py)", re.ASCII)
WORD = re.compile(r"[A-Za-z]{3,}")


def words_of(sentences):
    return {word.lower() for text in sentences for word in WORD.findall(VALUE.sub(" ", text))}


# What the translation itself keeps is code, a key or a proper name.
ONLY_ENGLISH = words_of(english().values()) - words_of(CHINESE.values())
NOTE_CANVAS_TEXT = """window.painted = new Set();
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        painted.add(text);
        return fillText.call(this, text, ...rest);
    };"""
TEXTS = """() => {
    const code = "script, style, noscript, code, pre, kbd, mi, textarea, [lang]:not(html)";
    const nodes = [...document.body.querySelectorAll("*")].filter((node) => !node.closest(code));
    const spoken = ["aria-label", "aria-valuetext", "data-tip", "title", "placeholder", "alt"];
    return [...painted, ...nodes.flatMap((node) => [
        ...[...node.childNodes].filter((each) => each instanceof Text).map((each) => each.data),
        ...spoken.map((name) => node.getAttribute(name) ?? ""),
    ])];
}"""


class Reader:
    """Goes from screen to screen, and keeps each text that has an English word in it."""

    def __init__(self, visit, fragment=""):
        self.lab = visit(f"#lang=zh{fragment}")
        self.page, self.english = self.lab.page, set()
        self.page.evaluate(f"() => {{ {NOTE_CANVAS_TEXT} }}")
        self.read()

    def read(self):
        self.lab.settle()
        expect(self.page.locator("[aria-busy=true]:visible")).to_have_count(0, timeout=60_000)
        # A layer goes by the name of its class, or by the start of that.
        kinds = self.lab.evaluate("lab.state.scene.layers.map(({ kind }) => kind.toLowerCase())")
        foreign = ONLY_ENGLISH - {kind[:end] for kind in kinds for end in range(len(kind) + 1)}
        texts = {NAME_IN_CODE.sub(" ", text) for text in self.page.evaluate(TEXTS)}
        self.english |= {text for text in texts if words_of([text]) & foreign}

    def click(self, selector):
        self.page.locator(selector).first.click()
        self.read()

    def click_each(self, selector):
        expect(self.page.locator(selector).first).to_be_visible()
        for control in self.page.locator(selector).all():
            control.click()
            self.read()

    def walk_an_update(self):
        for cursor in range(self.lab.evaluate("lab.state.scene.stages.length")):
            self.lab.evaluate(f"lab.goToStage({cursor})")
            self.read()

    def show_each_view(self):
        menu = self.page.locator("#views select").first
        for index in range(menu.locator("option").count()):
            menu.select_option(index=index)
            self.read()


def test_no_english_is_left_on_the_networks_page_or_in_its_dialogs(visit):
    reader = Reader(visit, "&train.lr=90")
    reader.walk_an_update()
    reader.lab.evaluate("lab.travel(300)")
    reader.read()
    reader.show_each_view()
    reader.lab.evaluate("lab.goToStage(6)")
    reader.click_each("#explain [role=tab]")
    reader.click("#step-into")
    reader.click("#step-into")
    reader.click_each("#settings summary")
    for item in ("recent", "export", "forget"):
        reader.click("#file-menu [popovertarget]")
        reader.click(f"[data-item={item}]")
        expect(reader.page.locator("dialog")).to_be_visible()
        reader.read()
        reader.page.keyboard.press("Escape")
    reader.click("#file-menu > button")
    assert reader.english == set()


@pytest.mark.both_doors
def test_no_english_is_left_on_the_other_pages_or_in_a_table(visit):
    reader = Reader(visit)
    reader.click("[data-page=compare]")
    reader.click_each("#compare [role=tab]")
    reader.click_each("#pages button")
    reader.page.evaluate("location.hash = 'lesson=11-wrong-line&step=3'")
    expect(reader.page.locator("#lesson")).to_contain_text(CHINESE["lessons/wrong-line.title"])
    reader.read()
    reader.page.evaluate("location.hash = 'data.name=iris'")
    rows = "".join(f"{n};{n % 7},5;{'甲乙'[n % 2]}\n" for n in range(30))
    with reader.page.expect_file_chooser() as chooser:
        reader.page.locator("#settings").get_by_role("button", name="文件").first.click()
    file = {"name": "表.csv", "mimeType": "text/csv", "buffer": f"号;长;类\n{rows}".encode()}
    chooser.value.set_files(file)
    expect(reader.page.locator("dialog th.is-target")).to_be_visible()
    reader.read()
    assert reader.english == set()


@pytest.mark.parametrize("example", ["mnist-cnn", "sort-gpt"])
def test_no_english_is_left_with_images_or_tokens(visit, example):
    reader = Reader(visit, f"&example={example}")
    reader.walk_an_update()
    reader.show_each_view()
    reader.lab.evaluate("lab.goToStage(1)")
    reader.click_each("#explain [role=tab]")
    assert reader.english == set()


def shown(lab):
    return lab.settle().evaluate("[lab.state.run, lab.state.cursor, lab.state.history.changes]")


def language_of(lab):
    return expect(lab.page.locator("html"))


def test_the_menu_and_the_address_change_the_language_and_keep_the_run(visit):
    lab = visit("#net.hidden=5")
    lab.evaluate("lab.travel(30)")
    lab.settle().type_rate("0.3")
    before = shown(lab.press("Step", 3))
    lab.page.get_by_label("Language", exact=True).select_option("zh")
    language_of(lab).to_have_attribute("lang", "zh")
    assert shown(lab) == before
    assert "正向传播" in lab.text("stage")
    lab.page.evaluate("location.hash = 'lang=en'")
    language_of(lab).to_have_attribute("lang", "en")
    assert shown(lab) == before
    # The menu's choice is the one that lasts.
    lab.page.goto(lab.url)
    language_of(lab).to_have_attribute("lang", "zh")
    assert shown(lab) == before


def change_language(lab, code):
    lab.page.locator("#language").select_option(code)
    language_of(lab).to_have_attribute("lang", code)
    return lab.settle()


@pytest.mark.both_doors
def test_what_was_being_looked_at_comes_back_in_the_other_language(visit):
    lab = visit().press("Step", 6)
    looks = {"pick": {"kind": "loss"}, "until": {"kind": "update", "value": 9}}
    lab.evaluate(f"lab.store.set({json.dumps(looks)})")
    lab.page.locator("#speed").select_option("fast")
    lab.page.locator("#views select").select_option("confusion")
    lab.page.get_by_role("tab", name="Chain rule").click()
    lab.press("Compare").page.get_by_role("tab", name="Pinned runs").click()
    change_language(lab, "zh")
    expect(lab.page.locator("#compare [aria-selected=true]")).to_have_text("固定的实验")
    lab.wait_for("lab.state.tab === 'chain'")
    assert lab.evaluate("{ pick: lab.state.pick, until: lab.state.until }") == looks
    expect(lab.page.locator("#speed")).to_have_value("fast")
    expect(lab.page.locator("#views select")).to_have_value("confusion")


def test_a_lessons_answer_comes_back_in_the_other_language_and_only_in_its_step(visit):
    lab = visit("#lesson=3-by-hand&step=1")
    field = lab.page.locator("#lesson input").first
    field.fill("0.138")
    change_language(lab, "zh")
    expect(field).to_have_value("0.138")
    lab.press("全部课程")
    change_language(lab, "en")
    lab.page.locator("[data-lesson='3-by-hand']").click()
    expect(field).to_have_value("")


def test_back_and_forgetting_leave_the_language_alone(visit):
    lab = visit("#lang=en", locale="zh-CN")
    lab.evaluate("lab.travel(30)")
    before = shown(lab)
    lab.page.evaluate("location.hash = 'net.hidden=6'")
    lab.wait_for("lab.state.run.spec.net.hidden[0] === 6")
    change_language(lab, "zh").page.go_back()
    lab.wait_for("lab.state.run.step === 30")
    assert shown(lab) == before
    language_of(lab).to_have_attribute("lang", "zh")
    lab.page.evaluate("location.hash = 'lang=en'")
    language_of(lab).to_have_attribute("lang", "en")
    lab.settle().choose("Forget my data")
    lab.page.locator("dialog .primary").click()
    expect(lab.page.locator("#notices")).to_contain_text("deleted")


def test_the_language_follows_the_browser_unless_the_address_names_one(visit):
    lab = visit(locale="zh-CN", **PHONE)
    language_of(lab).to_have_attribute("lang", "zh")
    assert lab.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert lab.serious_findings() == []
    lab.page.evaluate("location.hash = 'net.hidden=7&lang=en'")
    language_of(lab).to_have_attribute("lang", "en")
    assert shown(lab)[0]["spec"]["net"]["hidden"] == [7]
    lab.page.evaluate("location.hash = 'net.hidden=6'")
    lab.wait_for("lab.state.run.spec.net.hidden[0] === 6")
    lab.page.reload()
    language_of(lab.settle()).to_have_attribute("lang", "en")


def test_a_run_that_is_not_stored_is_not_lost_to_another_language(visit):
    lab = visit("#embed=diagram")
    lab.evaluate("lab.travel(30)")
    before = shown(lab)
    lab.page.evaluate("location.hash += '&lang=zh'")
    expect(lab.page.locator("#notices")).to_contain_text("isn't stored")
    assert shown(lab) == before
    lab.button("Change it anyway").click()
    language_of(lab).to_have_attribute("lang", "zh")
