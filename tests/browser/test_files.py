"""Save, Open, autosave, Share and Export, as the page does them."""

import json
import struct
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from backprop_lab.storage.saved import saved_at_start
from backprop_lab.wire import to_json
from tests.browser.page import PHONE, LabPage
from tests.chromium import CLASSROOM
from tests.files.cases import HOSTILE, command, csv_bytes, imported, on_table
from tests.files.test_saved import KEPT, SAMPLE, changed
from tests.servers import running

RUN_KEYS = ("format", "spec", "step", "epoch", "position", "params", "optimizer")
STORED = """(async () => {
    const { storedRun } = await import(new URL('static/files/database.js', location.href));
    return (await storedRun(history.state.run))?.moment.step;
})()"""


@pytest.fixture(scope="module")
def plain_http():
    with running("serve", "--allow-host", CLASSROOM) as server:
        yield f"http://{CLASSROOM}:{server.port}/"


def go(lab, *intents):
    for intent in intents:
        lab.evaluate(f"void lab.{intent}")
        lab.settle()
    return lab


def worked(lab):
    """A run with a change of rate and an edited weight in its past, stopped at a stage."""
    intents = ["travel(40)", "set({'train.lr': 0.3})", "travel(70)", "edit('W1', [0, 1], 2.5)"]
    return go(lab, *intents, "travel(120, 3)", "store.set({sample: 4})")


def place(lab):
    return lab.evaluate("{run: lab.state.run, cursor: lab.state.cursor, sample: lab.state.sample}")


def past(lab):
    return json.loads(lab.evaluate("JSON.stringify(lab.state.history)")) | {"checkpoints": None}


def downloaded(lab, button):
    with lab.page.expect_download() as started:
        lab.choose(button) if button == "Save" else lab.button(button).click()
    return started.value.path()


def open_file(lab, content, name="mine.json"):
    with lab.page.expect_file_chooser() as chooser:
        lab.choose("Open")
    chooser.value.set_files({"name": name, "mimeType": "application/json", "buffer": content})
    lab.wait_for("lab.state.notice && !lab.state.notice.text.startsWith('Opening')")
    return lab.settle()


def reload(lab):
    lab.page.reload()
    return lab.settle()


def edit_and_leave(lab, leave):
    """Both in one task, so that nothing can be written in between."""
    with lab.page.expect_event("load"):
        lab.evaluate(f"void setTimeout(() => {{ lab.edit('b2', [1], -4); {leave}; }}, 100)")
    lab.settle()


def stored(lab, step):
    lab.wait_for(f"await {STORED} === {step}")
    return lab


def pinned_runs(lab):
    lab.button("Compare").click()
    lab.page.get_by_role("tab", name="Pinned runs").click()
    return lab


def pin(lab):
    pinned_runs(lab).button("Pin this run").click()
    # Transactions run in order, so this one ends after the pin is stored.
    lab.evaluate(f"void await {STORED}")
    return lab


def forget(lab):
    lab.choose("Forget my data")
    lab.button("Forget my data").click()
    expect(lab.page.locator("#notices")).to_contain_text("are deleted", timeout=60_000)
    return lab.settle()


def second_tab(lab, fragment=""):
    other = LabPage(lab.page.context.new_page())
    other.page.goto(lab.url + fragment)
    return other.settle()


def link(lab, name="Link to this moment"):
    lab.button("Share").click()
    return lab.page.get_by_label(name).input_value()


@pytest.mark.parametrize("fragment", ["", "#net.hidden=32,32&train.optimizer=adam&net.dropout=0.2"])
@pytest.mark.both_doors
def test_a_saved_file_goes_on_bit_for_bit_with_its_history(visit, fragment):
    first = worked(visit(fragment))
    second = open_file(visit(), downloaded(first, "Save").read_bytes())
    assert (place(second), past(second)) == (place(first), past(first))
    for step in (200, 55):
        assert place(go(second, f"travel({step})")) == place(go(first, f"travel({step})"))


