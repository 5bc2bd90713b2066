"""What only the site does. The tests that are marked `both_doors` cover the rest of it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from backprop_lab.setup.examples import EXAMPLES
from backprop_lab.wire import read_array
from tests.browser.test_files import downloaded, go, link, open_file, past, place, reload, worked
from tests.browser.test_tables import TEXT, choose, use
from tests.servers import hosting

ROOT = Path(__file__).parents[2]
PYTHON = "(await import('./static/core/call.js')).python"
LESSON = (ROOT / "templates" / "lessons" / "7-xor.toml").read_text(encoding="utf-8")
PATIENTLY = {"timeout": 90_000}


def loaded(lab):
    lab.wait_for(f"{PYTHON}.status.state.phase === 'ready'")
    return lab


def notices(lab):
    return lab.page.locator("#notices")


def with_python_held(visit, site, fragment="", held="**/*.wasm"):
    """A page whose Python can't load, and the requests that are in its way."""
    requests = []
    return visit(fragment, site, routes={held: lambda route: requests.append(route)}), requests


def first_of(lab, requests):
    while not requests:
        lab.page.wait_for_timeout(20)
    return requests.pop()


def make_site(*options):
    command = [sys.executable, "-m", "scripts.site", *map(str, options)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_the_first_update_of_every_example_agrees_with_the_servers(visit, site, api):
    lab = loaded(visit(url=site))
    for example in EXAMPLES:
        spec = api("examples")["examples"][example]
        here, there = (
            door("step", run=door("start", spec=spec)["run"]) for door in (lab.call, api)
        )
        assert here["loss"] == pytest.approx(there["loss"], abs=1e-12), example
        for ours, theirs in (
            (here["grads"], there["grads"]),
            (here["run"]["params"], there["run"]["params"]),
        ):
            assert ours.keys() == theirs.keys()
            for name, values in theirs.items():
                np.testing.assert_allclose(read_array(ours[name]), values, rtol=0, atol=1e-12)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_whole_update_is_stepped_through_before_python_and_later_presses_are_kept(
    visit, site, language
):
    lab, requests = with_python_held(visit, site, f"#lang={language}")
    served = visit(f"#lang={language}")
    for _ in range(12):
        for each in (lab, served):
            each.page.locator("#step").click()
        assert lab.settle().text("explain") == served.settle().text("explain")
    assert lab.text("updates") == "1"
    expect(lab.page.get_by_role("progressbar")).to_be_visible()
    assert lab.serious_findings() == []
    for each in (lab, served):
        for button in ("finish", "finish", "step", "step"):
            each.page.locator(f"#{button}").click()
    first_of(lab, requests).continue_()
    assert loaded(lab).settle().text("updates") == "3"
    assert lab.text("explain") == served.settle().text("explain")
    expect(lab.page.get_by_role("progressbar")).to_be_hidden()


def test_before_python_a_link_shows_no_other_runs_figures_and_the_lessons_are_listed(visit, site):
    lab, _ = with_python_held(visit, site)
    lab.page.goto(f"{site}index.html#example=mnist-cnn")
    expect(lab.page.get_by_role("progressbar")).to_be_visible()
    assert lab.text("loss") == ""
    expect(lab.page.locator("#settings")).not_to_contain_text("3 classes")
    lab.button("Lessons").click()
    expect(lab.page.locator("#lesson")).to_contain_text("A small GPT")


def test_opened_as_a_file_it_says_how_to_serve_it(visit):
    page = visit().page.context.new_page()
    page.goto((ROOT / "site" / "index.html").as_uri())
    expect(page.get_by_role("alert")).to_contain_text("python3 -m http.server")


@pytest.mark.parametrize(
    ("held", "answer"),
    [
        ("**/worker.js", {"status": 404}),
        ("**/first.pack", {"status": 500}),
        ("**/*.wasm", {"body": "<h1>Sign in to use this network</h1>"}),
    ],
)
def test_a_python_that_fails_to_load_says_so_and_keeps_the_run(visit, site, held, answer):
    lab, requests = with_python_held(visit, site, held=held)
    lab.press("Step", 2)
    first_of(lab, requests).fulfill(**answer)
    expect(lab.page.locator("#python")).to_contain_text("Python didn't load", **PATIENTLY)
    assert json.loads(downloaded(lab, "Save").read_bytes())["cursor"] == 2
    lab.evaluate("lab.travel(50)")
    lab.button("Try again").click()
    first_of(lab, requests).continue_()
    assert loaded(lab).settle().text("updates") == "50"


def test_a_part_of_python_that_cant_be_fetched_is_waited_for(visit, site):
    lab = loaded(visit(url=site, routes={"**/mnist.pack": lambda route: route.abort()}))
    lab.page.evaluate("location.hash = 'example=mnist-cnn'")
    expect(notices(lab)).to_contain_text("hasn't been downloaded yet", **PATIENTLY)
    lab.page.context.unroute("**/mnist.pack")
    lab.wait_for("lab.state.run.spec.data.name === 'mnist'")


def test_the_run_outlasts_a_python_that_is_out_of_memory_or_crashes(visit, site):
    lab = go(visit(url=site), "travel(60)")
    before, (worker,) = place(lab), lab.page.workers
    worker.evaluate("void (WebAssembly.Memory.prototype.grow = () => { throw new RangeError(); })")
    lab.evaluate("lab.start({'data.name': 'mnist', 'net.hidden': [256]})")
    expect(notices(lab)).to_contain_text("ran out of memory", **PATIENTLY)
    assert place(lab.settle()) == before

    lab.press("Play")
    # An error from under Python's feet, here as it reads the clock, is fatal to Pyodide.
    worker.evaluate("void (performance.now = () => { throw new RangeError(); })")
    expect(notices(lab)).to_contain_text("is starting again", **PATIENTLY)
    lab.wait_for(f"lab.state.run.step > {lab.evaluate('lab.moment.step') + 100}")
    assert place(go(lab.press("Pause"), "travel(60)")) == before
    assert "fatal error" in lab.errors[0]
    lab.errors.clear()


def test_long_work_lets_a_step_pass_and_stops_when_it_is_aborted(visit, site):
    lab = loaded(visit(url=site))
    order = lab.evaluate(
        """(async () => {
            const { call } = await import("./static/core/call.js");
            const [{ run }, abort, order] = [lab.state, new AbortController(), []];
            // The second waits for the first, and each of these would take two seconds.
            const play = (steps, options) =>
                call("play", { run, step: 0, steps, queue: "one" }, options);
            const long = Array.from({ length: 100 }, () => play(1e7, abort).catch((e) => e.name));
            const last = play(1).then(() => order.push("last"));
            await call("step", { run });
            order.push("step");
            abort.abort();
            await Promise.race([last, new Promise((wake) => setTimeout(wake, 60_000))]);
            return [...order, ...new Set(await Promise.all(long))];
        })()"""
    )
    assert order == ["step", "last", "AbortError"]


def test_files_and_links_pass_between_the_site_and_a_server(visit, site):
    on_site, served = visit(url=site), visit()
    for sender, receiver in (on_site, served), (served, on_site):
        open_file(receiver, downloaded(worked(sender), "Save").read_bytes())
        assert (place(receiver), past(receiver)) == (place(sender), past(sender))
        fragment = link(go(sender, "travel(150, 2)")).partition("#")[2]
        sender.page.keyboard.press("Escape")
        receiver.page.goto(f"{receiver.url}#{fragment}")
        receiver.wait_for("lab.state.run.step === 150")
        assert place(receiver.settle()) == place(sender)
        go(receiver, "start({'net.hidden': [5]})", "store.set({notice: null})")
        go(sender, "store.set({notice: null})")


def test_a_table_is_handed_to_a_fresh_python(visit, site):
    lab = visit(url=site)
    choose(lab, TEXT)
    before = place(go(use(lab), "travel(20)"))
    assert place(reload(lab)) == before


@pytest.mark.slow
def test_it_works_offline_and_a_release_with_a_teachers_lesson_replaces_it(visit, tmp_path):
    folder, lessons = tmp_path / "site", tmp_path / "lessons"
    shutil.copytree(ROOT / "site", folder)
    lessons.mkdir()
    (lessons / "ours.toml").write_text(LESSON, encoding="utf-8")
    (lessons / "marks.csv").write_text("name,mark")
    asked = set()
    with hosting(folder) as url:
        lab = visit(url=url, service_workers="allow")
        lab.page.context.on("request", lambda request: asked.add(request.url))
        expect(notices(lab)).to_contain_text("now works offline", **PATIENTLY)
        (old,) = lab.page.evaluate("caches.keys()")
        assert make_site("--lessons", lessons, "--to", folder).returncode == 0
        expect(notices(reload(lab))).to_contain_text("A new version", **PATIENTLY)
        # The host has lost the old release, and the page that is open still has all of it.
        assert not [each for each in lab.call("lessons")["lessons"] if each["own"]]
    with lab.page.expect_event("load"):
        lab.button("Reload").click()
    assert [each["name"] for each in lab.call("lessons")["lessons"] if each["own"]] == ["ours"]
    lab.wait_for("(await caches.keys()).length === 1")
    assert lab.page.evaluate("caches.keys()") != [old]
    lab.page.goto(f"{url}index.html?again#example=mnist-cnn&lang=zh")
    assert lab.settle().evaluate("lab.state.run.spec.data.name") == "mnist"
    lab.page.wait_for_selector("html[lang=zh] #loss-chart .main-svg")
    assert len(asked) > 100
    assert [each for each in asked if not each.startswith((url, "blob:", "data:"))] == []
    assert "marks.csv" not in next(folder.glob("*/python/index.json")).read_text()


def test_a_lesson_with_a_mistake_or_a_folder_in_the_way_stops_the_build(tmp_path):
    (tmp_path / "bad.toml").write_text("colour = 1\n" + LESSON, encoding="utf-8")
    (tmp_path / "worse.toml").write_text(LESSON.replace("{{ loss }}", "{{ los }}"), "utf-8")
    said = make_site("--lessons", tmp_path, "--to", tmp_path / "site").stderr
    assert "bad.toml" in said
    assert "worse.toml, step" in said
    assert "no .toml file" in make_site("--lessons", ROOT / "docs", "--to", tmp_path / "s").stderr
    assert "something other than a site" in make_site("--to", tmp_path).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad.toml", "worse.toml"]


def test_it_carries_the_servers_versions_with_their_licences_and_none_of_their_tests():
    wheels = (ROOT / "scripts" / "site" / "wheels.txt").read_text().splitlines()[1:]
    pinned = (ROOT / "constraints.txt").read_text().lower().replace("-", "_")
    licences = (ROOT / "site" / "licences.txt").read_text(encoding="utf-8")
    for wheel in (line.split()[0] for line in wheels):
        assert wheel in pinned
        assert f"\n{wheel.replace('==', '-')}: " in licences
    assert "Mozilla Public License Version 2.0" in licences
    index = next(ROOT.glob("site/*/python/index.json")).read_text()
    assert "numpy/__init__" in index
    assert [part for part in ("/tests/", "numpy/_core/include") if part in index] == []
