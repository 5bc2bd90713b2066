"""The Your code page: an editor on the site, and on a server only how to run `show`."""

import json
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from backprop_lab.editor.workspace import Workspace
from backprop_lab.operations import OPERATIONS
from tests.browser.page import PHONE
from tests.browser.worked_lines import confirm_arithmetic

XOR = (Path(__file__).parents[2] / "templates/scripts/xor.py").read_text()
PATIENCE = {"timeout": 90_000}
LAB_WORKER, BOTH_WORKERS = "**/python/worker.js", "**/worker.js"


@pytest.fixture
def editor(visit, site):
    def open_editor(idle=LAB_WORKER, **options):
        """Python takes seconds to load, so the workers that a test won't ask are left `idle`."""
        routes = {idle: lambda route: route.fulfill(content_type="text/javascript")} if idle else {}
        lab = visit(url=site, routes=routes, **options)
        lab.button("Your code").click()
        lab.page.wait_for_selector(".cm-content")
        return lab

    return open_editor


def text_box(page):
    return page.get_by_role("textbox", name="Your program")


def write(page, text):
    text_box(page).press("Control+a")
    page.keyboard.insert_text(text)


def pick(lab, **texts):
    files = [
        {"name": name.replace("_", "."), "mimeType": "text/plain", "buffer": content}
        for name, content in texts.items()
    ]
    lab.page.locator("#code-files").set_input_files(files)
    expect(lab.page.locator("#notices")).to_contain_text(files[0]["name"], **PATIENCE)


def drop(lab, name, text):
    dropped = lab.page.evaluate_handle("new DataTransfer()")
    dropped.evaluate("(to, [name, text]) => to.items.add(new File([text], name))", [name, text])
    lab.page.locator("body").dispatch_event("drop", {"dataTransfer": dropped})


def run(lab):
    lab.button("Run").click()
    lab.page.wait_for_selector(".report[data-state='']", **PATIENCE)
    return lab.page.locator(".report")


def marked(lab):
    return lab.page.locator(".cm-line[data-mark=first]")


def test_a_wrong_line_is_found_stepped_through_and_mended(editor):
    lab = editor()
    write(lab.page, XOR + "print('W2 has', W2.size)\nprint(W3)")
    report, title = run(lab), lab.page.locator(".working-card h2")
    expect(marked(lab).first).to_have_text("dh = da * (1 - h**2)")
    expect(title).to_contain_text("Line 18:")
    yours, true = confirm_arithmetic(lab)
    assert yours.result != true.result
    expect(report.locator("pre")).to_have_text("W2 has 3")
    expect(report.locator(".trouble")).to_contain_text(["Line 24"])
    assert lab.serious_findings() == []
    lab.button("Back").click()
    expect(lab.page.locator(".cm-line.current")).to_have_text("da = dout @ W2.T")

    lab.button("Line 18").click()
    lab.button("Apply").click()
    expect(report).to_contain_text("out of date")
    expect(marked(lab)).to_have_count(0)
    expect(lab.page.locator(".graph-view")).to_have_attribute("inert", "")
    expect(text_box(lab.page)).to_contain_text("    dh = da * (1 - a**2)")
    expect(run(lab)).to_contain_text("Every gradient is right")
    assert "W2" not in lab.page.url


def test_a_notebook_runs_with_its_module_and_data_and_reaches_nothing_else(editor):
    lab = editor()
    start, loop = XOR.split("\nfor ")
    start = start.replace("np.array([[0], [1], [1], [0]])", "np.loadtxt('y.txt')[:, None]")
    cells = [
        {"cell_type": "markdown", "source": ["# XOR\n", "By hand."]},
        {"cell_type": "code", "source": f"%matplotlib inline\nfrom shapes import bend\n{start}"},
        {"cell_type": "code", "source": "for " + loop.replace("np.tanh", "bend")},
        {"cell_type": "code", "source": "import tqdm", "outputs": [{"text": "done"}]},
        # The next program must find the library as it was.
        {"cell_type": "code", "source": "import urllib.request\nurllib.request.urlopen = print"},
    ]
    comment = "# 这个文件里是激活函数，它把每个数都压到负一和一之间。"
    module = f"{comment}\nfrom numpy import tanh as bend\n".encode("gbk")
    notebook = json.dumps({"cells": cells}).encode()
    pick(lab, xor_ipynb=notebook, shapes_py=module, y_txt=b"0\n1\n1\n0\n")
    lab.page.reload()
    expect(run(lab)).to_contain_text("Line 10 of cell 3")
    expect(marked(lab)).to_have_text("dh = da * (1 - h**2)")
    expect(lab.page.locator(".report")).to_contain_text("tqdm, which this page lacks")
    with lab.page.expect_download() as download:
        lab.button("Download").click()
    assert json.loads(download.value.path().read_bytes()) == json.loads(notebook)
    lab.page.locator(".editor-tools select").select_option("shapes.py")
    expect(text_box(lab.page)).to_contain_text(comment)

    lab.button("New").click()
    write(lab.page, f"from urllib.request import urlopen\nurlopen({lab.url!r})")
    expect(run(lab)).to_contain_text("use the network")
    expect(marked(lab)).to_contain_text("urlopen(")
    worker = next(each for each in lab.page.workers if "/editor/" in each.url)
    ways = ["fetch", "XMLHttpRequest", "WebSocket", "indexedDB", "caches", "postMessage"]
    assert worker.evaluate("(all) => all.filter((way) => way in self)", ways) == ["postMessage"]


