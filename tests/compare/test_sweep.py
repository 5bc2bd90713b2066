import tracemalloc

import numpy as np
import pytest

from backprop_lab.compare.sweep import Options, sweep
from backprop_lab.engine.open_run import OpenRun
from backprop_lab.jobs import finish
from backprop_lab.limits import LIMITS
from backprop_lab.spec import Spec
from nncore import OPTIMIZERS
from nncore.slips import SLIPS

STABLE = [0.001, 0.01, 0.03]
OVERFLOWING = {"net": {"hidden": [6, 6], "activation": "linear", "loss": "squared_error"}}


def at_rate(run, rate):
    return run | {"spec": run["spec"] | {"train": run["spec"]["train"] | {"lr": rate}}}


def numbers(run):
    arrays = [run["params"], *run["optimizer"]["state"].values()]
    return np.concatenate([np.ravel(array) for named in arrays for array in named.values()])


def assert_members_equal_lone_runs(api, run, rates, steps=100):
    results = api("sweep", run=run, rates=rates, steps=steps)["results"]
    assert [result["lr"] for result in results] == rates
    for result in results:
        alone = api("train", run=at_rate(run, result["lr"]), steps=steps)
        assert result["step"] == alone["run"]["step"]
        assert result["stopped"] == alone["stopped"]
        for name, figure in alone["metrics"].items():
            assert result["metrics"][name] == (figure and pytest.approx(figure, rel=1e-9))
        assert numbers(result["run"]) == pytest.approx(numbers(alone["run"]), rel=1e-9, abs=1e-9)
        for key in ("spec", "step", "epoch", "position"):
            assert result["run"][key] == alone["run"][key]
    return results


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_member_equals_the_run_trained_alone(api, optimizer):
    run = api("start", spec={"train": {"optimizer": optimizer}})["run"]
    under_way = api("train", run=run, steps=7)["run"]
    results = assert_members_equal_lone_runs(api, under_way, STABLE)
    assert {result["step"] for result in results} == {107}


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_members_keep_apart_when_rates_batch_width_and_classes_all_number_three(api, optimizer):
    spec = {"net": {"hidden": [3, 3]}, "train": {"optimizer": optimizer, "batch_size": 3}}
    assert_members_equal_lone_runs(api, api("start", spec=spec)["run"], STABLE)


@pytest.mark.parametrize(
    "spec",
    [
        {"train": {"schedule": "cosine", "period": 60}},
        {"train": {"schedule": "warmup", "period": 60, "optimizer": "adam"}},
        {"train": {"l1": 0.01, "l2": 0.1}},
        {"train": {"batch_size": 1}},
        {"train": {"batch_size": 1000}, "data": {"test_share": 0}},
        {"net": {"frozen": ["W1", "b2.1"]}, "train": {"optimizer": "momentum"}},
        {"net": {"dropout": 0.3, "activation": "relu"}},
        {"net": {"hidden": []}},
        {"data": {"name": "curve"}},
        {"data": {"size": 5000}},
        *({"net": {"slip": slip}} for slip in SLIPS),
        {"net": {"loss": "sigmoid_cross_entropy"}},
        {"net": {"hidden": [200, 200], "init": "xavier"}},
    ],
    ids=str,
)
def test_members_honour_every_setting(api, spec):
    assert_members_equal_lone_runs(api, api("start", spec=spec)["run"], STABLE)


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
def test_a_rate_that_overflows_stops_where_it_would_alone_and_disturbs_no_other(api, optimizer):
    run = api("start", spec=OVERFLOWING | {"train": {"optimizer": optimizer}})["run"]
    results = assert_members_equal_lone_runs(api, run, [1e-4, 1e300, 3.0, 1e-3, 1e60])
    assert [results[i]["stopped"]["reason"] for i in (1, 4)] == ["diverged"] * 2
    assert [results[i]["step"] for i in (0, 3)] == [100, 100]
    for result in results:
        assert np.isfinite([*numbers(result["run"]), *result["curves"]["train_loss"]]).all()


