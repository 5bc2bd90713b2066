"""The tape's gradients are checked by complex steps and by nudging, which share no rule with it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nncore import ACTIVATIONS, LOSSES, Network, dense_layers, numerical_gradient
from nncore.tape import NoRule, Tape, gradients_of
from nncore.tape.program import program_of
from nncore.tape.replay import Replay
from tests import reference
from tests.nncore.every_layer import LAYERS

RNG = np.random.default_rng(0)
A, B = RNG.uniform(0.5, 2, (3, 4)), RNG.uniform(0.5, 2, (4, 2))


def written_in_place(a):
    kept = a * 1
    view = kept[1:, ::2]
    view *= a[:2, :2]
    kept[0] = kept[2] ** 2
    return kept


PROGRAMS = {
    "broadcast": lambda a: (a - a[0]) * a[:, :1] / a.sum(),
    "products": lambda a: np.dot(a, B).T @ a[:, 0] + a[0] @ a[1],
    "stack of products": lambda a: a.reshape(3, 2, 2) @ a[0].reshape(1, 2, 2),
    "reductions": lambda a: a.max(axis=0) * a.mean(axis=(0, 1)) + a.min(axis=-1, keepdims=True),
    "rows' extremes": lambda a: a.max(axis=1) - a.min(axis=1) + a[:, :3].copy().max(axis=1),
    "choice of constants": lambda a: a * np.where(a > 1, 2.0, 0.5),
    "middle axis": lambda a: a.reshape(2, 3, 2).sum(axis=1),
    "moves": lambda a: np.concatenate([a.T[::-1], np.tile(a[:, 1], (2, 1)), B.T[:, :3]]) ** 2,
    "repeats": lambda a: np.exp(a[[0, 0, 2], [1, 1, 3]]),
    "choice": lambda a: np.where(a > 1, np.log(a), np.sqrt(a)) + np.clip(a, 0.8, 1.5),
    "in place": written_in_place,
    "einsum": lambda a: np.einsum("ij,kj,jl->ki", a, a**2, B) + np.einsum("...j,...j", a, a),
    "stacked einsum": lambda a: np.einsum("bij,bik->bkj", a.reshape(3, 2, 2), a[:, :2, None]),
    "sliding": lambda a: np.convolve(a[0], a[1, :2], "same") * np.correlate(a[2, :2], a[0])[0],
    "running": lambda a: np.cumsum(a, axis=0) * np.prod(a, axis=1, keepdims=True) / a.std(axis=0),
    "padded": lambda a: np.pad(a, 1) ** 2 + np.tensordot(a, a, 2) + np.trace(a) * np.linalg.norm(a),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_values_and_gradients_are_those_of_plain_numpy(name):
    program, a = PROGRAMS[name], Tape().input(A)
    result = program(a)
    weights = RNG.standard_normal(result.shape)
    assert_allclose(result.values, program(A), rtol=1e-14)
    nudged = numerical_gradient(lambda a: np.sum(program(a) * weights), A.copy())
    assert_allclose(gradients_of(result * weights)[a.ids], nudged, atol=1e-7)


@pytest.mark.parametrize("count", [None, 5, 130])
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_replay_on_other_numbers_is_plain_numpy_on_those(name, count):
    tape = Tape()
    result = PROGRAMS[name](tape.input(A))
    program = program_of(tape, {"a": tape.operations[0]}, {"result": result})
    others = RNG.uniform(0.5, 2, (count or 1, *A.shape))
    results = np.empty((len(others), *result.shape))
    Replay(program, {"a": others, "result": results}, count)()
    assert_allclose(results, [PROGRAMS[name](each) for each in others], rtol=1e-13)


@pytest.mark.parametrize(
    "program",
    [lambda a: a if a[0, 0] > 1 else -a, lambda a: a[a > 1], lambda a: a * float(a.sum())],
)
def test_code_that_looks_at_a_value_is_followed_but_not_replayed(program):
    tape = Tape()
    result = program(tape.input(A))
    assert_allclose(result.values, program(A))
    with pytest.raises(NoRule):
        program_of(tape, {"a": tape.operations[0]}, {"result": result})


def test_a_function_with_no_rule_is_named():
    with pytest.raises(NoRule, match="cumprod"):
        np.cumprod(Tape().input(A))


def test_an_operation_knows_its_line():
    result = written_in_place(Tape().input(A))
    line = written_in_place.__code__.co_firstlineno + 4
    assert result.tape.maker_of(result.ids[0, 0]).line == (__file__, line)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_networks_gradients_are_the_independent_ones(activation, loss):
    network = Network(dense_layers([4, 5, 3], activation, draw=RNG.standard_normal), LOSSES[loss]())
    t, tape = np.eye(3), Tape()
    flat = tape.input(network.flat)
    taped = gradients_of(network.with_params(flat).forward(A - 1, tape.input(t)))[flat.ids]
    expected = reference.one_pass(network.unflatten(network.flat), A - 1, t, activation, loss)
    for name, gradient in network.unflatten(taped).items():
        assert_allclose(gradient, expected["grads"][name], atol=1e-12)


@pytest.mark.parametrize("shape", [(4,), (5, 4), (2, 3, 4)])
@pytest.mark.parametrize("name", LAYERS)
def test_every_layers_backward_agrees_with_the_tape_and_with_nudging(name, shape):
    network, tape, x = Network([LAYERS[name](RNG)]), Tape(), RNG.standard_normal(shape)

    def output(model, x):
        model.draw_from(np.random.default_rng(1))
        return model.scores(x, training=True)

    dout = RNG.standard_normal(output(network, x).shape)
    dx = network.layers[0].backward(dout)
    flat, taped_x = tape.input(network.flat), tape.input(x)
    twin = network.copy_over(params=flat, running=tape.input(network.flat_running))
    true = gradients_of(output(twin, taped_x) * dout)
    for given, ids, array in ((dx, taped_x.ids, x), (network.flat_grads, flat.ids, network.flat)):
        nudged = numerical_gradient(lambda _: np.sum(output(network, x) * dout), array)
        assert_allclose(given, true[ids], atol=1e-11)
        assert_allclose(given, nudged, atol=1e-6)