def test_stop_leaves_the_labs_run_and_a_model_then_opens_there(editor):
    lab = editor(idle=None)
    lab.press("Network").play_until(5)
    before = lab.evaluate("lab.state.run")
    lab.button("Your code").click()
    write(lab.page, "while True: pass")
    lab.page.keyboard.press("Control+Enter")
    report = lab.page.locator(".report")
    expect(report).to_have_attribute("data-state", "checking", **PATIENCE)
    (worker,) = (each for each in lab.page.workers if "/editor/" in each.url)
    with worker.expect_event("close"):
        lab.button("Stop").click()
    expect(report).to_contain_text("You stopped it")
    assert lab.evaluate("lab.state.run") == before

    lab.page.get_by_label("Program", exact=True).select_option(label="Layer classes and a model")
    run(lab)
    expect(marked(lab)).to_have_text("return dout * (1 + self.y**2)")
    expect(report.get_by_role("rowheader")).to_have_text(["Affineright", "Tanha wrong line"])
    lab.button("Open its model in the lab").click()
    expect(lab.page.locator("#own-model")).to_contain_text("layers.py", **PATIENCE)
    lab.settle().play_until(20)
    assert lab.evaluate("lab.state.run.spec.data.name") == "own"


def test_the_text_outlasts_an_endless_loop_and_a_reload(editor):
    lab = editor()
    write(lab.page, f"{XOR}\nprint('trained')\nwhile True: pass")
    expect(run(lab)).to_contain_text("still running after")
    lab.page.reload()
    expect(text_box(lab.page)).to_contain_text("while True: pass")
    expect(lab.page.locator(".report")).to_contain_text("Paste or type it")


def test_neither_another_tab_nor_an_example_nor_a_file_loses_a_text(editor):
    lab = editor(idle=BOTH_WORKERS)
    write(lab.page, "x = 'shared'")
    other = lab.page.context.new_page()
    other.goto(lab.page.url)
    expect(text_box(other)).to_have_text("x = 'shared'")
    write(other, "x = 'second'")
    lab.page.wait_for_function("Object.values(localStorage).join().includes('second')")
    write(lab.page, "x = 'first'")
    other.reload()
    expect(text_box(other)).to_have_text("x = 'second'")
    other.close()

    lab.button("A recurrent network").click()
    drop(lab.press("Network"), "rnn.py", "x = 'picked'")
    expect(text_box(lab.page)).to_have_text("x = 'picked'")
    menu, texts = lab.page.get_by_label("Program", exact=True), []
    for index in range(4):
        menu.select_option(index=index)
        texts.append(text_box(lab.page).inner_text()[:12])
    assert texts == ["x = 'picked'", '"""A recurre', "x = 'first'", "x = 'second'"]

    lab.press("Network").choose("Forget my data")
    with lab.page.expect_event("load"):
        lab.page.get_by_role("dialog").get_by_role("button", name="Forget my data").click()
    assert "x = " not in lab.page.evaluate("Object.values(localStorage).join()")


def test_the_editor_fits_a_phone_in_the_dark_and_traps_no_keyboard(editor):
    lab = editor(idle=BOTH_WORKERS, **PHONE, color_scheme="dark")
    assert lab.page.locator("#masthead").bounding_box()["height"] < 40
    assert lab.page.evaluate("document.documentElement.scrollWidth") == 390
    assert lab.serious_findings() == []
    box, keyboard = text_box(lab.page), lab.page.keyboard
    lab.button("Delete").press("Tab")
    expect(box).to_be_focused()
    keyboard.press("Tab")
    expect(box).not_to_be_focused()
    keyboard.press("Shift+Tab")
    keyboard.type("a = 1")
    keyboard.press("Tab")
    assert box.inner_text() == "    a = 1"
    keyboard.press("Escape")
    keyboard.press("Tab")
    expect(box).not_to_be_focused()


def test_a_server_says_how_to_run_show_and_takes_no_code(visit, server, tmp_path):
    lab, sent = visit(**PHONE), []
    lab.page.on("request", lambda request: sent.append(request.url))
    drop(lab, "xor.py", XOR)
    expect(lab.page.locator("#program")).to_contain_text("backprop-lab show train.py")
    assert lab.page.locator("#masthead").bounding_box()["height"] < 40
    assert not [url for url in sent if "api/tables" in url]
    assert lab.serious_findings() == []
    expect(lab.press("Network").page.get_by_test_id("diagram")).to_be_visible()
    names = set(Workspace(tmp_path).door.operations) - set(OPERATIONS)
    assert "editor/check" in names
    for name in names:
        reply = httpx.post(f"{server.url}api/{name}", json={"name": "a.py"}, trust_env=False)
        assert reply.status_code == 404
