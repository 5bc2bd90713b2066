import re

import numpy as np
import pytest


def stop_at(api, kind, value, spec=None):
    start = api("start", spec=spec or {})["run"]
    reply = api("train", run=start, steps=5000, until={"kind": kind, "value": value})
    assert reply["stopped"]["reason"] == "breakpoint"
    return start, reply["run"]["step"]


def test_an_epoch_ends_after_its_last_short_batch(api):
    assert stop_at(api, "epoch", 3, {"train": {"batch_size": 100}})[1] == 9


def test_an_update_is_stopped_at_exactly(api):
    assert stop_at(api, "update", 777)[1] == 777


def loss_after(step):
    return step["metrics"]["train_loss"]


def gradient_sizes(step):
    return [np.sqrt(np.mean(np.square(step["grads"][name]))) for name in ("W1", "W2")]


@pytest.mark.parametrize(
    ("kind", "value", "lr", "holds"),
    [
        ("loss_under", 0.8, 1, lambda step, _: loss_after(step) < 0.8),
        ("loss_over", 9, 20, lambda step, _: loss_after(step) > 9),
        ("gradient_under", 0.01, 1, lambda _, following: min(gradient_sizes(following)) < 0.01),
        ("gradient_over", 0.15, 1, lambda _, following: max(gradient_sizes(following)) > 0.15),
    ],
)
def test_training_stops_on_the_first_update_that_meets_the_condition(api, kind, value, lr, holds):
    run, stopped_at = stop_at(api, kind, value, {"train": {"lr": lr}})
    steps = [api("step", run=run)]
    while len(steps) <= stopped_at:
        steps.append(api("step", run=steps[-1]["run"]))
    met = list(map(holds, steps, steps[1:]))
    assert met == [False] * (stopped_at - 1) + [True]


@pytest.mark.parametrize(("kind", "value"), [("update", 30), ("update", 2), ("epoch", 1)])
def test_a_count_that_is_past_takes_no_update(api, kind, value):
    run = api("train", run=api("start")["run"], steps=30)["run"]
    reply = api("train", run=run, steps=5, until={"kind": kind, "value": value})
    assert reply["run"] == run
    assert "already" in reply["stopped"]["message"]


def test_the_message_has_the_digits_that_tell_the_loss_from_its_bound(api):
    run = api("start", spec={"train": {"lr": 1e-7}})["run"]
    bound = round(api("train", run=run, steps=0)["metrics"]["train_loss"] - 1e-6, 8)
    reply = api("train", run=run, steps=5000, until={"kind": "loss_under", "value": bound})
    said = re.search(r"is (\S+), which is under (\S+)\.$", reply["stopped"]["message"])
    assert float(said[1]) < float(said[2]) == bound
