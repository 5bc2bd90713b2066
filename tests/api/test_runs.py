"""The contract of /api/start, /api/step and /api/train."""

import base64
import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nncore import OPTIMIZERS
from tests import reference


def inline(x, t, **net):
    return {"data": {"name": "inline", "x": x, "t": t, "test_share": 0}, "net": net}


def train_fully(api, run, steps):
    last = run["step"] + steps
    while True:
        reply = api("train", run=run, steps=last - run["step"])
        run = reply["run"]
        if run["step"] == last or reply["stopped"]:
            return reply


def test_an_empty_spec_is_filled_with_the_defaults(api):
    run = api("start", spec={})["run"]
    data, net, train = run["spec"].values()
    assert (run["format"], run["step"]) == (1, 0)
    assert data.items() >= {"name": "spiral", "size": 300, "test_share": 0.2}.items()
    assert net.items() >= {"hidden": [4], "activation": "sigmoid", "frozen": []}.items()
    assert (
        train.items() >= {"optimizer": "sgd", "lr": 1, "batch_size": 10, "l1": 0, "l2": 0}.items()
    )
    shapes = {name: np.shape(value) for name, value in run["params"].items()}
    assert shapes == {"W1": (2, 4), "b1": (4,), "W2": (4, 3), "b2": (3,)}


def test_mazurs_example(api):
    spec = inline([[0.05, 0.1]], [[0.01, 0.99]], hidden=[2], loss="sigmoid_squared_error")
    spec["net"]["frozen"], spec["train"] = ["b1", "b2"], {"lr": 0.5}
    run = api("start", spec=spec)["run"]
    run["params"] = {
        "W1": [[0.15, 0.25], [0.2, 0.3]],
        "b1": [0.35, 0.35],
        "W2": [[0.4, 0.5], [0.45, 0.55]],
        "b2": [0.6, 0.6],
    }
    step = api("step", run=run)
    after = step["run"]["params"]
    assert_allclose(step["stages"][3]["output"], [[0.75136507, 0.772928465]], atol=1e-8, rtol=0)
    assert step["loss"] == pytest.approx(0.298371109, abs=1e-8)
    W1 = [[0.149780716, 0.24975114], [0.19956143, 0.29950229]]
    W2 = [[0.35891648, 0.511301270], [0.408666186, 0.561370121]]
    assert_allclose([after["W1"], after["W2"]], [W1, W2], atol=1e-8, rtol=0)
    assert after["b2"] == [0.6, 0.6]
    assert step["grads"]["b2"][0] == pytest.approx(0.138498562, abs=1e-8)
    assert step["metrics"]["train_loss"] == pytest.approx(0.291027774, abs=1e-8)
    metrics = train_fully(api, run, 10_000)["metrics"]
    assert metrics["train_loss"] == pytest.approx(0.0000351019, abs=1e-10)
    assert metrics["test_loss"] is metrics["train_accuracy"] is None


def test_a_step_shows_every_stage_of_the_true_pass(api):
    run = api("start", spec={"net": {"hidden": [3, 5], "activation": "tanh"}})["run"]
    step = api("step", run=run)
    x, t = step["batch"]["x"], np.eye(3)[step["batch"]["t"]]
    expected = reference.one_pass(run["params"], x, t, "tanh")
    forward, backward, (update,) = step["stages"][:6], step["stages"][6:12], step["stages"][12:]
    outputs = [*expected["values"][1:], reference.probabilities(expected["values"][-1])]
    for stage, output in zip(forward, outputs, strict=True):
        assert_allclose(stage["output"], output, atol=1e-12)
    for stage, dx in zip(backward, reversed(expected["dx"]), strict=True):
        assert_allclose(stage["dx"], dx, atol=1e-12)
    assert update["phase"] == "update"
    for name, grad in expected["grads"].items():
        assert_allclose(step["grads"][name], grad, atol=1e-12)
        assert_allclose(step["run"]["params"][name], run["params"][name] - grad, atol=1e-12)


def test_a_large_batch_shows_64_samples_but_averages_over_all(api):
    start = api("start", spec={"train": {"batch_size": 1000}})
    step = api("step", run=start["run"])
    assert len(step["batch"]["x"]) == len(step["stages"][0]["output"]) == 64
    assert step["batch"]["size"] == 240
    assert step["loss"] == pytest.approx(start["metrics"]["train_loss"])


def test_the_penalty_is_shown_apart_from_the_loss(api):
    run = api("start", spec=inline([[1]], [[1]], hidden=[]) | {"train": {"l2": 0.1}})["run"]
    step = api("step", run=run | {"params": {"W1": [[2]], "b1": [0]}})
    assert (step["loss"], step["grads"]["W1"]) == (0.5, [[1]])
    assert step["stages"][-1]["penalty"] == pytest.approx(0.2)
    assert step["run"]["params"]["W1"][0] == pytest.approx([0.8])


