"""Convolutional networks through the API, and all that is built on an open run."""

import json
import re

import numpy as np
import pytest

from backprop_lab.data.sources import load
from backprop_lab.setup.examples import EXAMPLES
from backprop_lab.spec import DataSpec, by_path
from backprop_lab.spec.text import TEXT_SETS
from nncore import load_data
from tests.diagnosis.patient import Patient

RELU, POOL = {"kind": "relu"}, {"kind": "pool", "size": 2}
MAPS = ["channel", "row", "column"]
ON_DIGITS = {"inputs": 64, "outputs": 10, "image": [8, 8]}
QUICK_EXAMPLES = [
    name
    for name, spec in EXAMPLES.items()
    if name != "mnist-cnn" and spec["data"]["name"] not in TEXT_SETS
]


def conv(filters, size, **options):
    return {"kind": "conv", "filters": filters, "size": size, **options}


def affine(size):
    return {"kind": "affine", "size": size}


def on_digits(*layers, train=None, **net):
    return {"data": {"name": "digits"}, "net": {"layers": [*layers], **net}, "train": train or {}}


SMALL = on_digits(conv(3, 3, pad=1), {"kind": "batch_norm"}, {"kind": "tanh"}, POOL)


@pytest.fixture(scope="module")
def run(api):
    return api("train", run=api("start", spec=SMALL)["run"], steps=12)["run"]


def test_mnist_is_the_first_of_the_original_digits():
    x, t = load_data("mnist")
    assert x.shape == (6000, 784)
    assert (x.min(), x.max()) == (0, 1)
    assert t[:10].tolist() == [5, 0, 4, 1, 9, 2, 1, 3, 1, 4]
    assert t[5000:5010].tolist() == [7, 2, 1, 0, 4, 1, 4, 9, 5, 9]


@pytest.mark.parametrize(("data", "tested"), [({}, 1000), ({"test_share": 0.5}, 3000)])
def test_mnist_keeps_its_own_split_unless_another_share_is_asked_for(api, data, tested):
    spec = {"data": {"name": "mnist", **data}}
    scene = api("start", spec=spec, views={"scene": True})["scene"]
    assert (scene["train"]["rows"], scene["test"]["rows"]) == (6000 - tested, tested)


@pytest.mark.slow
def test_the_mnist_example_passes_96_percent_of_the_test_digits(api, client):
    run = api("start", spec=client.get("/api/examples").json()["examples"]["mnist-cnn"])["run"]
    while run["step"] < 1000:
        run = api("train", run=run, steps=1000 - run["step"], views={"sample": True})["run"]
    metrics = api("train", run=run, steps=0)["metrics"]
    assert not metrics["sampled"]
    assert metrics["test_accuracy"] > 0.96


@pytest.mark.parametrize("name", QUICK_EXAMPLES)
def test_every_example_soon_beats_guessing_and_raises_no_doubt(api, name):
    started = api("start", spec=EXAMPLES[name], views={"scene": True})
    steps = 100 if "digits" in name or "mnist" in name else 1500
    trained = api("train", run=started["run"], steps=steps, views={"sample": True})
    assert started["scene"]["doubt"] is None
    assert trained["metrics"]["test_loss"] < 0.6 * started["scene"]["guessing"]["test_loss"]


def test_the_network_describes_each_outputs_shape_and_axes(api):
    spec = on_digits(conv(4, 3, stride=2, pad=1), RELU, POOL, affine(5))
    scene = api("start", spec=spec, views={"scene": True})["scene"]
    assert (scene["input_shape"], scene["input_axes"]) == ([1, 8, 8], MAPS)
    assert [(layer["kind"], layer["shape"], layer["axes"]) for layer in scene["layers"]] == [
        ("Convolution", [4, 4, 4], MAPS),
        ("ReLU", [4, 4, 4], MAPS),
        ("Pooling", [4, 2, 2], MAPS),
        ("Flatten", [16], ["neuron"]),
        ("Affine", [5], ["neuron"]),
        ("Affine", [10], ["neuron"]),
    ]
    assert scene["layers"][0]["window"] == {"height": 3, "width": 3, "stride": 2, "pad": 1}


