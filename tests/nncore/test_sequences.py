"""Embeddings, recurrent layers, attention, the loss on tokens, and clipping."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nncore import (
    SGD,
    Embedding,
    Positions,
    TimeLSTM,
    TimeRNN,
    TimeSoftmaxWithLoss,
    Trainer,
    check_layer,
)
from nncore.clipping import clipping_factor
from nncore.programs import pass_program
from tests import reference
from tests.nncore.sequences import LAYERS, LENGTH, TOKENS, WIDTH, batch_for, loss_of, network_of

each_network = pytest.mark.parametrize("name", LAYERS)


def gradient_of(network, x, t):
    network.forward(x, t)
    network.backward()
    return network.flat_grads.copy()


@each_network
def test_the_loss_and_every_gradient_are_the_formulas(name):
    network, (x, t) = network_of(name), batch_for(name)

    def loss(flat):
        return loss_of(name, network.unflatten(flat).values(), x, t)

    assert (t == -1).any() or name == "cbow"
    assert network.forward(x, t) == pytest.approx(loss(network.flat), abs=1e-12)
    assert_allclose(gradient_of(network, x, t), reference.gradient(loss, network.flat), atol=1e-12)


@pytest.mark.parametrize("name", ["rnn", "lstm", "gpt"])
@pytest.mark.parametrize("scale", [1, 1e4])
def test_a_later_token_never_changes_an_earlier_prediction(name, scale):
    network, (x, _) = network_of(name), batch_for(name)
    network.flat[...] *= scale
    before = network.predict(x)
    for place in range(LENGTH):
        changed = x.copy()
        changed[:, place] = (x[:, place] + 1) % TOKENS
        after = network.predict(changed)
        assert_array_equal(after[:, :place], before[:, :place])
        assert not np.array_equal(after, before)


@each_network
def test_a_replay_freezes_no_token_and_no_padding(name):
    network, (x, t) = network_of(name), batch_for(name, rows=12)
    by_hand, trainer = network_of(name), Trainer(network, SGD(0.1), x, t, batch_size=4)
    assert pass_program(network, *trainer.next_batch())
    for _ in range(3):
        by_hand.flat[...] -= 0.1 * gradient_of(by_hand, *trainer.next_batch())
        trainer.train(1)
    assert_allclose(network.flat, by_hand.flat, atol=1e-12)


@each_network
def test_each_network_of_a_stack_is_clipped_and_trained_as_it_is_alone(name):
    networks, (x, t) = [network_of(name, seed) for seed in (0, 1)], batch_for(name, rows=8)
    stack = networks[0].with_params(np.array([each.flat for each in networks]))
    for each in (stack, *networks):
        Trainer(each, SGD(0.1), x, t, batch_size=4, clip=0.2).train(3)
    assert_allclose(stack.flat, [each.flat for each in networks], atol=1e-12)
    _, losses = stack.evaluate(x * 1.0, t * 1.0)
    assert_allclose(losses[1], networks[1].evaluate(x, t)[1], atol=1e-12)


@pytest.mark.parametrize("name", ["rnn", "lstm"])
def test_a_shared_weights_gradient_is_a_sum_over_time(name):
    network, (x, t) = network_of(name), batch_for(name)
    t[:, 0], t[:, 2:] = 1, -1
    gradient_of(network, x, t)
    layer = network.chain[1]
    for grad, shares in zip(layer.grads, zip(*layer.grads_by_step(), strict=True), strict=True):
        assert_allclose(sum(shares), grad, atol=1e-14)
        assert not np.any(shares[2:])


@pytest.mark.parametrize(("name", "place"), [("cbow", 0), ("rnn", 1), ("lstm", 1)])
def test_the_checker_finds_our_layers_right(name, place):
    x = (
        np.random.default_rng(0).standard_normal((2, LENGTH, WIDTH))
        if place
        else batch_for(name)[0]
    )
    assert check_layer(network_of(name).chain[place], x)


def test_only_the_rows_that_were_looked_up_get_a_gradient():
    layer = Embedding(np.arange(8.0).reshape(4, 2))
    assert layer.forward(np.array([2, 0, 2])).tolist() == [[4, 5], [0, 1], [4, 5]]
    for _ in range(2):
        layer.backward(np.array([[1.0, 2], [3, 4], [5, 6]]))
    assert layer.grads[0].tolist() == [[3, 4], [0, 0], [6, 8], [0, 0]]


@pytest.mark.parametrize("token", [-1, 4, 1.5, np.nan])
def test_what_is_no_token_is_refused(token):
    with pytest.raises(ValueError, match="whole numbers from 0 to 3"):
        Embedding(np.ones((4, 2))).forward(np.array([0, token]))


def test_the_loss_is_a_mean_over_the_scored_tokens():
    loss, s = TimeSoftmaxWithLoss(), np.log([[[0.5, 0.5], [0.9, 0.1], [0.2, 0.8]]])
    assert loss.forward(s, [[0, -1, 1]]) == pytest.approx(-np.log(0.5 * 0.8) / 2)
    assert_allclose(loss.backward(), [[[-0.25, 0.25], [0, 0], [0.1, -0.1]]])
    assert loss.forward(s, [[-1, -1, -1]]) == 0
    assert not loss.backward().any()


def test_shapes_that_do_not_fit_are_refused():
    with pytest.raises(ValueError, match=r"\(H, 4H\)"):
        TimeLSTM(np.ones((2, 3)), np.ones((3, 3)), np.ones(3))
    with pytest.raises(ValueError, match=r"\(samples, tokens, 2\)"):
        TimeRNN(np.ones((2, 3)), np.ones((3, 3)), np.ones(3)).forward(np.ones((5, 2)))
    with pytest.raises(ValueError, match="only 2 places"):
        Positions(np.ones((2, 3))).forward(np.ones((1, 4, 3)))


@pytest.mark.parametrize(("most", "factor"), [(1, 0.2), (5, 1), (9, 1)])
def test_clipping_shortens_only_a_gradient_that_is_too_long(most, factor):
    assert clipping_factor(np.array([3.0, 4.0]), most) == pytest.approx(factor)


def test_clipping_keeps_the_direction_of_a_gradient_whose_squares_overflow():
    grads = np.array([3e200, 4e200])
    assert_allclose(grads * clipping_factor(grads, 1), [0.6, 0.8])
