import copy
import pickle
from math import sqrt

import numpy as np
import pytest

from nncore import OPTIMIZERS, SGD, Adam, Nesterov, TwoLayerNet
from nncore.schedules import SCHEDULES

# Two updates at rate 1, with gradients 2 and then −1, worked from PyTorch's documented rules.
FIRST_DELTA = 2 * sqrt(1e-6) / sqrt(0.4 + 1e-6)
STEPS = {
    "sgd": (2, -1),
    "momentum": (2, 0.8),
    "nesterov": (3.8, -0.28),
    "adagrad": (2 / (2 + 1e-10), -1 / (sqrt(5) + 1e-10)),
    "rmsprop": (2 / (0.2 + 1e-8), -1 / (sqrt(0.0496) + 1e-8)),
    "adadelta": (FIRST_DELTA, -sqrt(0.1 * FIRST_DELTA**2 + 1e-6) / sqrt(0.46 + 1e-6)),
    "adam": (2 / (2 + 1e-8), (0.08 / 0.19) / (sqrt(0.004996 / 0.001999) + 1e-8)),
}


def path(optimizer, gradients):
    w, places = np.zeros(1), []
    for gradient in gradients:
        optimizer.update([w], [np.array([float(gradient)])])
        places.append(w[0])
    return places


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_each_optimiser_follows_its_documented_rule(name):
    expected = -0.5 * np.cumsum(STEPS[name])
    assert path(OPTIMIZERS[name](lr=0.5), [2, -1]) == pytest.approx(expected, rel=1e-12)


def test_adams_first_step_has_the_size_of_the_rate():
    assert path(Adam(lr=0.001), [1]) == pytest.approx([-0.001])


def test_nesterov_looks_ahead():
    assert path(Nesterov(lr=0.1), [1, 1]) == pytest.approx([-0.19, -0.461])


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_updating_part_of_a_network_leaves_the_rest(name):
    model = TwoLayerNet(2, 4, 3)
    before = [param.copy() for param in model.params]
    model.forward([[1, 2]], [0])
    model.backward()
    OPTIMIZERS[name](lr=0.1).update(model.params[:2], model.grads[:2])
    moved = [(now != old).any() for now, old in zip(model.params, before, strict=True)]
    assert moved == [True, True, False, False]


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_one_optimiser_keeps_each_array_apart_whatever_list_it_comes_in(name):
    optimizer, (u, v, w) = OPTIMIZERS[name](lr=0.5), (np.zeros(1), np.zeros(1), np.zeros(3))
    optimizer.update([u], [[2]])
    optimizer.update([w, v], [[2, 2, 2], [2]])
    optimizer.update([v, u, w], [[-1], [-1], [-1, -1, -1]])
    assert [*u, *v, *w] == pytest.approx([-0.5 * sum(STEPS[name])] * 5, rel=1e-12)


def test_views_that_are_made_afresh_for_each_update_keep_their_memory():
    optimizer, W = Nesterov(lr=0.1), np.zeros((2, 1))
    for _ in range(2):
        optimizer.update([W[0], W[1]], [[1], [-1]])
    assert W.ravel() == pytest.approx([-0.461, 0.461])


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda both: pickle.loads(pickle.dumps(both))])
def test_a_model_and_its_optimiser_go_on_alike_in_a_copy(clone):
    def train(model, optimizer):
        for _ in range(3):
            model.forward([[1, 2]], [0])
            model.backward()
            optimizer.update(model.params, model.grads)
        return model.flat.tolist()

    both = TwoLayerNet(2, 3, 3), Adam(lr=0.1)
    train(*both)
    twins = clone(both)
    assert train(*twins) == train(*both)


def test_a_list_that_could_not_be_moved_in_place_is_refused():
    with pytest.raises(TypeError, match="in place"):
        SGD().update([[1.0, 2.0]], [np.ones(2)])


def test_lists_of_different_lengths_are_refused():
    with pytest.raises(ValueError, match="2 params but 1 grads"):
        SGD().update([np.zeros(1), np.zeros(1)], [np.zeros(1)])


@pytest.mark.parametrize(
    ("name", "shares"),
    [
        ("constant", [1, 1, 1, 1]),
        ("step", [1, 1, 0.5, 0.01]),
        ("cosine", [1, 0.505, 0.01, 0.01]),
        ("warmup", [0.01, 0.505, 1, 1]),
    ],
)
def test_schedules_at_the_start_middle_end_and_long_after(name, shares):
    assert [SCHEDULES[name](periods) for periods in (0, 0.5, 1, 1e6)] == pytest.approx(shares)
