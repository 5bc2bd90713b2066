import copy
import itertools
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from nncore import (
    OPTIMIZERS,
    SGD,
    Affine,
    Layer,
    Momentum,
    Network,
    Trainer,
    dense_layers,
    load_data,
)
from nncore.batches import Batches, Progress, epoch_order
from nncore.datasets import split_rows
from nncore.streams import stream
from tests import reference

X, LABELS = load_data("spiral", 45)


def network(sizes=(2, 5, 3), **options):
    return Network(dense_layers(sizes, draw=np.random.default_rng(0).standard_normal, **options))


@given(
    chunks=st.lists(st.integers(0, 30), max_size=6),
    optimizer=st.sampled_from(list(OPTIMIZERS)),
    batch_size=st.sampled_from([1, 7, 45]),
    dropout=st.sampled_from([0, 0.2]),
)
def test_any_division_of_the_updates_gives_the_same_bits(chunks, optimizer, batch_size, dropout):
    options = {"batch_size": batch_size, "l2": 0.01, "schedule": "cosine", "period": 50}
    whole, divided = (
        Trainer(network(dropout=dropout), OPTIMIZERS[optimizer](0.05), X, LABELS, **options)
        for _ in range(2)
    )
    whole.train(sum(chunks))
    for chunk in chunks:
        divided.train(chunk)
    assert_array_equal(whole.network.flat, divided.network.flat)
    assert whole.progress == divided.progress


def test_the_last_batch_is_averaged_over_its_own_size():
    trainer = Trainer(network(), SGD(1.0), X[::15], LABELS[::15], batch_size=2)
    for size in (2, 1, 2):
        x, t = trainer.next_batch()
        before = trainer.network.unflatten(trainer.network.flat.copy())
        trainer.train(1)
        assert len(x) == size
        expected = before["W1"] - reference.one_pass(before, x, t)["grads"]["W1"]
        assert_allclose(trainer.network.params[0], expected, atol=1e-12)


class Scale(Layer):
    def forward(self, x):
        self.x = x
        return x * self.params[0]

    def backward(self, dout):
        self.grads[0][...] = (dout * self.x).sum(axis=0)
        return dout * self.params[0]


class Clipped(Affine):
    def backward(self, dout):
        return super().backward(dout.clip(-0.001, 0.001))


class Bare:
    """As in the book, it has no base class."""

    forward, backward = Scale.forward, Scale.backward

    def __init__(self, w):
        self.params, self.grads = [w], [np.zeros_like(w)]


@pytest.mark.parametrize(
    "first",
    [lambda: Scale(np.ones(2)), lambda: Bare(np.ones(2)), lambda: Clipped(np.eye(2), np.zeros(2))],
)
def test_the_trainer_runs_the_backward_of_a_first_layer_that_a_reader_wrote(first):
    trained, by_hand = (Network([first(), *network().layers]) for _ in range(2))
    Trainer(trained, SGD(1.0), X, LABELS, batch_size=45).train(1)
    by_hand.forward(X, LABELS)
    by_hand.backward()
    assert by_hand.grads[0].any()
    assert_allclose(trained.flat, by_hand.flat - by_hand.flat_grads, atol=1e-15)


def test_training_that_is_interrupted_goes_on_from_the_next_batch():
    class Interrupting(Scale):
        def forward(self, x):
            if self is broken.network.layers[0] and next(interruptions):
                raise KeyboardInterrupt
            return super().forward(x)

    interruptions = (call == 2 for call in itertools.count())
    models = (Network([Interrupting(np.ones(2)), *network().layers]) for _ in range(2))
    rows = np.eye(3)[LABELS]
    whole, broken = (Trainer(each, SGD(1.0), X, rows, targets_are_rows=True) for each in models)
    with pytest.raises(KeyboardInterrupt):
        broken.train(9)
    broken.train(7)
    whole.train(9)
    assert_array_equal(broken.network.flat, whole.network.flat)


def test_an_optimiser_starts_afresh_on_a_network_of_another_size():
    used, models = Momentum(0.1), (network((2, 7, 3)), network((2, 7, 3)))
    Trainer(network(), used, X, LABELS).train(3)
    for model, optimizer in zip(models, (used, Momentum(0.1)), strict=True):
        Trainer(model, optimizer, X, LABELS).train(3)
    assert_array_equal(models[0].flat, models[1].flat)


def test_a_batch_larger_than_the_data_is_all_of_it():
    assert_array_equal(Trainer(network(), SGD(), X, LABELS, batch_size=999).next_batch()[0], X)


