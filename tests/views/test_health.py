"""The figures for each layer, against values worked by hand."""

import math

import numpy as np
import pytest

from backprop_lab.engine import profiles
from backprop_lab.engine.health import activities, size_of
from nncore import ACTIVATIONS, Affine, Network

X = np.array([[-1.0], [1.0]])


def layer_of(activation, W, b):
    first = Affine(np.array([W], dtype=float), np.array(b, dtype=float))
    last = Affine(np.ones((len(b), 2)), np.zeros(2))
    (layer,) = activities(Network([first, ACTIVATIONS[activation](), last]), X)
    return layer


@pytest.mark.parametrize("activation", ["relu", "leaky_relu", "elu", "gelu", "silu", "softplus"])
def test_a_neuron_is_dead_only_if_it_is_off_for_every_row(activation):
    layer = layer_of(activation, [1, 1, 20, 1], [-20, 0, 0, 20])
    assert (layer.dead, layer.saturated) == (0.25, 0)


@pytest.mark.parametrize("activation", ["sigmoid", "tanh"])
def test_saturation_counts_values_at_either_end(activation):
    layer = layer_of(activation, [1, 10, 5, 1], [0, 0, 5, 0])
    assert (layer.dead, layer.saturated) == (0, 3 / 8)


def test_spread_is_the_variation_between_rows_and_not_between_neurons():
    assert layer_of("linear", [3, 4], [100, -100]).spread == pytest.approx(math.sqrt(25 / 2))


@pytest.mark.parametrize("value", [1e200, math.inf, math.nan])
def test_a_size_is_finite_whatever_it_measures(value):
    assert 1e150 < size_of(np.array([value, 1.0])) < math.inf


def test_gradient_sizes_are_those_of_a_step_on_the_same_rows(api):
    spec = {"data": {"size": 30, "test_share": 0}, "train": {"batch_size": 30}}
    started = api("start", spec=spec, views={"health": True})
    grads = api("step", run=started["run"])["grads"]
    sizes = {name: np.sqrt(np.mean(np.square(grad))) for name, grad in grads.items()}
    curves = started["curves"]
    assert curves["gradient_size"][0] == pytest.approx([sizes["W1"], sizes["W2"]])
    assert curves["bias_gradient_size"][0] == pytest.approx([sizes["b1"], sizes["b2"]])


def test_measuring_leaves_training_as_it_was_even_with_dropout(api):
    run = api("start", spec={"net": {"hidden": [6, 6], "dropout": 0.3}})["run"]
    measured = api("train", run=run, steps=40, views={"health": True})
    assert measured["run"] == api("train", run=run, steps=40)["run"]
    assert len(measured["curves"]["spread"][0]) == 2


def test_every_figure_stays_finite_on_the_way_to_an_overflow(api):
    spec = {"data": {"name": "plane"}, "net": {"activation": "linear"}, "train": {"lr": 5}}
    views = {"health": True, "extra": ["fit", "bending"]}
    reply = api("train", run=api("start", spec=spec)["run"], steps=500, views=views)
    assert reply["stopped"]["reason"] == "diverged"
    arrays = [*reply["curves"].values(), reply["extra"]["fit"]["train"]["predicted"]]
    arrays += [panel["points"] for panel in reply["extra"]["bending"]["panels"]]
    assert all(np.isfinite(np.array(array, dtype=float)).all() for array in arrays)


def test_the_shapes_of_activations_are_found_by_running_them():
    assert {"relu", "leaky_relu", "elu", "gelu", "silu", "softplus"} <= profiles.RECTIFIERS
    assert not {"sigmoid", "tanh", "sin", "linear"} & profiles.RECTIFIERS
    found = [profiles.STEEPEST_OF_BOUNDED.get(kind) for kind in ("Sigmoid", "Tanh", "Sin", "ReLU")]
    assert found == [0.25, 1, None, None]
