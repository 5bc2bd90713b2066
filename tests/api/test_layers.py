"""Networks that are listed layer by layer in `net.layers`."""

import json
from urllib.parse import quote

import numpy as np
import pytest
from numpy.testing import assert_allclose

from backprop_lab.engine.open_run import OpenRun
from backprop_lab.spec import Spec
from nncore import Layer
from nncore.kinds import LAYERS
from tests import reference

AFFINE = {"kind": "affine", "size": 5}
BLOCK = {"kind": "residual", "layers": [{"kind": "layer_norm"}, AFFINE, {"kind": "tanh"}]}
MIXED = [AFFINE, {"kind": "batch_norm"}, {"kind": "relu"}, BLOCK]
SPEC = {"net": {"layers": MIXED, "dropout": 0.1}, "train": {"optimizer": "adam"}}


def normalised(x, axis):
    centred = x - x.mean(axis=axis, keepdims=True)
    return centred / np.sqrt((centred**2).mean(axis=axis, keepdims=True) + 1e-5)


def mixed_loss(p, x, t):
    a = p["gamma1"] * normalised(x @ p["W1"] + p["b1"], 0) + p["beta1"]
    a = reference.ACTIVATIONS["relu"](a)
    a = a + np.tanh((p["gamma2"] * normalised(a, 1) + p["beta2"]) @ p["W2"] + p["b2"])
    return reference.loss("softmax_cross_entropy", a @ p["W3"] + p["b3"], t)


def test_a_step_gives_the_true_gradients_and_moves_the_running_mean(api):
    x, labels = np.random.default_rng(0).normal(size=(6, 2)), [0, 1, 2, 0, 1, 2]
    data = {"name": "inline", "x": x.tolist(), "t": labels, "test_share": 0}
    run = api("start", spec={"data": data, "net": {"layers": MIXED}})["run"]
    stepped, t = api("step", run=run), np.eye(3)[labels]
    params = {name: np.array(value) for name, value in run["params"].items()}
    for name, value in params.items():
        true = reference.gradient(lambda p, name=name: mixed_loss(params | {name: p}, x, t), value)
        assert_allclose(stepped["grads"][name], true, atol=1e-10)
    sums = x @ params["W1"] + params["b1"]
    assert_allclose(stepped["run"]["running"]["mean1"], 0.1 * sums.mean(axis=0))
    assert_allclose(stepped["run"]["running"]["var1"], 0.9 + 0.1 * sums.var(axis=0))


def test_a_plain_list_is_the_same_run_as_hidden_and_activation(api):
    nets = {"layers": [AFFINE, {"kind": "elu"}]}, {"hidden": [5], "activation": "elu"}
    listed, plain = (
        api("train", run=api("start", spec={"net": net})["run"], steps=30)["run"] for net in nets
    )
    assert listed["params"] == plain["params"]
    assert (listed["format"], plain["format"]) == (2, 1)
    assert "running" not in listed


def test_a_run_has_the_same_bits_singly_in_chunks_traced_and_looked_at(api):
    first = api("start", spec=SPEC)["run"]
    run = api("train", run=first, steps=23, views={"health": True})["run"]
    for _ in range(3):
        run = api("step", run=api("train", run=run, steps=1)["run"])["run"]
    assert run == api("train", run=first, steps=29)["run"]


def test_a_sweeps_members_keep_their_own_running_state(api):
    first = api("start", spec=SPEC)["run"]
    for rate, result in zip(
        [0.001, 0.1], api("sweep", run=first, rates=[0.001, 0.1], steps=40)["results"], strict=True
    ):
        first["spec"]["train"]["lr"] = rate
        alone = api("train", run=first, steps=40)
        assert_allclose(result["run"]["running"]["var1"], alone["run"]["running"]["var1"], 1e-6)
        assert result["metrics"]["train_loss"] == pytest.approx(alone["metrics"]["train_loss"])


def test_the_preview_of_an_update_is_what_the_update_gives(api):
    run = api("start", spec=SPEC)["run"]
    (foreseen,) = api("preview", run=run, rates=[run["spec"]["train"]["lr"]])["train_losses"]
    assert foreseen == pytest.approx(api("train", run=run, steps=1)["metrics"]["train_loss"])


def test_a_link_carries_the_running_state(api):
    run = api("train", run=api("start", spec={"net": {"layers": MIXED}})["run"], steps=9)["run"]
    moment = api("share", run=run)["moment"]
    opened = api("moment", fragment=f"net.layers={quote(json.dumps(MIXED))}", moment=moment)
    assert opened["running"] == run["running"]


def nest(depth):
    return [{"kind": "residual", "layers": nest(depth - 1)}] if depth else [{"kind": "tanh"}]


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ({"net": {"layers": [{"kind": "dense"}]}}, "no kind of layer 'dense'"),
        ({"net": {"layers": [{"kind": "affine"}]}}, "needs the key size"),
        ({"net": {"layers": [{"kind": "relu", "size": 3}]}}, "takes no size"),
        ({"net": {"layers": [BLOCK]}}, "turn 2 values into 5"),
        ({"net": {"layers": [AFFINE] * 13}}, "13 hidden layers"),
        ({"net": {"layers": [AFFINE, *[BLOCK] * 11, *[{"kind": "sin"}] * 16]}}, "61 layers"),
        ({"net": {"activation": []}}, "1 hidden layers but 0 activations"),
        ({"net": {"layers": nest(4)}}, "4 deep"),
        ({"net": {"layers": MIXED}, "train": {"batch_size": 1}}, "batch size of at least 2"),
    ],
)
def test_a_list_that_cannot_be_built_is_refused_with_its_cause(refusal, spec, words):
    assert words in refusal("start", spec=spec)


@pytest.mark.parametrize(
    ("layers", "variance", "words"),
    [(MIXED, -1, "var1 holds a negative number"), ([AFFINE], 1, "Leave run.running out")],
)
def test_running_state_that_cannot_be_is_refused(api, refusal, layers, variance, words):
    run = api("start", spec={"net": {"layers": layers}})["run"]
    run["running"] = {"mean1": [0] * 5, "var1": [variance] * 5}
    assert words in refusal("train", run=run, steps=0)


def test_a_new_layer_takes_its_class_and_one_line(monkeypatch):
    class Scale(Layer):
        param_names = ("s",)

        def forward(self, x):
            self.x = x
            return x * self.params[0]

        def backward(self, dout):
            self.grads[0][...] = (dout * self.x).sum(axis=0)
            return dout * self.params[0]

    monkeypatch.setitem(LAYERS, "scale", lambda at: Scale(np.ones(at.width)))
    opened = OpenRun(Spec.read({"net": {"layers": [AFFINE, {"kind": "scale"}]}}))
    opened.trainer.train(5)
    assert np.all(opened.run().params["s1"] != 1)
