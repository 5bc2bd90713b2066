import numpy as np
import pytest

from backprop_lab.engine.open_run import OpenRun
from backprop_lab.errors import Refusal
from backprop_lab.inspect.check import check_all, check_one
from backprop_lab.jobs import finish
from backprop_lab.spec import Spec
from nncore import ACTIVATIONS, LOSSES, Affine, ReLU, Sigmoid, SoftmaxWithLoss, Tanh


def run_of(data=None, **net):
    return OpenRun(Spec.read({"net": net, "data": data or {}})).run()


def rows_with(verdict, run):
    rows = finish(check_all(run))["rows"]
    return [(row["layer"], row["of"]) for row in rows if verdict in row["verdicts"]]


@pytest.mark.parametrize(
    "net",
    [{"activation": name} for name in ACTIVATIONS]
    + [{"loss": name} for name in LOSSES]
    + [{"dropout": 0.4}, {"dropout": 0.4, "activation": "relu", "init": "he"}],
    ids=str,
)
def test_right_layers_pass(net):
    rows = finish(check_all(run_of(hidden=[4, 3], **net)))["rows"]
    assert not [row for row in rows if "wrong" in row["verdicts"]]
    assert max(row["error"] or 0 for row in rows) < 1e-5
    assert sum(row["verdicts"].get("right", 0) for row in rows) > 150


def test_a_relu_at_its_corner_is_a_kink_and_no_fault():
    run = run_of(activation="relu")
    run.params["W1"][...] = run.params["b1"][...] = 0
    assert rows_with("wrong", run) == []
    assert ("Affine 1", "b1") in rows_with("kink", run)


def test_two_corners_that_cancel_are_no_fault():
    # The loss is then a straight line through w = 0, though each sample's has a corner there.
    data = {"name": "inline", "x": [[1], [-1]], "t": [[1], [-1]], "test_share": 0}
    run = run_of(data, hidden=[1], activation="relu", init="zeros")
    run.params["W2"][...] = 1
    reply = finish(check_one(run, "W1", [0, 0]))
    assert (reply["slope"], reply["backpropagated"]) == (pytest.approx(-0.5, abs=1e-4), 0)
    assert reply["verdict"] == "kink"


@pytest.mark.parametrize("distance", [1e-9, 5e-8, 3e-7, 4e-6])
def test_a_corner_within_the_nudge_is_no_fault(distance):
    run = run_of(activation="relu")
    run.params["W1"][:, 0], run.params["b1"][0] = 0, distance
    assert rows_with("wrong", run) == []


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "sin", "relu"])
@pytest.mark.parametrize("scale", [1e-3, 30, 1e5])
def test_vanishing_and_exploding_gradients_are_no_fault(activation, scale):
    run = run_of(hidden=[3, 3, 3], activation=activation)
    for param in run.params.values():
        param *= scale
    assert rows_with("wrong", run) == []


@pytest.mark.parametrize("factor", [-1, 0, 1.001, 10])
@pytest.mark.parametrize(
    ("kind", "stage"), [(Sigmoid, "Sigmoid"), (ReLU, "ReLU"), (SoftmaxWithLoss, "Loss")]
)
def test_a_planted_error_is_found_first_in_its_own_stage(monkeypatch, kind, stage, factor):
    right = kind.backward
    monkeypatch.setattr(kind, "backward", lambda *given: factor * right(*given))
    run = run_of(hidden=[4, 4], activation=["relu", "sigmoid"])
    assert rows_with("wrong", run)[0] == (stage, "input")


def test_a_bias_gradient_that_is_a_mean_is_the_only_fault(monkeypatch):
    right = Affine.backward

    def averaged(layer, dout):
        dx = right(layer, dout)
        layer.grads[1] /= len(dout)
        return dx

    monkeypatch.setattr(Affine, "backward", averaged)
    assert rows_with("wrong", run_of()) == [("Affine 2", "b2"), ("Affine 1", "b1")]


def test_a_layer_that_is_never_the_same_twice_is_not_judged(monkeypatch):
    right, rng = Tanh.forward, np.random.default_rng(0)
    monkeypatch.setattr(Tanh, "forward", lambda layer, x: right(layer, x + rng.random()))
    with pytest.raises(Refusal, match="two different losses"):
        finish(check_all(run_of(activation="tanh")))


def test_a_nudge_measures_the_slope_of_a_parabola(api):
    # L = (3w − 1)²/2, whose slope at w = 2 is 15.
    data = {"name": "inline", "x": [[3]], "t": [[1]], "test_share": 0}
    run = api("start", spec={"data": data, "net": {"hidden": []}})["run"]
    reply = api("nudge", run=run | {"params": {"W1": [[2]], "b1": [0]}}, name="W1", index=[0, 0])
    assert reply["above"] == pytest.approx((3 * (2 + reply["epsilon"]) - 1) ** 2 / 2, rel=1e-14)
    assert (reply["slope"], reply["backpropagated"]) == (pytest.approx(15), 15)
    assert reply["verdict"] == "right"


@pytest.mark.parametrize(("name", "index"), [("W9", [0, 0]), ("W1", [2, 0]), ("b1", [0, 0])])
def test_nudging_a_parameter_that_is_not_there_lists_those_that_are(api, refusal, name, index):
    assert "W1 (2, 4)" in refusal("nudge", run=api("start")["run"], name=name, index=index)


def test_a_loss_that_overflows_is_refused_in_words(api, refusal):
    run = api("start", spec={"net": {"activation": "linear"}})["run"]
    run["params"] = {
        name: np.full(np.shape(p), 1e200).tolist() for name, p in run["params"].items()
    }
    assert "overflows" in refusal("check", run=run)
