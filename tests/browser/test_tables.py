"""Bringing a table to the page, changing how it is read, and training on it."""

import io
import re

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.browser.page import PHONE
from tests.release.recorded import FIXTURES
from tests.servers import free_port, running
from tests.tables.files import FRUIT, HEADER, text_of, workbook_of

TEXT = text_of([HEADER, *FRUIT])


def choose(lab, content, name="fruit.csv"):
    content = content.encode() if isinstance(content, str) else content
    with lab.page.expect_file_chooser() as chooser:
        lab.button("Your file…").click()
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})
    return lab.page.get_by_role("dialog", name=name)


def use(lab):
    lab.button("Use this table").click()
    lab.wait_for("lab.state.run.spec.data.name === 'table' && !document.querySelector('dialog')")
    return lab.settle()


def field(dialog, label):
    return dialog.get_by_role("combobox", name=label, exact=True)


@pytest.mark.both_doors
def test_a_chosen_file_trains_under_its_own_names(visit):
    lab = visit("#data.name=table")
    expect(lab.page.get_by_role("alert")).to_contain_text("is missing")
    dialog = choose(lab, TEXT)
    expect(dialog).to_contain_text("24 rows and 3 features")
    expect(dialog.locator("th.is-target")).to_contain_text(f"{len({r[3] for r in FRUIT})} classes")
    assert lab.serious_findings() == []
    expect(use(lab).page.get_by_role("alert")).to_have_count(0)
    for name in ("length", "colour = red", "plum"):
        expect(lab.page.get_by_test_id("diagram")).to_contain_text(name)
    before = float(lab.text("loss"))
    assert float(lab.press("Step", 2).play_until(200).text("loss")) < before


def test_a_table_that_is_used_again_unchanged_keeps_its_run(visit):
    lab = visit()
    choose(lab, TEXT)
    use(lab).press("Finish batch").press("Columns and target…")
    assert use(lab).text("updates") == "1"


def test_roles_target_and_task_can_be_changed_and_seen_again(visit):
    lab = visit()
    dialog = choose(lab, TEXT)
    field(dialog, "Role of colour").select_option("ignored")
    field(dialog, "Task").select_option("regression")
    expect(dialog.get_by_role("alert")).to_contain_text("holds text")
    expect(lab.button("Use this table")).to_be_disabled()
    field(dialog, "Target").select_option(label="mass")
    expect(dialog).to_contain_text("Learnt standardised")
    use(lab)
    table = lab.evaluate("lab.state.run.spec.data.table")
    assert table["roles"] == ["feature", "target", "ignored", "feature"]
    assert table["task"] == "regression"
    lab.button("Columns and target…").click()
    expect(field(dialog, "Role of colour")).to_have_value("ignored")


def test_the_dialog_asks_for_the_target_unless_the_file_names_it(visit):
    lab = visit()
    dialog = choose(lab, TEXT)
    expect(dialog).to_contain_text("so fruit is only a guess")
    expect(field(dialog, "Target")).to_be_focused()
    expect(field(dialog, "Target")).not_to_have_attribute("data-tip", re.compile(""))
    field(dialog, "Role of mass").select_option("ignored")
    expect(dialog).to_contain_text("2 features")
    expect(dialog).to_contain_text("so fruit is only a guess")
    field(dialog, "Target").select_option(label="colour")
    expect(dialog).to_contain_text("You chose colour")
    lab.page.keyboard.press("Escape")
    dialog = choose(lab, TEXT.replace("fruit", "target"), "plain.csv")
    expect(dialog).to_contain_text("24 rows")
    expect(dialog).not_to_contain_text("Which column")


def test_an_outlying_row_is_shown_and_dropped_and_the_error_is_in_the_targets_units(visit):
    rows = [[i * 37 % 60 / 10, 100 * (i % 2) + 0.5 + i % 3] for i in range(60)]
    rows[30][1] = 90_000
    lab = visit()
    dialog = choose(lab, text_of([["size", "cost"], *rows]))
    expect(dialog.locator("tr.outlying")).to_contain_text("90000")
    expect(dialog).to_contain_text(f"Mean {sum(cost for _, cost in rows) / 60:.6g}.")
    expect(lab.button("Drop row 61")).to_be_visible()
    lab.button("Drop row 32").click()
    expect(dialog).to_contain_text("59 rows")
    assert use(lab).evaluate("lab.state.run.spec.data.table.dropped") == [32]
    # Guessing the mean of costs that are about 0 or 100 is wrong by about 50.
    pattern = r"RMS error [\d.]+ in the target's units \(guessing (4[89]|5[0-4])\."
    expect(lab.page.locator("#loss-note")).to_contain_text(re.compile(pattern))
    lab.button("Columns and target…").click()
    lab.button("Drop row 32").click()
    expect(dialog).to_contain_text("60 rows")


def test_another_target_keeps_the_users_network_and_rate(visit):
    lab = visit()
    dialog = choose(lab, TEXT)
    use(lab).evaluate(
        "lab.set({'net.hidden': [5, 3], 'net.activation': 'relu', 'train.lr': 0.002})"
    )
    lab.settle().button("Columns and target…").click()
    field(dialog, "Target").select_option(label="mass")
    expect(dialog).to_contain_text("6 → 5 → 3 → 1")
    spec = use(lab).evaluate("lab.state.run.spec")
    assert (spec["net"]["hidden"], spec["net"]["activation"]) == ([5, 3], "relu")
    assert (spec["train"]["lr"], spec["net"]["loss"]) == (0.002, "squared_error")


