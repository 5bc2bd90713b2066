"""Nested, replaced and shared layers, training modes, running state and leading axes."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nncore import (
    LOSSES,
    SGD,
    Adam,
    Affine,
    BatchNormalization,
    Dropout,
    Layer,
    LayerNorm,
    Network,
    Residual,
    Tanh,
    Trainer,
    TwoLayerNet,
    load_data,
    numerical_gradient,
)
from tests.nncore.every_layer import affine

X, LABELS = load_data("spiral", 45)
RNG = np.random.default_rng(0)


class Wrapper(Layer):
    """`style` is one of the ways in which people list what is inside."""

    def __init__(self, inner, style):
        super().__init__(*(inner.params if style in ("own grads", "copied grads") else []))
        self.inner, self.style = inner, style
        if style == "same lists":
            self.params, self.grads = inner.params, inner.grads

    def forward(self, x):
        return self.inner.forward(x)

    def backward(self, dout):
        dx = self.inner.backward(dout)
        if self.style == "copied grads":
            for mine, theirs in zip(self.grads, self.inner.grads, strict=True):
                mine[...] = theirs
        return dx


class ByAttribute(Layer):
    def __init__(self, W):
        super().__init__(W)
        self.W, self.dW = W, self.grads[0]

    def forward(self, x):
        self.x = x
        return x @ self.W

    def backward(self, dout):
        self.dW[...] = self.x.T @ dout
        return dout @ self.W.T


class Pairs(Layer):
    def __init__(self):
        super().__init__()
        self.pairs = [{"affine": affine(RNG, 2, 2), "tanh": Tanh()} for _ in range(2)]

    def forward(self, x):
        for pair in self.pairs:
            x = pair["tanh"].forward(pair["affine"].forward(x))
        return x

    def backward(self, dout):
        for pair in reversed(self.pairs):
            dout = pair["affine"].backward(pair["tanh"].backward(dout))
        return dout


def shared_array():
    W = RNG.standard_normal((2, 2))
    return [Affine(W, np.zeros(2)), Tanh(), Affine(W, np.ones(2))]


def tied_by_transpose():
    W = RNG.standard_normal((2, 5))
    return [Affine(W, np.zeros(5)), Tanh(), Affine(W.T, np.ones(2))]


TREES = {
    **{
        style: lambda style=style: [Wrapper(affine(RNG, 2, 2), style)]
        for style in ("no lists", "same lists", "own grads", "copied grads")
    },
    "attributes": lambda: [ByAttribute(RNG.standard_normal((2, 2)))],
    "lists in lists": lambda: [Pairs()],
    "shared array": shared_array,
    "tied by transpose": tied_by_transpose,
    "one layer twice": lambda: [affine(RNG, 2, 2), Tanh()] * 2,
    "one block twice": lambda: [Residual([affine(RNG, 2, 2), Tanh()])] * 2,
    "wrapped block": lambda: [Wrapper(Residual([affine(RNG, 2, 2), Tanh()]), "no lists")],
}
CLONES = [lambda model: model, copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))]


@pytest.mark.parametrize("clone", CLONES)
@pytest.mark.parametrize("name", TREES)
def test_an_update_follows_the_true_gradient_of_every_weight(name, clone):
    model = clone(Network([*TREES[name](), affine(RNG, 2, 3)]))
    true = numerical_gradient(lambda _: model.forward(X, LABELS), model.flat)
    before = model.flat.copy()
    Trainer(model, SGD(1.0), X, LABELS, batch_size=45).train(1)
    assert len(model.params) > 2
    assert np.all(true != 0)
    assert_allclose(before - model.flat, true, atol=1e-8)


def test_shared_weights_stay_together():
    model = Network([*tied_by_transpose(), affine(RNG, 2, 3)])
    Trainer(model, Adam(0.1), X, LABELS).train(20)
    assert list(model.shapes) == ["W1", "b1", "b2", "W3", "b3"]
    assert_array_equal(model.layers[0].params[0], model.layers[2].params[0].T)


def test_weights_that_only_overlap_are_refused():
    W = np.ones((3, 2))
    with pytest.raises(ValueError, match="W2 overlaps"):
        Network([Affine(W[:2], np.zeros(2)), Affine(W[1:], np.zeros(2))])


@pytest.mark.parametrize("by_trainer", [True, False])
def test_a_layer_that_is_put_in_later_trains(by_trainer):
    model, new = TwoLayerNet(2, 4, 3), affine(RNG, 2, 4)
    trainer, W = Trainer(model, SGD(1.0), X, LABELS, batch_size=45), new.params[0].copy()
    trainer.train(1)
    model.layers[0] = new
    true = numerical_gradient(lambda _: model.forward(X, LABELS), model.params[0])
    if by_trainer:
        trainer.train(1)
    else:
        model.forward(X, LABELS)
        model.backward()
        SGD(1.0).update(model.params, model.grads)
    assert_allclose(W - new.params[0], true, atol=1e-8)


def test_the_layers_of_a_residual_are_those_that_it_was_given():
    block, new = Residual([affine(RNG, 2, 2)]), affine(RNG, 2, 2)
    model = Network([block])
    block.layers[0] = new
    block.layers.append(Tanh())
    W, b = model.params
    assert W is new.params[0]
    assert_allclose(model.predict(X), X + np.tanh(X @ W + b))


def test_a_dropout_that_comes_twice_draws_two_masks():
    model = Network([Dropout(0.5, np.random.default_rng(0))] * 2)
    kept = model.scores(np.ones((100, 100)), training=True) != 0
    assert kept.mean() == pytest.approx(0.25, abs=0.02)


def test_gradients_outlast_a_use_of_their_layer_by_another_network():
    shared = affine(RNG, 2, 3)
    model, other = Network([shared, affine(RNG, 3, 3)]), Network([shared])
    true = numerical_gradient(lambda _: model.forward(X, LABELS), model.flat)
    model.forward(X, LABELS)
    model.backward()
    other.predict(X)
    assert_allclose(model.flat_grads, true, atol=1e-8)


def test_a_layer_that_replaces_its_arrays_is_refused_rather_than_left_untrained():
    class Averaging(Tanh):
        def forward(self, x):
            self.running = [x.mean(axis=0)]
            return super().forward(x)

    trainer = Trainer(Network([Averaging(), affine(RNG, 2, 3)]), SGD(), X, LABELS)
    with pytest.raises(ValueError, match="new array"):
        trainer.train(1)


class Noisy(Layer):
    def __init__(self, flag):
        super().__init__()
        self.flag = flag
        setattr(self, flag, True)

    def forward(self, x):
        return x + getattr(self, self.flag)

    def backward(self, dout):
        return dout


@pytest.mark.parametrize("flag", ["training", "train_flg"])
def test_prediction_switches_off_any_layer_however_deep(flag):
    model = Network([Wrapper(Noisy(flag), "no lists"), Wrapper(Dropout(0.5), "no lists")])
    assert_array_equal(model.predict(X), X)
    model.layers.pop()
    assert_array_equal(model.scores(X, training=True), X + 1)


def test_the_trainer_and_update_share_the_optimisers_memory():
    mixed, whole = (Network([affine(np.random.default_rng(0), 2, 3)]) for _ in range(2))
    optimizer = Adam(0.1)
    trainer = Trainer(mixed, optimizer, X, LABELS, batch_size=45)
    trainer.train(5)
    mixed.forward(X, LABELS)
    mixed.backward()
    optimizer.update(mixed.params, mixed.grads)
    trainer.train(5)
    Trainer(whole, Adam(0.1), X, LABELS, batch_size=45).train(11)
    assert_allclose(mixed.flat, whole.flat, atol=1e-12)


def test_batch_norm_predicts_by_its_running_averages():
    layer, x = BatchNormalization([2.0], [1.0]), np.array([[1.0], [5.0]])
    assert_allclose(layer.forward(x), [[-1], [3]], atol=1e-5)
    layer.training = False
    # The mean has gone a tenth of the way from 0 to 3, and the variance from 1 to 4.
    assert_allclose(layer.forward(x), 2 * (x - 0.3) / np.sqrt(1.3) + 1, atol=1e-4)


def test_a_last_batch_of_one_sample_leaves_the_running_averages_alone():
    model = Network([BatchNormalization(np.ones(2), np.zeros(2)), affine(RNG, 2, 3)])
    trainer = Trainer(model, SGD(), X[:5], LABELS[:5], batch_size=4)
    trainer.train(1)
    before = model.flat_running.copy()
    trainer.train(1)
    assert_array_equal(model.flat_running, before)


def test_the_trainer_refuses_batches_of_one_for_batch_norm():
    model = Network([BatchNormalization(np.ones(2), np.zeros(2)), affine(RNG, 2, 3)])
    with pytest.raises(ValueError, match="BatchNormalization"):
        Trainer(model, SGD(), X, LABELS, batch_size=1)


def test_layer_norm_takes_each_sample_by_itself():
    y = LayerNorm([1.0, 2.0], [0.0, 1.0]).forward(np.array([[1.0, 3.0], [10.0, -10.0]]))
    assert_allclose(y, [[-1, 3], [1, -1]], atol=1e-4)


def test_a_residual_adds_its_input_and_refuses_another_width():
    assert_allclose(Residual([Tanh()]).forward(X), X + np.tanh(X))
    with pytest.raises(ValueError, match=r"\(45, 2\) into \(45, 1\)"):
        Residual([affine(RNG, 2, 1)]).forward(X)


def test_parameters_are_numbered_by_their_kind():
    norm = BatchNormalization(np.ones(4), np.zeros(4))
    model = Network([affine(RNG, 2), norm, Residual([affine(RNG)]), affine(RNG, 4, 3)])
    assert list(model.shapes) == ["W1", "b1", "gamma1", "beta1", "W2", "b2", "W3", "b3"]
    assert list(model.unflatten_running(model.flat_running)) == ["mean1", "var1"]


def test_dropout_gives_each_sequence_a_mask_of_its_own():
    y = Dropout(0.5, RNG).forward(np.ones((2, 10, 10)))
    assert not np.array_equal(y[0], y[1])


@pytest.mark.parametrize("name", LOSSES)
def test_a_loss_over_sequences_is_that_of_all_their_rows(name):
    s, t = RNG.standard_normal((2, 5, 3)), RNG.integers(3, size=(2, 5))
    sequences, flat = LOSSES[name](), LOSSES[name]()
    assert sequences.forward(s, t) == pytest.approx(flat.forward(s.reshape(10, 3), t.ravel()))
    nudged = numerical_gradient(lambda s: LOSSES[name]().forward(s, t), s)
    assert_allclose(sequences.backward(), nudged, atol=1e-9)


def test_the_trainer_takes_sequences():
    x, t = X.reshape(9, 5, 2), LABELS.reshape(9, 5)
    sequences, flat = (Network([affine(np.random.default_rng(0), 2, 3)]) for _ in range(2))
    Trainer(sequences, SGD(1.0), x, t, batch_size=9).train(3)
    Trainer(flat, SGD(1.0), X, LABELS, batch_size=45).train(3)
    assert_allclose(sequences.flat, flat.flat, atol=1e-13)