def test_each_epoch_meets_every_row_once_even_if_the_batch_size_changes():
    rows, progress, seen = np.arange(10.0)[:, None], Progress(), []
    for size, count in ((3, 2), (2, 2)):
        seen += Batches(rows, rows, size, 0).take(progress, count)
    assert sorted(np.concatenate(seen).ravel()) == list(range(10))
    assert progress == Progress(step=4, epoch=1, position=0)


def test_momentum_does_not_move_what_is_frozen():
    optimizer, model = Momentum(0.1), network()
    Trainer(model, optimizer, X, LABELS).train(5)
    before = model.unflatten(model.flat.copy())
    Trainer(model, optimizer, X, LABELS, frozen=["b2", "W1.1.2"], l2=0.1).train(5)
    after = model.unflatten(model.flat)
    assert_array_equal(after["b2"], before["b2"])
    assert np.argwhere(after["W1"] == before["W1"]).tolist() == [[1, 2]]


def test_the_penalty_pulls_weights_but_not_biases():
    plain, penalised = network(), network()
    W = plain.params[0].copy()
    Trainer(plain, SGD(0.5), X, LABELS).train(1)
    Trainer(penalised, SGD(0.5), X, LABELS, l1=0.2, l2=0.1).train(1)
    assert_allclose(plain.params[0] - penalised.params[0], 0.5 * (0.2 * np.sign(W) + 0.1 * W))
    assert_array_equal(plain.params[1], penalised.params[1])


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copied_network_still_trains_and_leaves_the_original(clone):
    original = network(dropout=0.1)
    twin, scores = clone(original), original.predict(X)
    Trainer(twin, SGD(1.0), X, LABELS).train(20)
    assert_array_equal(original.predict(X), scores)
    Trainer(original, SGD(1.0), X, LABELS).train(20)
    assert_array_equal(twin.predict(X), original.predict(X))
    assert not np.allclose(original.predict(X), scores)


def test_a_stack_matches_its_members_when_every_size_is_the_same():
    rates = np.array([[0.1], [0.3], [1.0]])
    one = network((2, 3, 3))
    stack = one.with_params(np.tile(one.flat, (3, 1)))
    Trainer(stack, SGD(rates), X, LABELS, batch_size=3).train(30)
    for member, (rate,) in zip(stack.flat, rates, strict=True):
        alone = network((2, 3, 3))
        Trainer(alone, SGD(rate), X, LABELS, batch_size=3).train(30)
        assert_allclose(member, alone.flat, atol=1e-12)


def test_the_books_spiral_is_learned():
    losses, accuracies = [], []
    for seed in range(10):
        x, labels = load_data("spiral", 300, seed=seed)
        draw = stream(seed, "weights").standard_normal
        model = Network(dense_layers([2, 10, 3], init="small", draw=draw))
        Trainer(model, SGD(1.0), x, labels, batch_size=30, seed=seed).train(3000)
        losses.append(model.forward(x, labels))
        accuracies.append((model.predict(x).argmax(axis=1) == labels).mean())
    assert np.median(accuracies) >= 0.95
    assert np.median(losses) == pytest.approx(0.12, abs=0.03)


def test_the_spiral_is_the_books():
    x, arm = load_data("spiral", 300, noise=0)
    r = np.tile(np.arange(100) / 100, 3)
    assert_array_equal(arm, np.arange(300) // 100)
    assert_allclose(x.T, [r * np.sin(4 * arm + 4 * r), r * np.cos(4 * arm + 4 * r)], atol=1e-15)


def test_a_split_takes_its_share_of_each_class_and_leaves_a_rare_one_to_train_on():
    labels = np.repeat([0, 1, 2], [50, 10, 1])
    train, test = split_rows(61, 0.4, 0, labels)
    assert np.bincount(labels[test], minlength=3).tolist() == [20, 4, 0]
    assert sorted([*train, *test]) == list(range(61))


def test_the_seeded_streams_are_those_that_saved_runs_rely_on():
    """NumPy doesn't promise its streams. If this fails, saved runs would go on differently."""
    assert load_data("spiral", seed=3)[0][50].tolist() == pytest.approx(
        [0.46281505122760563, -0.18921476780946242], abs=1e-12
    )
    assert stream(3, "weights").standard_normal(2).tolist() == [
        0.20662848566847952,
        -1.5508740984057483,
    ]
    assert epoch_order(3, 240, 40)[:5].tolist() == [214, 191, 180, 10, 182]
    assert split_rows(300, 0.2, 3, np.arange(300) // 100)[1][:5].tolist() == [0, 5, 6, 7, 13]
    assert stream(3, "dropout", 9).random() == 0.7530660983747145
