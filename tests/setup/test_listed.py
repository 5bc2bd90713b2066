"""The sidebar's controls, its advice and the diagnosis, on a network that is listed by layer."""

import pytest

from tests.diagnosis.patient import Patient

BN, LN, RELU, TANH = ({"kind": kind} for kind in ("batch_norm", "layer_norm", "relu", "tanh"))


def affine(size):
    return {"kind": "affine", "size": size}


def residual(*layers):
    return {"kind": "residual", "layers": list(layers)}


LISTED = {"net.layers": [affine(5), BN, RELU, residual(LN, affine(5), TANH)]}


def advised(api, before, change=None, **wishes):
    ends = {"inputs": 2, "outputs": 3}
    return api("advise", before=before, wanted=before | (change or {}), ends=ends, wishes=wishes)


@pytest.mark.parametrize(
    ("change", "layers"),
    [
        ({"net.hidden": [7, 7]}, [affine(7), BN, RELU, residual(LN, affine(7), TANH)]),
        ({"net.hidden": [7, 3]}, [affine(7), BN, RELU, residual(LN, affine(7), TANH)]),
        ({"net.hidden": [5]}, [affine(5), BN, RELU]),
        ({"net.hidden": [5] * 3}, [affine(5), BN, RELU, *[residual(LN, affine(5), TANH)] * 2]),
        ({"net.activation": "relu"}, [affine(5), BN, RELU, residual(LN, affine(5), RELU)]),
        ({"data.name": "digits"}, LISTED["net.layers"]),
    ],
)
def test_the_ordinary_controls_change_the_list(api, change, layers):
    settings = advised(api, LISTED, change)["settings"]
    assert settings["net.layers"] == layers
    assert not {"net.hidden", "net.activation"} & settings.keys()


def test_a_shortcut_from_the_inputs_follows_the_data(api):
    advice = advised(api, {"net.layers": [residual(affine(6), affine(2))]}, {"data.name": "iris"})
    assert advice["settings"]["net.layers"] == [residual(affine(6), affine(4))]
    assert "as wide as the shortcut" in advice["notes"][0]


def test_wishes_reach_every_hidden_layer_and_can_be_taken_back(api):
    plain = {"net.hidden": [3, 3, 2], "net.activation": "tanh"}
    wished = advised(api, plain, norm="batch_norm", shortcuts=True)["settings"]
    layer = [affine(3), BN, TANH]
    assert wished["net.layers"] == [*layer, residual(*layer), affine(2), BN, TANH]
    assert advised(api, wished, norm="none", shortcuts=False)["settings"] == plain


def test_shortcuts_on_one_hidden_layer_bring_a_second(api):
    advice = advised(api, {"net.activation": "tanh"}, shortcuts=True)
    assert advice["settings"]["net.layers"] == [affine(4), TANH, residual(affine(4), TANH)]
    assert "2 hidden layers of 4" in advice["notes"][0]


def test_narrowing_counts_the_scales_and_shifts(api):
    # 2-w-w-3 has w² + 7w + 3 parameters, and γ and β add 4w: 249,473 at 494, and 250,473 at 495.
    wide = {"net.hidden": [512, 512], "net.activation": "relu"}
    settings = advised(api, wide, norm="layer_norm")["settings"]
    assert settings["net.layers"] == [affine(494), LN, RELU] * 2


@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
@pytest.mark.parametrize(
    ("activation", "wishes"),
    [
        ("sigmoid", {"norm": "batch_norm"}),
        ("sigmoid", {"shortcuts": True}),
        ("tanh", {"norm": "layer_norm"}),
        ("relu", {"norm": "batch_norm", "shortcuts": True}),
    ],
)
def test_deep_networks_learn_as_advised_and_are_not_called_ill(api, activation, wishes, optimizer):
    deep = {"net.hidden": [6] * 6, "net.activation": activation, "train.optimizer": optimizer}
    patient = Patient(advised(api, deep, **wishes)["settings"]).train(1500)
    assert patient.metrics["train_accuracy"] > 0.7  # Guessing gives a third.
    assert patient.findings() == []


def test_shortcuts_cure_deep_sigmoids():
    patient = Patient({"net.hidden": [6] * 6}).train(600)
    (finding,) = patient.findings()
    assert (finding.fault, finding.cause) == ("vanishing", "net.layers")
    assert patient.given(finding.cure).train(2000).metrics["train_accuracy"] > 0.9


def test_another_activation_is_tried_inside_the_list():
    linear = {"kind": "linear"}
    layers = [affine(8), linear, residual(affine(8), linear)]
    patient = Patient({"data.name": "xor", "net.layers": layers, "net.init": "he"}).train(600)
    (finding,) = patient.findings()
    assert finding.cause == "net.activation"
    assert finding.cure.settings == {"net.layers": [affine(8), TANH, residual(affine(8), TANH)]}


def test_the_scene_describes_each_layer(api):
    spec = {"net": {"layers": LISTED["net.layers"], "dropout": 0.1}}
    layers = api("start", spec=spec, views={"scene": True})["scene"]["layers"]

    def those_with(key):
        return {layer["name"]: layer[key] for layer in layers if layer[key]}

    assert those_with("weights") == {"Affine 1": "W1", "Affine 2": "W2", "Affine 3": "W3"}
    assert list(those_with("activation")) == ["ReLU", "Tanh"]
    assert those_with("running") == {"BatchNormalization": ["mean1", "var1"]}
    assert those_with("shortcut") == {"Branch": [4, 9], "Add": [4, 9]}
    assert those_with("shapes")["LayerNorm"] == {"gamma2": [5], "beta2": [5]}
