import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from nncore import (
    ACTIVATIONS,
    LOSSES,
    Affine,
    Dropout,
    MatMul,
    Network,
    dense_layers,
    numerical_gradient,
    relative_error,
    trace,
)
from tests import reference

sizes = st.integers(1, 5)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("activation", ACTIVATIONS)
@settings(max_examples=4)
@given(shape=st.lists(sizes, min_size=3, max_size=4), rows=sizes, seed=st.integers(0, 999))
def test_every_activation_with_every_loss_has_the_true_gradient(
    activation, loss, shape, rows, seed
):
    rng = np.random.default_rng(seed)
    network = Network(dense_layers(shape, activation, draw=rng.standard_normal), LOSSES[loss]())
    x, t = rng.standard_normal((rows, shape[0])), rng.dirichlet(np.ones(shape[-1]), rows)
    expected = reference.one_pass(network.unflatten(network.flat.copy()), x, t, activation, loss)

    assert network.forward(x, t) == pytest.approx(expected["loss"], abs=1e-9)
    assert_allclose(network.backward(), expected["dx"][0], atol=1e-9)
    for grad, wanted in zip(network.grads, expected["grads"].values(), strict=True):
        assert_allclose(grad, wanted, atol=1e-9)
    for stage in trace(network, x, t):
        if stage.phase == "backward":
            assert_allclose(stage.values, expected["dx"][stage.index], atol=1e-9)


@given(rows=st.sampled_from([(), (1,), (4,)]), inputs=sizes, outputs=sizes, bias=st.booleans())
def test_matmul_and_affine_have_the_true_gradient_for_a_sample_or_a_batch(
    rows, inputs, outputs, bias
):
    rng = np.random.default_rng(0)
    W, b = rng.standard_normal((inputs, outputs)), rng.standard_normal(outputs)
    x, dout = rng.standard_normal((*rows, inputs)), rng.standard_normal((*rows, outputs))
    layer = Affine(W, b) if bias else MatMul(W)
    assert_allclose(layer.forward(x), x @ W + bias * b)
    assert_allclose(layer.backward(dout), reference.gradient(lambda v: (v @ W * dout).sum(), x))
    assert_allclose(layer.grads[0], reference.gradient(lambda v: (x @ v * dout).sum(), W))
    if bias:
        assert_allclose(layer.grads[1], reference.gradient(lambda v: (v * dout).sum(), b))


def test_dropout_passes_gradient_only_where_it_kept_the_value():
    layer = Dropout(0.2, np.random.default_rng(0))
    kept = layer.forward(np.ones((20, 5)))
    assert set(kept.ravel()) == {0, 1.25}
    assert_array_equal(layer.backward(np.full((20, 5), 3.0)), 3 * kept)


@pytest.mark.parametrize("x", [[1, 2], [[1, 2], [3, 4]]])
def test_the_numerical_gradient_of_integers_is_not_truncated(x):
    assert_allclose(numerical_gradient(lambda v: (v**2).sum(), np.array(x)), 2 * np.array(x))


def test_the_numerical_gradient_of_float32_is_not_lost_in_rounding():
    x = np.array([1.3, -20.7], dtype=np.float32)
    assert_allclose(numerical_gradient(lambda v: (v**2).sum(), x), [2.6, -41.4], rtol=1e-3)


def test_the_function_may_give_its_one_number_in_an_array():
    assert_allclose(numerical_gradient(lambda v: v**2, [3.0]), [6])


def test_the_numerical_gradient_reaches_a_model_that_holds_the_array_and_puts_it_back():
    w = np.array([3.0, -1.0])
    assert_allclose(numerical_gradient(lambda _: w[0] * w[1], w), [-1, 3])
    assert w.tolist() == [3, -1]


def test_relative_error_runs_from_agreement_to_a_wrong_sign():
    assert relative_error([0, 0], [0, 0]) == relative_error([1, 2], [1, 2]) == 0
    assert relative_error([1, 2], [-1, -2]) == 1
    assert relative_error([3], [1]) == 0.5
