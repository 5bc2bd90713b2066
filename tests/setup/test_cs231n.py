"""The case study of Stanford's CS231n: a spiral, one batch of everything, rate 1, l2 = 0.001."""

import pytest


def accuracy(api, hidden, updates):
    spec = {
        "data": {"test_share": 0},
        "net": {"hidden": hidden, "activation": "relu", "init": "small"},
        "train": {"lr": 1, "batch_size": 300, "l2": 0.001},
    }
    reply = api("start", spec=spec)
    while (done := reply["run"]["step"]) < updates:
        reply = api("train", run=reply["run"], steps=updates - done)
        assert reply["stopped"] is None
    return reply["metrics"]["train_accuracy"]


def test_with_no_hidden_layer_about_half_is_right(api):
    assert accuracy(api, [], 200) == pytest.approx(0.49, abs=0.06)


def test_100_relu_units_get_about_98_percent(api):
    assert accuracy(api, [100], 10_000) == pytest.approx(0.98, abs=0.015)