@pytest.mark.both_doors
def test_a_refused_sheet_leaves_a_way_to_the_others(visit):
    book = openpyxl.load_workbook(io.BytesIO(workbook_of(Notes=[], Fruit=[HEADER, *FRUIT])))
    book["Fruit"].sheet_state = "hidden"  # So that the reader doesn't turn to it by itself.
    book.save(file := io.BytesIO())
    dialog = choose(visit(), file.getvalue(), "fruit.xlsx")
    expect(dialog.get_by_role("alert")).to_be_visible()
    field(dialog, "Sheet").select_option("Fruit")
    expect(dialog).to_contain_text("24 rows and 3 features")


def test_a_run_whose_table_was_misread_says_so_when_it_opens(visit):
    lab = visit()
    lab.page.set_input_files("#table-file", FIXTURES.with_name("misread") / "totals.json")
    expect(lab.page.get_by_role("alert")).to_contain_text("no longer read as it was")
    assert lab.settle().text("updates") == "3"


def test_the_dialog_goes_on_when_the_server_comes_back(visit):
    lab = visit()
    dialog = choose(lab, TEXT)
    expect(dialog).to_contain_text("classes")
    lab.page.route("**/api/tables/**", lambda route: route.abort())
    field(dialog, "Target").select_option(label="mass")
    expect(dialog.get_by_role("alert")).to_be_visible()
    lab.page.unroute("**/api/tables/**")
    expect(dialog).to_contain_text("Learnt standardised")
    expect(lab.button("Use this table")).to_be_enabled()


@pytest.mark.both_doors
def test_the_header_row_and_the_encoding_can_be_changed(visit):
    lab = visit()
    dialog = choose(lab, TEXT.replace("length", "długość").encode("cp852"))
    field(dialog, "Encoding").select_option("utf-8")
    expect(dialog.get_by_role("alert")).to_contain_text("Row 1 isn't valid utf-8")
    field(dialog, "Encoding").select_option("cp850")
    expect(dialog).to_contain_text("długość".encode("cp852").decode("cp850"))
    field(dialog, "Header row").select_option("0")
    expect(dialog).to_contain_text("25 rows")


@pytest.mark.parametrize(
    "event",
    [
        """data.items.add(new File([text], "fruit.tsv"));
        dispatchEvent(new DragEvent("drop", { dataTransfer: data }));""",
        """data.setData("text/plain", text);
        dispatchEvent(new ClipboardEvent("paste", { clipboardData: data }));""",
    ],
    ids=["dropped", "pasted"],
)
def test_cells_can_be_dropped_or_pasted(visit, event):
    lab = visit()
    script = f"(text) => {{ const data = new DataTransfer(); {event} }}"
    lab.page.evaluate(script, text_of([HEADER, *FRUIT], "\t"))
    expect(lab.page.get_by_role("dialog")).to_contain_text("24 rows and 3 features")


def test_a_file_that_cannot_be_read_says_why_and_keeps_the_run(visit):
    lab = visit().press("Finish batch")
    dialog = choose(lab, TEXT.replace("5.25", "5,25", 1))
    expect(dialog.get_by_role("alert")).to_contain_text("Row 4 has more than")
    lab.page.keyboard.press("Escape")
    assert lab.text("updates") == "1"


def test_names_that_look_like_markup_stay_text(visit):
    names = ["<img src=x onerror=alert(1)>", '<a href="x">y</a>', '"""', "=1+1"]
    rows = [[*row[:3], f"<img src={row[3]}>"] for row in FRUIT]
    lab, markup = visit(), "img[src='x'], img[src='fig'], a[href='x'], a[*|href='x']"
    dialog = choose(lab, text_of([names, *rows]), "<img src=x>.csv")
    for name in names:
        expect(dialog.locator("thead")).to_contain_text(name)
    assert lab.page.evaluate("(q) => document.querySelectorAll(q).length", markup) == 0
    use(lab).press("Step", 2)
    expect(lab.page.get_by_test_id("diagram")).to_contain_text("<img src")
    assert lab.page.evaluate("(q) => document.querySelectorAll(q).length", markup) == 0


def test_a_run_goes_on_after_a_restart_with_two_workers(visit):
    port = free_port()
    with running(port=port) as first:
        lab = visit(url=first.url)
        choose(lab, TEXT)
        use(lab).press("Finish batch", 3)
        loss = lab.text("loss")
        lab.press("Reset")
    with running("serve", "--workers", "2", port=port):
        assert lab.press("Finish batch", 3).text("loss") == loss
        assert lab.play_until(300).evaluate("lab.state.notice") is None


def test_the_preview_fits_a_phone(visit):
    lab = visit(**PHONE)
    dialog = choose(lab, TEXT)
    expect(dialog).to_contain_text("24 rows")
    expect(lab.button("Use this table")).to_be_in_viewport(ratio=1)
    assert dialog.evaluate("(node) => node.scrollWidth <= node.clientWidth")