@pytest.mark.slow
def test_1000_updates_give_the_same_bits_singly_and_in_chunks(api):
    spec = {"net": {"dropout": 0.1}, "train": {"optimizer": "adam", "batch_size": 7}}
    single = chunked = start = api("start", spec=spec)["run"]
    for _ in range(1000):
        single = api("step", run=single)["run"]
    points = []
    for steps in (1, 99, 333, 567):
        reply = api("train", run=chunked, steps=steps)
        chunked = reply["run"]
        points += zip(reply["curves"]["step"], reply["curves"]["train_loss"], strict=True)
    whole = api("train", run=start, steps=1000)
    assert single == chunked == whole["run"]
    assert points == list(zip(whole["curves"]["step"], whole["curves"]["train_loss"], strict=True))


def test_the_default_run_passes_90_percent_in_ten_seconds_of_play_and_stays_there(api):
    run = train_fully(api, api("start")["run"], 3600)["run"]
    curves = api("train", run=run, steps=20_000)["curves"]
    assert curves["step"][-1] > 7200
    assert min(curves["train_accuracy"]) > 0.9


@pytest.mark.parametrize("name", [name for name in OPTIMIZERS if name != "sgd"])
def test_the_update_stage_gives_the_direction_that_is_taken(api, name):
    spec = {"train": {"optimizer": name, "lr": 0.1, "l1": 0.01, "schedule": "warmup", "period": 10}}
    run = api("train", run=api("start", spec=spec)["run"], steps=5)["run"]
    step = api("step", run=run)
    stage = step["stages"][-1]
    assert stage["lr"] == pytest.approx(0.0505)
    expected = run["params"]["W1"] - stage["lr"] * np.array(stage["direction"]["W1"])
    assert_allclose(step["run"]["params"]["W1"], expected, atol=1e-14)


def test_a_swapped_optimiser_starts_afresh(api):
    run = api("start", spec={"train": {"optimizer": "momentum"}})["run"]
    run = api("train", run=run, steps=50)["run"]
    run["spec"]["train"] |= {"optimizer": "adam", "lr": 0.001}
    after = api("step", run=run)["run"]
    assert_allclose(np.abs(np.subtract(after["params"]["b2"], run["params"]["b2"])), 0.001, 1e-4)
    assert (after["step"], after["optimizer"]["count"]) == (51, 1)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"train": {"lr": 1, "l2": 3}}, "learning rate × L2 is 3"),
        ({"net": {"activation": "linear"}, "data": {"name": "plane"}, "train": {"lr": 50}}, "50"),
        ({"net": {"activation": "relu"}, "train": {"lr": 1e300, "optimizer": "adam"}}, "Lower"),
    ],
)
def test_an_overflow_stops_at_the_last_finite_state(api, spec, cause):
    start = api("start", spec=spec)["run"]
    reply = train_fully(api, start, 5000)
    run = reply["run"]
    assert reply["stopped"]["reason"] == "diverged"
    assert cause in reply["stopped"]["message"]
    assert np.isfinite(reply["metrics"]["train_loss"])
    shorter = train_fully(api, start, run["step"])
    assert (shorter["run"], shorter["stopped"]) == (run, None)
    step = api("step", run=run)
    assert (step["run"], step["stopped"]["reason"]) == (run, "diverged")
    assert "null" not in json.dumps([run, step["stages"], step["grads"], reply["curves"]])


def test_a_call_returns_early_when_its_time_is_up(api):
    run = api("train", run=api("start")["run"], steps=10_000_000, seconds=0.01)["run"]
    assert 0 < run["step"] < 10_000_000


def test_large_arrays_travel_packed_when_asked_and_mean_the_same(api):
    spec = {"net": {"hidden": [30, 30]}}
    plain, packed = api("start", spec=spec)["run"], api("start?packed", spec=spec)["run"]
    numbers = np.frombuffer(base64.b64decode(packed["params"]["W2"]["float64"]), "<f8")
    assert numbers.reshape(30, 30).tolist() == plain["params"]["W2"]
    assert api("step", run=packed)["run"] == api("step", run=plain)["run"]


def test_large_data_is_sampled_only_when_asked(api):
    run = api("start", spec={"data": {"size": 30_000}})["run"]
    exact = api("train", run=run, steps=0)["metrics"]
    sampled = api("train", run=run, steps=0, views={"sample": True})["metrics"]
    assert (exact["sampled"], sampled["sampled"]) == (False, True)
    assert sampled["train_loss"] != exact["train_loss"]
    assert sampled["train_loss"] == pytest.approx(exact["train_loss"], rel=0.05)


def test_the_picture_is_the_prediction_over_the_plane(api):
    reply = api("start", views={"scene": True, "picture": 13})
    left, _, bottom, top = reply["scene"]["plane"]["extent"]
    regions = reply["picture"]["regions"]
    levels = np.frombuffer(base64.b64decode(regions["uint8"]), np.uint8).reshape(regions["shape"])
    layers = reference.layers(reply["run"]["params"], "sigmoid")
    expected = reference.probabilities(reference.through(layers, [[left, top], [left, bottom]]))
    assert_allclose((levels[:, [0, -1], 0].T - 128) / 127, expected, atol=0.005)
