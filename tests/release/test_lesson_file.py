"""A teacher's lesson that was written for the release."""

import httpx
import pytest

from backprop_lab.lessons import rehearse
from tests.release.recorded import DRIFT, LESSONS, assert_matches, read
from tests.servers import running

STEPS = read("lessons/every-key.shown")


@pytest.fixture(scope="module")
def classroom():
    with (
        running("serve", "--lessons", str(LESSONS)) as server,
        httpx.Client(base_url=f"{server.url}api/lessons/", timeout=60, trust_env=False) as client,
    ):
        yield client


def test_it_rehearses_with_no_mistake():
    assert rehearse(LESSONS / "every-key.toml") == []


@pytest.mark.parametrize("number", range(1, len(STEPS) + 1))
def test_a_step_has_the_same_words_run_and_findings(classroom, number):
    shown, step = STEPS[number - 1], {"lesson": "every-key", "step": number}
    assert_matches(classroom.post("open", json=step).json(), shown["opened"], DRIFT)
    answered = step | {"run": shown["run"], "guesses": shown["guesses"]}
    assert_matches(classroom.post("check", json=answered).json(), shown["found"], DRIFT)
