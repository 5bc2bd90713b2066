"""The trainer replays a recording, and must agree with the layers themselves."""

import copy

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nncore import LOSSES, OPTIMIZERS, SGD, Adam, Dropout, Layer, Network, Trainer, load_data
from nncore.streams import stream
from tests.nncore.every_layer import LAYERS, affine

X, LABELS = load_data("spiral", 45)


def network(*names, loss="softmax_cross_entropy"):
    rng = np.random.default_rng(0)
    hidden = [LAYERS[name](rng) for name in names]
    return Network([affine(rng, 2), *hidden, affine(rng, 4, 3)], LOSSES[loss]())


def follow_by_hand(model, optimizer, updates, monkeypatch):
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
        with monkeypatch.context() as patched:
            patched.setattr(Network, "forward", None)  # A replay doesn't run the layers.
            trainer.train(1)
        for name in ("flat", "flat_grads", "flat_running"):
            assert_allclose(getattr(model, name), getattr(twin, name), rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize("scale", [1, 1000])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_200_updates_agree_with_dropout_a_short_batch_and_huge_scores(
    optimizer, scale, monkeypatch
):
    model = network("tanh", "dropout", "affine", "sigmoid")
    model.params[-1][...] = scale * np.array([1, -1, 0.999])
    follow_by_hand(model, OPTIMIZERS[optimizer](0.01), 200, monkeypatch)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("name", LAYERS)
def test_every_layer_and_loss_is_replayed_rightly(name, loss, monkeypatch):
    follow_by_hand(network(name, loss=loss), SGD(0.001), 7, monkeypatch)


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
    trainer.pass_for(*trainer.next_batch())
    changed.layers[1].p, optimizer.beta1, optimizer.lr = 0.6, 0.5, 0.1
    fresh.layers[1], other.beta1 = Dropout(0.6), 0.5
    trainer.train(5)
    Trainer(fresh, other, X, LABELS).train(5)
    assert_array_equal(changed.flat, fresh.flat)
    unchanged = network("dropout")
    Trainer(unchanged, Adam(0.1), X, LABELS).train(5)
    assert not np.allclose(changed.flat, unchanged.flat)
