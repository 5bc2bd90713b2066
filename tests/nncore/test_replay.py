"""The trainer replays a recording, and must agree with the layers themselves."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import wraps

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nncore import (
    LOSSES,
    OPTIMIZERS,
    SGD,
    Adam,
    Dropout,
    Layer,
    Momentum,
    Network,
    Sequential,
    Tanh,
    Trainer,
    load_data,
    programs,
    softmax,
)
from nncore.streams import Streams, stream
from tests.nncore.every_layer import LAYERS, affine

X, LABELS = load_data("spiral", 45)


def network(*names, loss="softmax_cross_entropy"):
    rng = np.random.default_rng(0)
    hidden = [LAYERS[name](rng) for name in names]
    return Network([affine(rng, 2), *hidden, affine(rng, 4, 3)], LOSSES[loss]())


def follow_by_hand(model, optimizer, updates):
    """Each update begins from the same state on both sides, as rounding would otherwise grow."""
    twin, twins_optimizer = copy.deepcopy((model, optimizer))
    trainer = Trainer(model, optimizer, X, LABELS, batch_size=7)  # Every 7th batch has 3 rows.
    trainer.train(7)
    for step in range(7, 7 + updates):
        twin.flat[...], twin.flat_running[...] = model.flat, model.flat_running
        remembered = twins_optimizer.memory.of(twin.flat)
        for mine, theirs in zip(remembered.slots, trainer.slots, strict=True):
            mine[...] = theirs
        remembered.counts[...] = step
        twin.draw_from(stream(0, "dropout", step))
        twin.forward(*trainer.next_batch())
        twin.backward()
        twins_optimizer.update(twin.params, twin.grads)
        trainer.train(1)
        assert not hasattr(model.loss_layer, "y")  # A replay doesn't run the layers.
        for name in ("flat", "flat_grads", "flat_running"):
            assert_allclose(getattr(model, name), getattr(twin, name), rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize("scale", [1, 1000])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_200_updates_agree_with_dropout_a_short_batch_and_huge_scores(optimizer, scale):
    model = network("tanh", "dropout", "affine", "sigmoid")
    model.params[-1][...] = scale * np.array([1, -1, 0.999])
    follow_by_hand(model, OPTIMIZERS[optimizer](0.01), 200)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("name", LAYERS)
def test_every_layer_and_loss_is_replayed_rightly(name, loss):
    follow_by_hand(network(name, loss=loss), SGD(0.001), 7)


class Counting(Layer):
    """What it gives depends on something that no tape can see."""

    calls = 0

    def forward(self, x):
        self.calls += 1
        return x

    def backward(self, dout):
        return dout


@pytest.mark.parametrize("first", [[], [Counting()]])
@pytest.mark.parametrize("name", LAYERS)
def test_a_stack_matches_its_members(name, first):
    rates, options = np.array([[0.001], [0.01], [0.03]]), {"l2": 0.01, "frozen": ["W1.0.1"]}
    one = Network([*first, *network(name).layers])
    stack = one.with_params(np.tile(one.flat, (3, 1)))
    Trainer(stack, OPTIMIZERS["nesterov"](rates), X, LABELS, **options).train(12)
    t = np.eye(3)[LABELS]
    for k, (rate,) in enumerate(rates):
        alone = network(name)
        Trainer(alone, OPTIMIZERS["nesterov"](rate), X, LABELS, **options).train(12)
        assert_allclose(stack.flat[k], alone.flat, atol=1e-11)
        assert_allclose(stack.predict(X)[k], alone.predict(X), atol=1e-10)
        assert_allclose(stack.evaluate(X, t)[1][k], alone.evaluate(X, t)[1], atol=1e-10)


def test_a_readers_layer_is_run_for_every_update():
    model = Network([Counting(), *network().layers])
    Trainer(model, SGD(), X, np.eye(3)[LABELS], targets_are_rows=True).train(9)
    assert model.layers[0].calls == 9


def test_a_setting_that_changes_between_calls_takes_effect():
    changed, fresh = network("dropout"), network("dropout")
    optimizer, other = Adam(0), Adam(0.1)
    trainer = Trainer(changed, optimizer, X, LABELS)
    trainer.train(0)
    assert trainer.passes[trainer.batches.size]
    changed.layers[1].p, optimizer.beta1, optimizer.lr = 0.6, 0.5, 0.1
    fresh.layers[1], other.beta1 = Dropout(0.6), 0.5
    trainer.train(5)
    Trainer(fresh, other, X, LABELS).train(5)
    assert_array_equal(changed.flat, fresh.flat)
    unchanged = network("dropout")
    Trainer(unchanged, Adam(0.1), X, LABELS).train(5)
    assert not np.allclose(changed.flat, unchanged.flat)


def trained(model, updates=6):
    Trainer(model, SGD(0.1), X, LABELS, batch_size=len(X)).train(updates)
    return model.flat


def by_hand(model, updates=6):
    for _ in range(updates):
        model.forward(X, LABELS)
        model.backward()
        model.flat[...] -= 0.1 * model.flat_grads
    return model.flat


def test_a_method_that_is_patched_after_a_recording_is_the_one_that_runs(monkeypatch):
    usual = trained(network("tanh"))
    monkeypatch.setattr(Tanh, "backward", wraps(Tanh.backward)(lambda self, dout: dout))
    assert_allclose(trained(network("tanh")), by_hand(network("tanh")), atol=1e-12)
    assert not np.allclose(trained(network("tanh")), usual)


class Scaled(Sequential):
    factor = 2

    def forward(self, x):
        return self.factor * super().forward(x)

    def backward(self, dout):
        return super().backward(self.factor * dout)


def test_a_container_with_a_forward_of_its_own_is_not_taken_for_its_layers():
    trained(network("tanh"))
    model, twin = (Network([Scaled(network("tanh").layers)]) for _ in range(2))
    assert_allclose(model.outputs(X)[-1], 2 * network("tanh").predict(X))
    assert_allclose(trained(model), by_hand(twin), atol=1e-12)


@pytest.mark.parametrize("kind", [np.float32, np.array, lambda value: np.full(4, value)])
def test_a_setting_that_is_not_a_float_is_not_frozen(kind):
    for epsilon in (0.25, 0.5):
        model, twin = network("batch_norm"), network("batch_norm")
        model.layers[1].epsilon, twin.layers[1].epsilon = kind(epsilon), epsilon
        assert_allclose(trained(model), by_hand(twin), atol=1e-12)


def test_running_state_that_is_replaced_is_taken_up():
    model = network("batch_norm")
    trainer = Trainer(model, SGD(0), X, LABELS)
    trainer.train(1)
    model.layers[1].running[0] = np.full(4, 1e6)
    trainer.train(1)
    assert_allclose(model.layers[1].running[0], 9e5, rtol=1e-5)


@pytest.mark.parametrize(
    "change", [{"l1": 0.1}, {"l2": 0.1}, {"frozen": ["W1"]}, {"optimizer": Adam(0.1)}]
)
def test_a_trainers_settings_can_change_between_calls(change):
    trainer = Trainer(network("tanh"), SGD(0.1), X, LABELS)
    trainer.train(3)
    settings = {"optimizer": SGD(0.1)} | copy.deepcopy(change)
    fresh = Trainer(copy.deepcopy(trainer.network), x=X, t=LABELS, **settings)
    fresh.progress = copy.copy(trainer.progress)
    vars(trainer).update(change)
    trainer.train(3)
    fresh.train(3)
    assert_array_equal(trainer.network.flat, fresh.network.flat)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_a_copy_of_a_trainer_goes_on_alike(clone):
    trainer = Trainer(network("dropout", "batch_norm"), Adam(0.1), X, LABELS, l2=0.1)
    trainer.train(3)
    other = clone(trainer)
    assert other.penalty() == trainer.penalty() > 0
    trainer.train(3)
    other.train(3)
    assert_array_equal(other.network.flat, trainer.network.flat)
    assert_array_equal(other.network.flat_running, trainer.network.flat_running)


@pytest.mark.parametrize("form", [np.float32, np.int8, np.asfortranarray, np.ndarray.tolist])
def test_data_may_come_in_any_type_and_order(form):
    x, t = np.round(5 * X), np.eye(3)[LABELS]
    model, twin = network("tanh"), network("tanh")
    Trainer(model, SGD(), form(x), form(t), targets_are_rows=True).train(6)
    Trainer(twin, SGD(), x, LABELS).train(6)
    assert_array_equal(model.flat, twin.flat)


def test_threads_get_the_same_bits_from_a_cache_that_is_too_small(monkeypatch):
    names = list(LAYERS) * 2
    alone = [trained(network(name)) for name in names]
    monkeypatch.setattr(programs, "PROGRAMS", {})
    monkeypatch.setattr(programs, "MOST_BYTES", 100_000)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda name: trained(network(name)), names))
    assert_array_equal(np.concatenate(together), np.concatenate(alone))
    assert 0 < sum(each.nbytes for each in programs.PROGRAMS.values()) <= 100_000


@pytest.mark.parametrize("seed", [0, 7, 2**32 + 5, 2**70])
def test_streams_that_are_seeded_together_are_numpys_own(seed):
    streams = Streams("dropout")
    for index in (0, 1, 2047, 2048, 10**6, 2**32 - 1, 2**32, 2**53):
        expected = np.random.default_rng([seed, 4, index]).random(5)
        assert_array_equal(streams.at(seed, index).random(5), expected)


def test_a_function_that_is_patched_after_a_recording_is_the_one_that_runs(monkeypatch):
    trained(network("tanh"))
    monkeypatch.setattr("nncore.losses.softmax", lambda s: softmax(2 * s))
    assert_allclose(trained(network("tanh")), by_hand(network("tanh")), atol=1e-12)


class Normalising(Momentum):
    def update(self, params, grads):
        super().update(params, [g / np.linalg.norm(g) for g in grads])
        self.lr *= 0.9


def test_a_readers_optimiser_gets_each_array_as_in_a_loop_by_hand():
    model, twin, optimizer = network("tanh"), network("tanh"), Normalising(0.1)
    trainer = Trainer(model, Normalising(0.1), X, LABELS, batch_size=len(X), frozen=["b1"])
    b1 = twin.params[1].copy()
    for _ in range(4):
        trainer.train(1)
        twin.forward(X, LABELS)
        twin.backward()
        optimizer.update(twin.params, twin.grads)
        twin.params[1][...] = b1
    assert_allclose(model.flat, twin.flat, atol=1e-12)


def test_targets_that_are_said_to_be_rows_are_neither_stretched_nor_repeated():
    model = network()
    Trainer(model, SGD(0.1), X, LABELS[:, None], batch_size=45, targets_are_rows=True).train(6)
    assert_allclose(model.flat, by_hand(network()), atol=1e-12)
    with pytest.raises(ValueError, match=r"\(3, 3\)"):
        Trainer(model, SGD(), X, np.eye(3), targets_are_rows=True)


def test_a_network_with_no_parameters_counts_its_updates():
    trainer = Trainer(Network([Tanh()], LOSSES["squared_error"]()), SGD(), X, X)
    trainer.train(2)
    assert trainer.count == 2


def test_unsigned_scores_do_not_wrap_around():
    assert_allclose(softmax(np.array([0, 1], np.uint8)), [1 / (1 + np.e), np.e / (1 + np.e)])


def test_a_stack_of_wide_rows_finds_their_largest_scores():
    model = Network([affine(np.random.default_rng(0), 2, 7)])
    flats = model.flat * np.array([[1.0], [-1.0], [1000.0]])
    _, losses = model.with_params(flats).evaluate(X, t := np.eye(7)[LABELS])
    assert_allclose(
        losses, [model.with_params(each).evaluate(X, t)[1] for each in flats], atol=1e-11
    )