def test_a_file_goes_from_the_page_to_the_command_line_and_back(visit, tmp_path):
    lab = open_file(visit(), SAMPLE.read_bytes())
    (tmp_path / "a.json").write_bytes(downloaded(go(lab, "travel(48)"), "Save").read_bytes())
    done = command("train", "a.json", "--epochs", 5, "--out", "b.json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    other = open_file(visit(), (tmp_path / "b.json").read_bytes())
    step = place(other)["run"]["step"]
    assert step > 48
    assert place(other) == place(go(lab, f"travel({step})"))
    assert past(other) == past(lab)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (changed(format=3), "is in format 3"),
        (changed()[:900], "is damaged"),
        (b"", "isn't a saved"),
        (changed(spec={"train": {"l2": -1}}), "is damaged. The setting “L2 penalty” can't be -1."),
    ],
    ids=["newer", "cut short", "empty", "bad setting"],
)
def test_a_bad_file_is_refused_by_name_and_the_run_is_kept(visit, content, cause):
    lab = go(visit(), "travel(30)")
    before = place(lab)
    open_file(lab, content, "<b>mine.json")
    expect(lab.page.get_by_role("alert")).to_contain_text(f"'<b>mine.json' {cause}")
    assert place(lab) == before


def test_a_file_over_the_limit_is_refused_without_being_sent(visit, tmp_path):
    lab, requests = visit(), []
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(300 << 20)
    lab.page.on("request", lambda request: "api/open" in request.url and requests.append(request))
    with lab.page.expect_file_chooser() as chooser:
        lab.choose("Open")
    chooser.value.set_files(tmp_path / "huge.json")
    expect(lab.page.get_by_role("alert")).to_contain_text("'huge.json' is 300 MB, and the limit")
    assert requests == []


def test_save_works_while_the_server_is_away(visit):
    lab = go(visit(), "travel(30)")
    lab.page.context.set_offline(True)
    assert json.loads(downloaded(lab, "Save").read_bytes())["step"] == 30


def test_a_reload_loses_nothing_even_straight_after_a_change(visit, plain_http):
    lab = worked(visit(url=plain_http))
    edit_and_leave(lab, "location.reload()")
    twin = go(worked(visit()), "edit('b2', [1], -4)")
    assert (place(lab), past(lab)) == (place(twin), past(twin))
    assert place(go(reload(lab), "travel(55)")) == place(go(twin, "travel(55)"))


def test_a_reload_keeps_weights_too_large_for_session_storage(visit):
    lab = stored(go(visit("#net.hidden=400,400&train.optimizer=adam"), "travel(2)"), 2)
    before = place(go(lab, "set({'train.lr': 0.002})", "travel(4, 2)"))
    assert place(reload(lab)) == before


@pytest.mark.parametrize("hidden", ["4", "200,200"])
def test_a_reload_in_mid_play_keeps_every_update_that_was_shown(visit, hidden):
    lab = visit(f"#net.hidden={hidden}&train.optimizer=adam").press("Play")
    lab.wait_for("lab.state.run.step >= 6")
    lab.evaluate("void lab.set({'train.lr': 0.00123})")
    lab.wait_for("lab.state.run.step > lab.state.history.changes[0].step")
    with lab.page.expect_event("load"):
        shown = lab.evaluate("(setTimeout(() => location.reload()), lab.state.run)")
    assert int(lab.settle().text("updates")) >= shown["step"]
    assert place(go(lab, f"travel({shown['step']})"))["run"] == shown


def test_a_reload_after_a_new_set_up_or_reset_does_not_bring_back_the_old_run(visit):
    lab = stored(go(visit(), "travel(30)"), 30)
    assert reload(lab.press("Reset")).text("updates") == "0"
    go(lab, "travel(30)", "set({'net.hidden': [6]})")
    run = place(reload(lab))["run"]
    assert (run["step"], run["spec"]["net"]["hidden"]) == (0, [6])


def test_a_reload_that_began_at_the_former_address_brings_back_the_run_on_screen(visit):
    lab = go(visit(), "travel(30)", "set({'net.hidden': [6]})")
    lab.wait_for("location.hash.includes('net.hidden=6')")
    lab.page.add_init_script("history.replaceState(null, '', location.pathname)")
    assert place(reload(lab))["run"]["spec"]["net"]["hidden"] == [6]


