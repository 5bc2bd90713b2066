"""The page opens what release 0.1.0 stored, and shows what that release showed.

The run is read through Save, so nothing here depends on the page's modules.
"""

import json

import pytest
from playwright.sync_api import expect

from tests.release.recorded import (
    DRIFT,
    LESSONS,
    LINKS,
    OWN_MODEL,
    RUNS,
    assert_holds_the_moment,
    assert_matches,
    read,
    saved_file,
)
from tests.release.storage import load_tab
from tests.servers import running

PATIENCE = {"timeout": 60_000}


def saved(lab):
    with lab.page.expect_download() as started:
        lab.choose("Save")
    return json.loads(started.value.path().read_bytes())


def wait_for_update(lab, step):
    expect(lab.page.get_by_test_id("updates")).to_have_text(str(step), **PATIENCE)
    return lab.settle()


def assert_readouts(lab, shown):
    wait_for_update(lab, shown["run"]["step"])
    assert float(lab.text("loss")) == pytest.approx(shown["metrics"]["train_loss"], abs=1e-4)
    rate = float(lab.page.get_by_test_id("lr").input_value())
    assert rate == shown["run"]["spec"]["train"]["lr"]
    expect(lab.page.get_by_role("alert")).to_have_count(0)


def assert_shows(lab, shown, link=False):
    assert_readouts(lab, shown)
    expect(lab.page.get_by_test_id("stage")).to_have_text(shown["stage"])
    assert_holds_the_moment(saved(lab), shown, link)


def assert_travels(lab, shown):
    for visit in shown["visits"]:
        lab.page.get_by_label("Update shown").fill(str(visit["step"]))
        assert_matches(saved(wait_for_update(lab, visit["step"])), visit, DRIFT)


def assert_opens(lab, name):
    shown, content = read(f"runs/{name}.shown"), saved_file(name).read_bytes()
    with lab.page.expect_file_chooser() as chooser:
        lab.choose("Open")
    chooser.value.set_files(saved_file(name))
    assert_shows(lab, shown)
    assert saved(lab).get("file") == json.loads(content).get("file")
    assert_travels(lab, shown)


def restored(visit, dump):
    lab = visit()
    load_tab(lab.page, lab.url, dump)
    return lab.settle()


@pytest.mark.parametrize("name", [name for name in RUNS if name != "own-model"])
def test_a_file_shows_the_same_run_and_travels_to_the_same_weights(visit, name):
    assert_opens(visit(), name)


def test_a_file_of_a_users_model_opens_where_that_model_is_shown(visit):
    with running("show", str(OWN_MODEL)) as server:
        lab = visit(url=server.url)
        assert_opens(lab, "own-model")
        lab.page.close()


@pytest.mark.parametrize("name", [name for name in LINKS if name.startswith("moment")])
def test_a_link_to_a_moment_shows_it(visit, name):
    link = read(f"links/{name}")
    assert_shows(visit(link["fragment"]), link, link=True)


@pytest.mark.parametrize("name", [name for name in LINKS if name.startswith(("set-up", "lesson"))])
def test_a_link_to_a_set_up_or_to_a_lessons_step_starts_the_same_run(visit, name):
    link = read(f"links/{name}")
    lab = visit(link["fragment"])
    assert_readouts(lab, link)
    # Format 1 has no place for the lesson that a file is saved in.
    assert_matches(saved(lab), link["run"] | {"format": 2 if name == "lesson" else 1}, DRIFT)
    if name == "lesson":
        parts = lab.page.get_by_role("navigation", name="Parts of the lesson")
        expect(parts.locator("[aria-current=step]")).to_have_text("2")


def test_an_embed_link_shows_its_parts_alone(visit):
    link = read("links/embed")
    lab = visit(link["fragment"])
    assert_readouts(lab, link)
    for part in (lab.button("Step"), lab.button("Play"), lab.page.get_by_test_id("diagram")):
        expect(part).to_be_visible()
    for part in (lab.button("Reset"), lab.button("File"), lab.page.get_by_test_id("explain")):
        expect(part).to_be_hidden()


@pytest.mark.parametrize("name", ["built-in", "table"])
def test_an_autosave_comes_back_with_its_history_its_table_and_its_pins(visit, name):
    shown = read(f"tabs/{name}.shown")
    lab = restored(visit, read(f"tabs/{name}"))
    assert_shows(lab, shown)
    assert saved(lab).get("file") == shown.get("file")
    assert_travels(lab, shown)

    lab.page.reload()  # By now today's code has written beside the release's records.
    for label, pin in shown["pins"].items():
        lab.settle().button("Compare").click()
        lab.page.get_by_role("tab", name="Pinned runs").click()
        lab.button(f"Open {label} in the debugger").click()
        assert_readouts(lab, pin)
        assert_holds_the_moment(saved(lab), pin)


@pytest.mark.parametrize("name", ["built-in", "table"])
def test_an_autosave_comes_back_from_the_database_alone(visit, name):
    dump = read(f"tabs/{name}")
    del dump["session"]["backprop-lab:note"]  # A tab that crashes leaves none.
    assert_shows(restored(visit, dump), read(f"tabs/{name}.shown"))


def test_a_run_that_a_lesson_put_aside_comes_back(visit):
    shown = read("tabs/in-lesson.shown")
    lab = restored(visit, read("tabs/in-lesson"))
    expect(lab.page.get_by_role("navigation", name="Parts of the lesson")).to_be_visible()
    assert_shows(lab.press("Network"), shown)
    assert_travels(lab, shown)


def test_progress_in_lessons_is_remembered_and_the_tour_is_not_offered_again(visit):
    lab = restored(visit, read("tabs/built-in"))
    expect(lab.page.get_by_role("button", name="New here?")).to_have_count(0)
    lab.button("Lessons").click()
    expect(lab.page.locator("[data-lesson='2-softmax']")).to_contain_text("1 of")


def test_a_teachers_lesson_runs_between_the_stages_that_it_names(visit):
    steps = read("lessons/every-key.shown")
    with running("serve", "--lessons", str(LESSONS)) as server:
        lab = visit("#lesson=every-key", server.url, reduced_motion="reduce")
        stage = lab.page.get_by_test_id("stage")
        for title, step in zip(steps[0]["opened"]["titles"], steps, strict=True):
            expect(lab.page.get_by_role("heading", name=title, exact=True).first).to_be_visible()
            lab.settle()
            expect(stage).to_have_text(step["from_stage"])
            lab.button("Show me" if step["guesses"] else "Run it").click()
            claims = lab.page.locator("[data-holds=true]")
            expect(claims).to_have_count(len(step["found"]["claims"]), **PATIENCE)
            expect(stage).to_have_text(step["to_stage"], **PATIENCE)
            file = saved(wait_for_update(lab, step["updates"]))
            assert_matches(file, step["run"] | {"format": 2}, DRIFT)
            lab.button("Done" if step is steps[-1] else "Next").click()
        expect(lab.page.locator("[data-lesson='every-key']")).to_contain_text("done")
        lab.page.close()
