"""Calls to a server that shows a user's model, whose layers can't stack."""

from pathlib import Path

import httpx
import pytest

from tests.compare.test_sweep import STABLE, assert_members_equal_lone_runs, at_rate
from tests.servers import running

EXAMPLE = Path(__file__).parents[2] / "examples" / "two_layer_net.py"


@pytest.fixture(scope="module")
def own_api():
    with (
        running("show", f"{EXAMPLE}:model") as server,
        httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client,
    ):
        yield lambda name, **body: client.post(f"api/{name}", json=body).raise_for_status().json()


@pytest.fixture(scope="module")
def run(own_api):
    return own_api("start", spec={"data": {"name": "own"}, "train": {"optimizer": "adam"}})["run"]


def test_each_member_equals_the_run_trained_alone(own_api, run):
    results = assert_members_equal_lone_runs(own_api, run, STABLE)
    outcomes = [{"lr": each["lr"], "losses": each["curves"]["train_loss"]} for each in results]
    assert own_api("sweep/verdicts", run=run, outcomes=outcomes)["best"] in STABLE


def test_the_preview_is_the_batch_loss_after_the_update(own_api, run):
    for rate, loss in zip(STABLE, own_api("preview", run=run, rates=STABLE)["losses"], strict=True):
        moved = own_api("step", run=at_rate(run, rate))["run"]["params"]
        assert loss == pytest.approx(own_api("step", run=run | {"params": moved})["loss"])


def test_a_point_of_the_landscape_is_the_loss_there(own_api, run):
    drawn = own_api("landscape", run=run, weights=["b1.0", "b1.1"])
    b1 = [drawn["x"][2], drawn["y"][5], *run["params"]["b1"][2:]]
    there = own_api("train", run=run | {"params": run["params"] | {"b1": b1}}, steps=0)
    assert drawn["losses"][5][2] == pytest.approx(there["metrics"]["train_loss"])


def test_a_diagnosis_finds_a_rate_that_is_too_high(own_api, run):
    wrecked = own_api("train", run=at_rate(run, 30), steps=200)["run"]
    finished = []
    for _ in range(10):  # A busy machine runs out of time, and goes on from the trials that ended.
        diagnosis = own_api("diagnose", run=wrecked, past={"trials": finished})
        finished = [trial for trial in diagnosis["trials"] if not trial.get("timed_out")]
        if finished == diagnosis["trials"]:
            break
    (finding,) = diagnosis["findings"]
    assert finding["cause"] == "train.lr"
    assert finding["cure"]["settings"]["train.lr"] < 1


def test_a_saved_run_opens(own_api, run):
    assert own_api("open", **run)["params"] == run["params"]


def test_a_run_of_other_shapes_is_said_to_be_of_an_earlier_model(own_api, run):
    with pytest.raises(httpx.HTTPStatusError) as refused:
        own_api("step", run=run | {"params": run["params"] | {"b1": [0.0]}})
    assert (
        "earlier version of your model: for 'b1' it has shape (1,)" in refused.value.response.text
    )