def test_a_reload_loses_nothing_when_the_address_is_rewritten_as_it_begins(visit):
    lab = go(visit("#net.hidden=5"), "travel(30)")
    with lab.page.expect_event("load"):
        lab.page.evaluate("""() => {
            location.reload();
            history.replaceState(history.state, "", "#net.hidden=5&train.lr=1");
        }""")
    assert lab.settle().text("updates") == "30"


def test_a_table_outlasts_a_reload_and_a_restart_even_behind_a_lesson_or_a_pin(visit):
    with running() as first:
        labs = [stored(open_file(visit(url=first.url), SAMPLE.read_bytes()), 40) for _ in range(3)]
        plain, learning, pinning = labs
        learning.page.goto(f"{first.url}#lesson=5-spiral")
        learning.wait_for("lab.state.run.spec.data.name === 'spiral'")
        go(pin(pinning), "start({})")
    kept = {key: KEPT[key] for key in RUN_KEYS}
    with running(port=first.port):
        reload(learning).button("Network").click()
        pinned_runs(reload(pinning)).button("Open Run A in the debugger").click()
        for lab in (learning, pinning, reload(plain)):
            assert place(lab.settle())["run"] == kept
            assert json.loads(downloaded(lab, "Save").read_bytes())["file"] == KEPT["file"]


def test_pins_outlast_a_reload_until_they_are_removed_or_forgotten(visit):
    lab = pin(pin(worked(visit())).press("Finish batch"))
    table = lab.page.get_by_role("group", name="Runs")
    expect(table.locator("thead th")).to_have_text(["Run A", "Run B"])
    figures = table.text_content()
    pinned_runs(reload(lab))
    assert table.locator("table").text_content() == figures
    lab.button("Remove Run A").click()
    expect(lab.page.locator("#notices")).to_contain_text("Run A")
    assert lab.press("Network").page.locator("#notices").inner_text() == ""
    pinned_runs(reload(lab))
    expect(table.locator("thead th")).to_have_text(["Run B"])
    forget(lab)
    pinned_runs(reload(lab))
    expect(table.locator("thead th")).to_have_text(["Now"])


def test_a_fresh_tab_starts_clean_and_each_tab_keeps_its_own_run(visit):
    lab = stored(go(visit(), "travel(30)"), 30)
    other = second_tab(lab)
    assert other.text("updates") == "0"
    stored(go(other, "travel(7)"), 7)
    assert (reload(lab).text("updates"), reload(other).text("updates")) == ("30", "7")


def test_a_fresh_tab_does_not_touch_indexeddb(visit):
    assert visit().page.evaluate("indexedDB.databases()") == []


@pytest.mark.parametrize("query", ["", "?loaded-afresh"])
def test_a_link_wins_over_the_autosave_and_offers_the_way_back(visit, query):
    lab = worked(visit())
    before = place(lab)
    lab.page.goto(f"{lab.url}{query}#net.hidden=7")
    lab.wait_for("lab.state.run?.spec.net.hidden[0] === 7")
    stored(go(lab, "travel(9)"), 9)
    lab.button("Return to my run").click()
    lab.wait_for("lab.state.run.step === 120")
    assert place(lab.settle()) == before


def test_a_notice_about_a_run_goes_with_that_run(visit):
    lab = go(visit(), "travel(30)")
    notices = lab.page.locator("#notices")
    lab.page.goto(f"{lab.url}#lesson=7-xor")
    lab.page.wait_for_selector("#lesson .step")
    lab.press("Network")
    expect(notices).to_contain_text("as you left it")
    lab.page.goto(f"{lab.url}#net.hidden=7")
    expect(notices).to_contain_text("This run is the link's")
    go(lab, "undo()")
    assert notices.inner_text() == ""
    open_file(lab, SAMPLE.read_bytes())
    expect(notices).to_contain_text("Undo returns to the run you had")
    go(lab, "set({'train.lr': 0.3})")
    assert notices.inner_text() == ""


def test_recent_runs_give_the_loss_of_the_update_that_they_name(visit):
    lab = go(visit("#train.lr=9"), "travel(47)")
    loss, plotted = lab.evaluate("[lab.state.metrics, lab.state.history.curves]")
    assert f"{loss['train_loss']:.2g}" != f"{plotted['train_loss'][-1]:.2g}"
    go(lab, "reset()").choose("Recent runs")
    row = lab.page.get_by_role("dialog").get_by_role("listitem")
    expect(row).to_contain_text(f"47 updates, loss ≈ {loss['train_loss']:.2g}")


