"""The release's links, over HTTP."""

import pytest

from tests.release.recorded import (
    DRIFT,
    LINKS,
    RUN_KEYS,
    assert_holds_the_moment,
    assert_matches,
    read,
)


def assert_goes_on(api, run, link):
    assert_matches(api("train", run=run, steps=0)["metrics"], link["metrics"], DRIFT)
    later = api("train", run=run, steps=link["later"]["step"] - run["step"])["run"]
    assert_matches(later, link["later"], DRIFT)


@pytest.mark.parametrize("name", [name for name in LINKS if name.startswith(("set-up", "embed"))])
def test_a_link_to_a_set_up_starts_the_same_run(api, name):
    link = read(f"links/{name}")
    run = api("start", spec=api("link", fragment=link["fragment"])["spec"])["run"]
    assert_matches(run, link["run"], DRIFT)
    assert_goes_on(api, run, link)


@pytest.mark.parametrize("name", [name for name in LINKS if name.startswith("moment")])
def test_a_link_to_a_moment_opens_exactly_and_goes_on_as_it_did(api, name):
    link = read(f"links/{name}")
    fragment, moment = link["fragment"].split("&moment=")
    opened = api("moment", fragment=fragment, moment=moment)
    assert_holds_the_moment(opened, link, link=True)
    assert_goes_on(api, {key: opened[key] for key in RUN_KEYS}, link)


def test_a_link_to_a_lessons_step_opens_the_same_run(api):
    link = read("links/lesson")
    assert link["fragment"] == "#lesson=5-spiral&step=2"
    assert_matches(api("lessons/open", lesson="5-spiral", step=2)["run"], link["run"], DRIFT)
