"""Mostly faults that users have met in other tools."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nncore import (
    ACTIVATIONS,
    Affine,
    Dropout,
    SigmoidWithLoss,
    SoftmaxWithLoss,
    Tanh,
    TwoLayerNet,
    cross_entropy_error,
    sigmoid,
    softmax,
)

SCORES = np.array([[1, 1.5, 2], [1.2, 1.5, 1.7]])


def test_one_unbatched_sample():
    layer = SoftmaxWithLoss()
    assert layer.forward(np.array([1, 1.5, 2]), 2) == pytest.approx(0.68026967)
    assert_allclose(layer.backward(), [0.18632372, 0.30719589, -0.49351961], atol=1e-8)


@pytest.mark.parametrize("t", [[2, 1], [[2], [1]], [[0, 0, 1], [0, 1, 0]]])
def test_labels_in_any_form_give_the_same_loss(t):
    assert SoftmaxWithLoss().forward(SCORES, np.array(t)) == pytest.approx(0.8831, abs=5e-5)
    assert cross_entropy_error(softmax(SCORES), t) == pytest.approx(0.8831, abs=5e-5)


def test_soft_labels_mix_the_losses_of_their_classes():
    # Against scores 1, 1.5 and 2, the three classes lose 1.68027, 1.18027 and 0.68027.
    assert SoftmaxWithLoss().forward(SCORES[:1], [[0.5, 0, 0.5]]) == pytest.approx(1.18026967)


@pytest.mark.parametrize("label", [-1, 3, 0.5])
def test_a_label_that_is_not_a_class_is_refused_by_name(label):
    with pytest.raises(ValueError, match=f"label {label} "):
        SoftmaxWithLoss().forward(SCORES, [0, label])


@pytest.mark.parametrize(
    ("layer", "t", "cause"),
    [
        (SoftmaxWithLoss, [0, 1, 2], r"\(2, 3\).*\(3,\)"),
        (SoftmaxWithLoss, [[1, 1, 0], [0, 1, 0]], "add up to 1"),
        (SigmoidWithLoss, [[2, 0, 0], [0, 1, 0]], "between 0 and 1"),
    ],
)
def test_targets_that_do_not_fit_are_refused(layer, t, cause):
    with pytest.raises(ValueError, match=cause):
        layer().forward(SCORES, t)


def test_the_wrong_number_of_columns_is_refused_with_both_shapes():
    with pytest.raises(ValueError, match=r"\(2, 4\).*\(5, 3\).*input_size=3"):
        TwoLayerNet(2, 4, 3).predict(np.zeros((5, 3)))


def test_far_inputs_saturate_with_no_warning():
    assert sigmoid(-1234.1) == 0
    assert sigmoid(1234.1) == Tanh().forward(np.array(1000.0)) == 1
    assert sigmoid(-40) == pytest.approx(4.248354255e-18, rel=1e-9, abs=0)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_no_activation_overflows(name):
    layer, x = ACTIVATIONS[name](), np.array([-1e200, -800, 0, 800, 1e200])
    assert np.isfinite(layer.forward(x)).all()
    assert np.isfinite(layer.backward(np.ones(5))).all()


def test_softmax_of_large_scores():
    y = softmax([[0, 1], [1000, 1001], [-1001, -1000]])
    assert_allclose(y, [[0.268941, 0.731059]] * 3, atol=1e-6)


def test_a_large_row_leaves_the_bits_of_other_rows_alone():
    assert_array_equal(softmax([[0.1, 0.7], [0, 1e9]])[0], softmax([[0.1, 0.7], [0, 1]])[0])


def test_a_hopeless_prediction_has_its_full_loss():
    assert SoftmaxWithLoss().forward([0, -1000], 1) == 1000
    assert SigmoidWithLoss().forward([[-1000.0]], [[1]]) == 1000


def test_integer_weights_are_refused():
    with pytest.raises(TypeError, match="astype"):
        Affine(np.ones((2, 2), dtype=int), np.zeros(2))


def test_weights_may_be_typed_as_lists():
    assert Affine([[1, 2], [3, 4]], [0, 0.5]).forward([1, 1]).tolist() == [4, 6.5]


def test_backward_twice_gives_the_same_gradients():
    model = TwoLayerNet(2, 4, 3)
    model.forward(SCORES[:, :2], [0, 1])
    first = [model.backward(), model.flat_grads.copy()]
    assert_array_equal(model.backward(), first[0])
    assert_array_equal(model.flat_grads, first[1])


def test_dropout_keeps_the_mean_that_prediction_has():
    layer, x = Dropout(0.1, np.random.default_rng(0)), np.ones((1000, 100))
    trained = layer.forward(x)
    assert (trained == 0).mean() == pytest.approx(0.1, abs=0.005)
    assert trained.mean() == pytest.approx(1, abs=0.005)
    layer.training = False
    assert_array_equal(layer.forward(x), x)
