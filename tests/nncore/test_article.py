"""The usage in the article, a reader's notes on Deep Learning from Scratch 2, works unchanged."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nncore import SGD, Affine, MatMul, Sigmoid, TwoLayerNet, load_data, sigmoid
from tests import reference

PRINTED = json.loads(Path(__file__).with_name("article.json").read_text(encoding="utf-8"))
W1, b1, x, h, a = (np.array(PRINTED[name]) for name in ("W1", "b1", "x", "h", "a"))


def first_weights(seed):
    np.random.seed(seed)
    shapes = {"W1": (2, 4), "b1": (4,), "W2": (4, 3), "b2": (3,)}
    return {name: np.random.randn(*shape) for name, shape in shapes.items()}


def test_the_layers_give_the_printed_numbers():
    assert_allclose(Affine(W1, b1).forward(x), h, atol=1e-7)
    assert_allclose(MatMul(W1).forward(x), h - b1, atol=1e-7)
    assert_allclose(Sigmoid().forward(h), a, atol=1e-7)
    assert_allclose(sigmoid(h), a, atol=1e-7)


def test_one_seed_gives_the_weights_and_scores_of_the_article():
    expected = first_weights(7)
    np.random.seed(7)
    model = TwoLayerNet(input_size=2, hidden_size=4, output_size=3)
    assert [type(layer) for layer in model.layers] == [Affine, Sigmoid, Affine]
    for param, wanted in zip(model.params, expected.values(), strict=True):
        assert_array_equal(param, wanted)
    assert_allclose(model.predict(x), reference.through(reference.layers(expected, "sigmoid"), x))


def test_the_training_loop_follows_the_true_gradient():
    points, labels = load_data("spiral", 30)
    expected = first_weights(1)
    np.random.seed(1)
    model, optimizer = TwoLayerNet(2, 4, 3), SGD()
    for _ in range(5):
        wanted = reference.one_pass(expected, points, np.eye(3)[labels])
        assert model.forward(points, labels) == pytest.approx(wanted["loss"], abs=1e-12)
        model.backward()
        optimizer.update(model.params, model.grads)
        expected = {name: value - 0.01 * wanted["grads"][name] for name, value in expected.items()}
    assert_allclose(model.params[0], expected["W1"], atol=1e-12)


def test_the_articles_own_update_and_an_edit_in_place_reach_the_layers():
    model = TwoLayerNet(2, 4, 3)
    model.params[0][...], model.params[1][...] = W1, b1
    assert_allclose(model.layers[0].forward(x), h, atol=1e-7)
    model.forward(x, np.arange(10) % 3)
    model.backward()
    for i in range(len(model.params)):
        model.params[i] -= 0.5 * model.grads[i]
    assert_array_equal(model.layers[0].params[0], W1 - 0.5 * model.layers[0].grads[0])


def test_layers_keep_the_callers_arrays_and_write_gradients_in_place():
    layer = Affine(W1, b1)
    held = list(layer.grads)
    layer.forward(x)
    layer.backward(np.ones((10, 4)))
    assert layer.params[0] is W1
    assert layer.params[1] is b1
    assert all(now is before for now, before in zip(layer.grads, held, strict=True))
    assert_array_equal(held[1], [10, 10, 10, 10])
