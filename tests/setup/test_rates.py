"""A rate that is left out must learn."""

import numpy as np
import pytest

from backprop_lab.engine.metrics import measure
from backprop_lab.engine.open_run import OpenRun
from backprop_lab.engine.rates import suggested_rates
from backprop_lab.engine.signals import sensitivity
from backprop_lab.jobs import finish
from backprop_lab.setup.advice import NETWORKS
from backprop_lab.spec import Spec
from nncore import ACTIVATIONS, DATASETS, OPTIMIZERS, Network, dense_layers
from nncore.initializers import INITIALIZERS
from nncore.plain import plain_layers


def lab_for(data, optimizer="sgd", **net):
    data = {"name": data} if isinstance(data, str) else data
    return OpenRun(
        Spec.read({"data": data, "net": net, "train": {"optimizer": optimizer, "lr": None}})
    )


def quality(lab, updates):
    """Training accuracy, or the share of the targets' variance that is explained."""
    lab.trainer.train(updates)
    metrics = finish(measure(lab, sample=lab.spec.net.takes_maps))
    if lab.data.task == "classification":
        return metrics["train_accuracy"]
    return 1 - 2 * metrics["train_loss"] / lab.data.train.t.var()


@pytest.mark.parametrize("data", ["spiral", "circle", "xor", "gaussians", "moons"])
@pytest.mark.parametrize("hidden", [[], [4], [100], [8, 8, 8]])
def test_sigmoids_on_the_plane_keep_the_articles_rate(data, hidden):
    assert lab_for(data, hidden=hidden).spec.train.lr == 1.0


def test_inline_data_keeps_the_articles_rate():
    data = {"name": "inline", "x": [[50.0, 3.0]], "t": [[7.0]]}
    assert lab_for(data, activation="relu").spec.train.lr == 1.0


def test_adam_takes_shorter_steps_on_a_table():
    lab = lab_for("iris", "adam")
    as_table = suggested_rates(Spec.read({"data": {"name": "table"}}), lab.data)
    assert as_table["adam"] == pytest.approx(lab.spec.train.lr / 3)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("data", DATASETS)
def test_every_optimiser_learns_every_set_with_the_network_that_it_brings(data, optimizer):
    net = {path.removeprefix("net."): value for path, value in NETWORKS.get(data, {}).items()}
    assert quality(lab_for(data, optimizer, **net), 200 if data == "mnist" else 3000) > 0.8


@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
@pytest.mark.parametrize("data", ["circle", "plane"])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_every_activation_learns(activation, data, optimizer):
    lab = lab_for(data, optimizer, hidden=[8, 8], activation=activation)
    reachable = 0.4 if (activation, data) == ("linear", "circle") else 0.9
    assert quality(lab, 1000) > reachable


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize("data", ["spiral", "bumps"])
@pytest.mark.parametrize("hidden", [[8] * 6, [96, 96]])
def test_deep_and_wide_networks_learn(hidden, data, optimizer):
    lab = lab_for(data, optimizer, hidden=hidden, activation="relu", init="he")
    assert quality(lab, 3000) > 0.85


@pytest.mark.parametrize("activation", ["relu", "linear", "softplus"])
def test_huge_first_signals_do_not_overflow_a_regression(activation):
    lab = lab_for("bumps", hidden=[32] * 6, activation=activation)
    before = finish(measure(lab))["train_loss"]
    lab.trainer.train(200)
    assert finish(measure(lab))["train_loss"] < before / 10


@pytest.mark.parametrize("init", INITIALIZERS)
@pytest.mark.parametrize("size", [0.0, 1e150])
def test_rates_are_positive_and_finite_at_the_extremes(size, init):
    data = {"name": "inline", "x": [[size, -size]], "t": [[1.0]]}
    lab = lab_for(data, hidden=[64] * 12, activation="linear", init=init)
    assert all(0 < rate < 10 for rate in suggested_rates(lab.spec, lab.data).values())


@pytest.mark.parametrize(("activation", "init"), [("tanh", "xavier"), ("relu", "he")])
def test_sensitivity_predicts_the_gradients_of_real_networks(activation, init):
    sizes, x = [3, 40, 40, 1], np.array([[1.0, -1.0, 0.5]])
    draw, measured = np.random.default_rng(0).standard_normal, []
    for _ in range(200):
        network = Network(dense_layers(sizes, activation, init, draw=draw))
        network.predict(x)
        dout = np.ones((1, 1))
        for layer in reversed(network.layers):
            dout = layer.backward(dout)
        measured.append((network.flat_grads**2).sum())
    layers = [*plain_layers(sizes[1:-1], activation), {"kind": "affine", "size": sizes[-1]}]
    expected = sensitivity(layers, sizes[0], init, power=2.25)
    assert np.mean(measured) == pytest.approx(expected, rel=0.15)