def test_the_browsers_back_button_returns_to_the_run_from_before_a_link(visit):
    lab = go(visit(), "travel(30)")
    lab.page.goto(f"{lab.url}#net.hidden=7")
    lab.wait_for("lab.state.run.spec.net.hidden[0] === 7")
    reload(go(lab, "travel(9)")).page.go_back()
    lab.wait_for("lab.state.run.step === 30")
    lab.page.go_forward()
    lab.wait_for("lab.state.run.step === 9")


def test_the_last_change_before_a_link_outlasts_a_reload_of_the_link(visit):
    lab = stored(go(visit(), "travel(30)"), 30)
    edit_and_leave(lab, "location.assign('?elsewhere#net.hidden=7')")
    reload(lab).page.go_back()
    assert place(lab.settle())["run"]["params"]["b2"][1] == -4


def test_the_bare_address_brings_back_the_run_that_a_link_displaced(visit):
    lab = go(visit(), "travel(30)")
    lab.page.goto(f"{lab.url}#net.hidden=7")
    lab.wait_for("lab.state.run.spec.net.hidden[0] === 7")
    lab.page.goto(lab.url)
    assert lab.settle().text("updates") == "30"


def test_forget_leaves_nothing_stored(visit):
    lab = stored(open_file(visit(), SAMPLE.read_bytes()), 40)
    slot, table = lab.evaluate("[history.state.run, lab.state.run.spec.data.table.hash]")
    forget(lab)
    assert reload(lab).text("updates") == "0"
    database = "(await import(new URL('static/files/database.js', location.href)))"
    assert lab.evaluate(f"await {database}.storedRun('{slot}')") is None
    assert lab.evaluate(f"await {database}.tableFile('{table}')") is None
    assert lab.evaluate("sessionStorage.length") == 0


def test_forget_resets_every_tab_and_nothing_brings_the_data_back(visit):
    lab = stored(open_file(visit(), SAMPLE.read_bytes()), 40)
    table = lab.evaluate("lab.state.run.spec.data.table.hash")
    lab.page.goto(f"{lab.url}#lesson=1-forward")
    lab.button("Show me").click()
    lab.page.wait_for_selector("#lesson .claims")
    other = forget(second_tab(lab))
    expect(lab.page.locator("#notices")).to_contain_text("are deleted", timeout=60_000)
    go(lab.settle(), "undo()").press("Lessons")
    expect(lab.page.locator("[data-lesson='1-forward']")).not_to_contain_text("1 of")
    assert place(lab.press("Network")) == place(other)
    database = "(await import(new URL('static/files/database.js', location.href)))"
    assert lab.evaluate(f"await {database}.tidy()") == []
    assert lab.evaluate(f"await {database}.tableFile('{table}')") is None


def test_forget_asks_first_and_the_browsers_back_brings_no_points_back(visit):
    lab = stored(go(visit("#data.points=0.5,0.5,1;"), "travel(30)"), 30)
    lab.choose("Forget my data")
    expect(lab.button("Cancel")).to_be_focused()
    lab.page.keyboard.press("Enter")
    assert reload(lab).text("updates") == "30"
    lab.page.goto(f"{lab.url}#net.hidden=3")
    lab.wait_for("lab.state.run.step === 0")
    forget(lab).button("Dismiss").click()
    lab.page.go_back()
    expect(lab.page.locator("#notices")).to_contain_text("are deleted")
    assert (lab.settle().evaluate("lab.state.run.spec.data.points"), lab.page.url) == ([], lab.url)


def test_undo_stays_on_its_side_of_a_lesson_whose_run_is_among_the_recent_ones(visit):
    lab = go(visit(), "travel(50)", "set({'train.lr': 0.3})")
    lab.page.goto(f"{lab.url}#lesson=7-xor&step=3")
    lab.page.wait_for_selector("#lesson .step")
    given = place(lab.settle())
    assert place(go(lab, "set({'train.lr': 0.7})", "undo()", "undo()")) == given
    go(lab, "travel(20)").press("Network").press("Undo")
    assert (lab.text("updates"), lab.page.get_by_test_id("lr").input_value()) == ("50", "1")
    lab.choose("Recent runs")
    lab.page.get_by_role("button", name="lesson 7-xor, step 3").click()
    expect(lab.page.get_by_test_id("updates")).to_have_text("20")