def test_a_steps_gradients_are_the_slopes_of_its_loss(api, run):
    grads = api("step", run=run)["grads"]
    assert {name: np.shape(grad) for name, grad in grads.items()} == {
        name: np.shape(param) for name, param in run["params"].items()
    }

    def loss_with(name, index, change):
        param = np.array(run["params"][name])
        param[index] += change
        return api("step", run=run | {"params": run["params"] | {name: param.tolist()}})["loss"]

    for name, index in ("W1", (2, 0, 1, 2)), ("gamma1", (1,)), ("W2", (20, 3)):
        slope = (loss_with(name, index, 1e-6) - loss_with(name, index, -1e-6)) / 2e-6
        assert np.array(grads[name])[index] == pytest.approx(slope, abs=1e-7)


def test_a_loss_breakpoint_holds_for_all_the_images_and_not_just_a_sample(api):
    run = api("start", spec=EXAMPLES["mnist-cnn"], views={"sample": True})["run"]
    reply = {"run": run, "stopped": None}
    until = {"kind": "loss_under", "value": 0.6}
    while not reply["stopped"]:
        reply = api("train", run=reply["run"], steps=100, until=until, views={"sample": True})
    loss = api("train", run=reply["run"], steps=0)["metrics"]["train_loss"]
    assert loss < 0.6
    assert f"is {loss:.4g}," in reply["stopped"]["message"]


def test_guessing_scores_the_commonest_digits_share_of_all_the_test_images(api):
    _, t = load_data("mnist")
    scene = api("start", spec=EXAMPLES["mnist-cnn"], views={"scene": True, "sample": True})["scene"]
    commonest = np.bincount(t[:5000]).argmax()
    assert scene["guessing"]["test_accuracy"] == np.mean(t[5000:] == commonest)


def test_a_dense_network_on_images_has_no_flat_slice(api):
    reply = api("start", spec=EXAMPLES["digits"], views={"picture": 9, "extra": ["bending"]})
    assert "picture" not in reply
    assert reply["extra"]["bending"] is None


def test_stepping_training_and_a_sweep_take_the_same_updates(api, run):
    stepped = api("step", run=api("step", run=run)["run"])["run"]
    assert api("train", run=run, steps=2)["run"] == stepped
    rates = [run["spec"]["train"]["lr"], 0.001]
    swept = api("sweep", run=run, rates=rates, steps=2, picture=25)["results"][0]["run"]
    np.testing.assert_allclose(swept["params"]["W1"], stepped["params"]["W1"], rtol=0, atol=1e-12)


def test_the_preview_and_the_landscape_pass_through_the_present_loss(api, run):
    preview = api("preview", run=run, rates=[0, 0.01])
    assert preview["losses"][0] == pytest.approx(api("step", run=run)["loss"])
    assert preview["losses"][1] < preview["losses"][0]
    landscape = api("landscape", run=run, weights=["W1.2.0.1.1", "b2.0"])
    measured = api("train", run=run, steps=0, views={"sample": True})["metrics"]
    assert landscape["loss"] == pytest.approx(measured["train_loss"])
    assert landscape["here"][0] == run["params"]["W1"][2][0][1][1]


def test_one_weight_of_a_filter_can_be_edited_and_frozen(api, run):
    checkpoint = {key: value for key, value in run.items() if key not in ("spec", "format")}
    change = {"step": 12, "settings": {"net.frozen": ["W1.1.0.2.0"]}}
    edit = {"step": 12, "edit": {"name": "W1", "index": [1, 0, 2, 0], "value": 0.25}}
    reply = api("replay", spec=run["spec"], checkpoint=checkpoint, changes=[change, edit], step=15)
    before, after = (np.array(each["params"]["W1"]) for each in (run, reply["run"]))
    assert after[1, 0, 2, 0] == 0.25
    assert (after != before).all()