def test_a_sweep_taken_in_two_calls_is_the_same_as_in_one(api):
    run = api("start", spec={"train": {"optimizer": "adam"}})["run"]
    whole = api("sweep", run=run, rates=STABLE, steps=200)["results"]
    firsts = api("sweep", run=run, rates=STABLE, steps=73)["results"]
    seconds = api("sweep/on", runs=[first["run"] for first in firsts], steps=127)["results"]
    for one, first, second in zip(whole, firsts, seconds, strict=True):
        assert second["run"] == one["run"]
        assert one["curves"]["step"] == [50, 100, 150, 200]
        assert one["curves"] == {k: v + second["curves"][k] for k, v in first["curves"].items()}


def test_a_curve_holds_the_losses_that_a_lone_run_measures(api):
    run = api("start")["run"]
    result, _ = api("sweep", run=run, rates=[0.5, 1], steps=60, every=20)["results"]
    for name in ("train_loss", "test_accuracy"):
        lone = [api("train", run=at_rate(run, 0.5), steps=n)["metrics"][name] for n in (20, 40, 60)]
        assert result["curves"][name] == pytest.approx(lone, rel=1e-9)


def test_each_member_has_its_own_picture(api):
    run = api("start")["run"]
    for result in api("sweep", run=run, rates=[0.1, 2], steps=50, picture=13)["results"]:
        alone = api("train", run=result["run"], steps=0, views={"picture": 13})
        assert result["picture"]["regions"] == alone["picture"]["regions"]


def test_when_time_runs_out_every_member_has_taken_the_same_updates(api):
    run = api("start", spec={"net": {"hidden": [200, 200]}})["run"]
    results = api("sweep", run=run, rates=STABLE * 2, steps=10**7, seconds=0.05)["results"]
    (step,) = {result["step"] for result in results}
    assert 1 <= step < 10**7


def test_a_round_that_outlasts_a_call_leaves_the_other_members_where_they_were(monkeypatch):
    monkeypatch.setattr("backprop_lab.compare.sweep.CALL_SECONDS", 0)
    run = OpenRun(Spec.read({"net": {"hidden": [250, 250]}})).run()
    results = finish(sweep(run, STABLE, 5, Options(seconds=1e-9, every=1)))
    assert [result["curves"]["step"] for result in results] == [[1], [], []]
    assert np.array_equal(results[2]["run"].params["W2"], run.params["W2"])


def test_a_large_network_needs_little_more_memory_than_its_results():
    spec = {"net": {"hidden": [300, 300]}, "train": {"batch_size": 240}}
    lab = OpenRun(Spec.read(spec))
    tracemalloc.start()
    results = finish(sweep(lab.run(), [0.01] * 32, 2, Options()))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(results) == 32
    assert peak < 1.6 * 32 * lab.network.flat.nbytes


@pytest.mark.parametrize(
    ("rates", "words"),
    [
        ([], "from 1 to 128"),
        ([0.1] * (LIMITS.rates + 1), "from 1 to 128"),
        ([0.1, -1], "rates.1 is -1"),
        (["fast"], "rates.0"),
        (0.1, "list"),
    ],
)
def test_bad_rates_are_refused(api, refusal, rates, words):
    assert words in refusal("sweep", run=api("start")["run"], rates=rates, steps=10)


def test_a_sweep_too_large_to_hold_is_refused_with_the_number_that_fits(client, refusal):
    spec = {"net": {"hidden": [490, 490]}}
    run = client.post("api/start?packed", json={"spec": spec}).json()["run"]
    assert "Sweep 102 rates at a time" in refusal("sweep", run=run, rates=[0.1] * 128, steps=1)


def test_runs_from_different_steps_cannot_go_on_together(api, refusal):
    run = api("start")["run"]
    later = api("train", run=run, steps=1)["run"]
    assert "runs.1 has another spec or step" in refusal("sweep/on", runs=[run, later], steps=1)