def test_an_embedded_lab_stores_nothing(visit):
    lab = visit("#lesson=1-forward&embed=step,diagram")
    lab.button("Show me").click()
    lab.page.wait_for_selector("#lesson .claims")
    reload(go(lab, "travel(9)"))
    assert lab.evaluate("[localStorage.length, sessionStorage.length]") == [0, 0]
    assert lab.page.evaluate("indexedDB.databases()") == []


def test_a_large_run_comes_back_from_behind_a_lesson_and_a_reload(visit):
    lab = go(visit("#net.hidden=256,256&train.optimizer=adam"), "travel(3)")
    before = place(lab)
    lab.page.goto(f"{lab.url}#lesson=7-xor")
    lab.page.wait_for_selector("#lesson .step")
    assert place(reload(lab).press("Network")) == before


@pytest.mark.parametrize("change", ["pause()", "edit('W1', [0, 1], 2.5)"])
def test_a_link_or_a_file_from_a_lesson_gives_the_lesson_as_it_stood(visit, change):
    lab = go(visit("#lesson=7-xor&step=3"), change, "travel(30, 2)", "store.set({sample: 3})")
    content, drifted = downloaded(lab, "Save").read_bytes(), change != "pause()"
    assert json.loads(content)["format"] == 2
    for reader in (open_file(visit(), content), visit(url=link(lab))):
        expect(reader.page.locator("#lesson h2")).to_have_text("A bend")
        assert place(reader.settle()) == place(lab)
        assert reader.page.locator("#lesson .drift").is_visible() == drifted
    lab.button("Embed in a page…").click()
    assert "#lesson=7-xor&amp;step=3&amp;embed=" in lab.page.get_by_label("HTML").input_value()


def test_the_file_menu_works_by_keyboard_and_a_double_click_opens_one_dialog(visit):
    lab = visit()
    lab.button("File").focus()
    for key in ("Enter", "ArrowDown", "ArrowDown"):
        lab.page.keyboard.press(key)
    expect(lab.button("Recent runs")).to_be_focused()
    assert lab.serious_findings() == []
    lab.page.keyboard.press("Escape")
    expect(lab.button("File")).to_be_focused()
    expect(lab.button("Save")).to_be_hidden()
    with lab.page.expect_response("**/share*"):
        lab.button("Share").evaluate("button => { button.click(); button.click(); }")
    lab.page.wait_for_selector("dialog")
    lab.page.wait_for_load_state("networkidle")
    assert lab.page.locator("dialog").count() == 1


def test_a_failed_autosave_is_shown_until_one_succeeds(visit):
    lab = visit()
    lab.page.evaluate("""() => {
        window.put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
    }""")
    go(lab, "travel(5)")
    expect(lab.page.get_by_role("alert")).to_contain_text("storage is full")
    expect(lab.page.get_by_text("Not autosaved")).to_be_visible()
    lab.page.evaluate("() => { IDBObjectStore.prototype.put = window.put; }")
    go(lab, "travel(6)")
    expect(lab.page.get_by_text("Not autosaved")).to_be_hidden()


@pytest.mark.parametrize("fragment", ["", "#net.hidden=&train.optimizer=adam&data.name=curve"])
@pytest.mark.both_doors
def test_a_shared_link_reproduces_the_moment(visit, fragment):
    lab = go(visit(fragment), "travel(40)", "edit('b1', [0], 2.5)", "travel(90, 2)")
    go(lab, "store.set({sample: 4})")
    other = visit(url=link(lab))
    assert place(other) == place(lab) == place(reload(other))
    assert place(go(other, "travel(150)")) == place(go(lab, "travel(150)"))