def test_a_link_opens_the_very_weights(api, run):
    moment = api("share", run=run, cursor=0)["moment"]
    fragment = f"data.name=digits&net.layers={json.dumps(SMALL['net']['layers'])}"
    opened = api("moment", fragment=fragment, moment=moment)
    assert (opened["params"], opened["running"]) == (run["params"], run["running"])


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (on_digits(conv(2, 5), POOL, conv(2, 3)), r"Layer 3 \(conv\).*3×3 doesn't fit.* of 2×2"),
        (on_digits(affine(4), POOL), r"Layer 2 \(pool\).*a row of 4 values"),
        ({"net": {"layers": [conv(2, 1)]}}, r"Layer 1 \(conv\).*Use image data"),
        (on_digits(POOL | {"pad": 2}), r"Layer 1 \(pool\).*wholly outside"),
        (
            on_digits(RELU, {"kind": "residual", "layers": [conv(1, 3)]}),
            "Layer 2.*1×8×8 into 1×6×6",
        ),
        (on_digits(conv(512, 512, pad=512)), "Layer 1.*far past the limits"),
        (on_digits(conv(64, 1, pad=50), POOL | {"size": 50}), "too much work or memory for each"),
        (
            on_digits(conv(64, 3, pad=1), train={"batch_size": 1000}),
            "at most 7.., or fewer filters",
        ),
    ],
)
def test_an_impossible_network_is_refused_with_the_place_and_the_cause(client, spec, message):
    reply = client.post("/api/start", json={"spec": spec})
    assert reply.status_code == 422
    assert re.search(message, reply.json()["error"]["message"])


def test_the_sidebar_is_given_each_shape_and_the_count_of_weights(api):
    shortcut = {"kind": "residual", "layers": [conv(4, 3, pad=1)]}
    reply = api("shapes", layers=[conv(4, 3), shortcut, POOL], ends=ON_DIGITS)
    assert [(each["shape"], each["weights"]) for each in reply["layers"]] == [
        ([4, 6, 6], 4 * 9 + 4),
        ([4, 6, 6], 0),
        ([4, 6, 6], 4 * 4 * 9 + 4),
        ([4, 3, 3], 0),
        ([10], 36 * 10 + 10),
    ]
    assert (reply["input"], reply["weights"], reply["fault"]) == ([1, 8, 8], 558, None)
    reply = api("shapes", layers=[conv(4, 3), RELU, conv(4, 7)], ends=ON_DIGITS)
    assert (len(reply["layers"]), reply["fault"]["place"]) == (2, 2)


def advised(api, before, changes, **wishes):
    reply = api("advise", before=before, wanted=before | changes, ends=ON_DIGITS, wishes=wishes)
    return reply["settings"]


def test_other_data_brings_its_own_network_only_where_the_windows_do_not_fit(api):
    on_mnist = advised(api, {}, {"data.name": "mnist"})
    assert on_mnist["net.layers"] == EXAMPLES["mnist-cnn"]["net"]["layers"]
    own = {"data.name": "mnist", "net.layers": [conv(2, 5), RELU, POOL]}
    assert advised(api, own, {"data.name": "digits"})["net.layers"] == own["net.layers"]
    assert advised(api, own, {"data.name": "moons"}) == {"data.name": "moons"}
    wide = own | {"net.layers": [conv(2, 9)]}
    assert advised(api, wide, {"data.name": "digits"})["net.hidden"] == [16]


def test_the_sidebars_controls_count_filters_and_leave_windows_alone(api):
    before = {"data.name": "digits", "net.layers": [conv(2, 3), RELU, POOL]}
    layers = advised(api, before, {"net.hidden": [6]}, norm="batch_norm")["net.layers"]
    assert layers == [conv(6, 3), {"kind": "batch_norm"}, RELU, POOL]


def diagnosis_of(spec):
    """Without the loss at the start, it must go by what it finds in the layers."""
    patient = Patient(by_path(spec)).train(300)
    patient.curves = {name: column[1:] for name, column in patient.curves.items()}
    return patient.findings()


@pytest.mark.parametrize(
    ("settings", "cause", "evidence"),
    [
        ({"train": {"lr": 1e-4}}, "train.lr", "ignoring the inputs"),
        ({"train": {"lr": 30}}, "train.lr", "maps of hidden layer 1"),
        ({"init": "zeros"}, "net.init", "All 4 filters of hidden layer 1 have the same weights"),
    ],
)
def test_the_diagnosis_names_the_cause_in_terms_of_filters(no_clock, settings, cause, evidence):
    (finding,) = diagnosis_of(on_digits(conv(4, 3), RELU, POOL, **settings))
    assert finding.cause == cause
    assert evidence in finding.evidence


def test_the_diagnosis_is_silent_on_a_network_that_learns(no_clock):
    assert diagnosis_of(on_digits(conv(4, 3), RELU, POOL)) == []


def test_runs_of_every_seed_share_one_copy_of_mnist():
    first, second = (load(DataSpec(name="mnist", seed=seed))[1] for seed in (1, 2))
    assert np.shares_memory(first.train.x, second.train.x)