def test_a_link_can_be_copied_over_plain_http(visit, plain_http):
    lab = go(visit("#net.hidden=5", url=plain_http), "travel(9)")
    assert link(lab, "Link to the set-up") == f"{lab.url}#net.hidden=5"
    lab.button("Copy").last.click()
    lab.page.evaluate("document.querySelector('dialog').append(document.createElement('textarea'))")
    lab.page.locator("dialog textarea").press("ControlOrMeta+v")
    expect(lab.page.locator("dialog textarea")).to_have_value(f"{lab.url}#net.hidden=5")


def test_a_link_that_was_cut_short_says_so_and_starts_its_set_up(visit):
    other = visit(url=link(go(visit("#net.hidden=5"), "travel(9)"))[:-10])
    expect(other.page.get_by_role("alert")).to_contain_text("cut short")
    assert place(other)["run"]["spec"]["net"]["hidden"] == [5]


def test_what_cannot_go_in_a_link_is_offered_as_a_file(visit):
    for lab, cause in (
        (open_file(visit(), SAMPLE.read_bytes()), "Your table can't go in a link"),
        (visit("#net.hidden=64,64"), "4,547 numbers"),
    ):
        lab.button("Share").click()
        expect(lab.page.get_by_role("dialog")).to_contain_text(cause)
        assert json.loads(downloaded(lab, "Save the file").read_bytes())["format"] == 1


@pytest.mark.both_doors
def test_the_export_dialog_gives_the_model_and_the_numbers(visit, tmp_path):
    lab = open_file(visit(), SAMPLE.read_bytes())
    lab.choose("Export")
    model = imported(downloaded(lab, "NumPy as .py").read_bytes(), tmp_path)
    assert model["W1"].tolist() == KEPT["params"]["W1"]
    assert b"nn.Sequential" in downloaded(lab, "PyTorch as .py").read_bytes()
    assert b"LabelEncoder" in downloaded(lab, "ONNX as .onnx").read_bytes()
    assert downloaded(lab, "Curves as CSV").read_text().splitlines()[-1].startswith("40,")
    assert len(downloaded(lab, "Predictions as CSV").read_text().splitlines()) == 21


@pytest.mark.both_doors
def test_charts_are_exported_as_svg_and_png(visit):
    lab = go(visit(), "travel(100)")
    lab.page.wait_for_selector("#loss-chart .scatterlayer .trace")
    lab.choose("Export")
    svg = ElementTree.fromstring(downloaded(lab, "Loss as SVG").read_bytes())
    assert {"Loss", "train", "test"} <= set(svg.itertext())
    png = downloaded(lab, "Loss as PNG").read_bytes()
    assert (png[1:4], struct.unpack(">II", png[16:24])) == (b"PNG", (1600, 960))


def test_a_columns_name_stays_text_in_an_exported_chart(visit):
    name = HOSTILE[1]
    content = csv_bytes([["x", name], *([n, n * n / 7] for n in range(20))])
    run = on_table(content, ["feature", "target"], "regression")
    lab = open_file(visit(), to_json(saved_at_start(run, {}, content)))
    lab.page.locator("#views").scroll_into_view_if_needed()
    lab.page.get_by_label("Training view", exact=True).select_option("fit")
    lab.page.wait_for_selector("#views .scatterlayer .trace")
    lab.choose("Export")
    svg = ElementTree.fromstring(downloaded(lab, "Predicted against true as SVG").read_bytes())
    assert f"true {name}" in set(svg.itertext())
    assert svg.find(".//{*}a") is None


def test_the_diagrams_picture_has_its_numbers(visit):
    lab = go(visit(), "travel(100, 4)")
    lab.choose("Export")
    picture = downloaded(lab, "Diagram as PNG").read_bytes()
    assert struct.unpack(">I", picture[16:20])[0] > 2000
    lab.page.evaluate("document.getElementById('diagram-labels').replaceChildren()")
    assert len(downloaded(lab, "Diagram as PNG").read_bytes()) < 0.9 * len(picture)


@pytest.mark.parametrize("name", ["Share", "Export", "Recent runs"])
def test_the_dialogs_fit_a_phone_and_pass_axe(visit, name):
    lab = visit(**PHONE)
    go(lab, "travel(5)")
    lab.button(name).click() if name == "Share" else lab.choose(name)
    dialog = lab.page.get_by_role("dialog")
    assert dialog.evaluate("node => node.scrollWidth <= node.clientWidth")
    assert lab.serious_findings() == []
