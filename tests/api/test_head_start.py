"""Training on between requests changes no bits, and is used only for the run that was sent."""

import pytest

from backprop_lab.engine.head_start import HeadStart
from backprop_lab.engine.reports import Views
from backprop_lab.engine.run import Run
from backprop_lab.jobs import finish
from backprop_lab.spec import Spec
from backprop_lab.training import run_ahead, start, train
from backprop_lab.wire import from_json, to_json

VIEWS = Views(sample=True, health=True)
FLAT_OUT = 10**7


def as_json(value):
    return from_json(to_json(value))


@pytest.fixture
def waiting():
    """A run that was sent away unfinished, as JSON, and the head start that has been made on it."""
    spec = Spec.read({"net": {"dropout": 0.1}, "train": {"optimizer": "adam"}})
    ahead, run = HeadStart(), finish(start(spec))["run"]
    while not ahead.curves:
        run = finish(train(run, FLAT_OUT, VIEWS, 0.02, head_start=ahead))["run"]
    ahead.deadline = float("inf")
    while ahead.curves.opened.step < run.step + 300:
        assert run_ahead(ahead)
    return as_json(run), ahead


def test_a_head_start_gives_the_reply_that_there_would_have_been(waiting):
    run, ahead = waiting
    steps = ahead.curves.opened.step - run["step"] + 100
    helped = finish(train(Run.read(run), steps, VIEWS, head_start=ahead))
    assert ahead.curves is None
    assert as_json(helped) == as_json(finish(train(Run.read(run), steps, VIEWS)))


@pytest.mark.parametrize(
    ("edit", "steps"),
    [
        (lambda run: run["spec"]["train"].update(lr=0.5), 2000),
        (lambda run: run["params"].update(b2=[0, 0, 0]), 2000),
        (lambda run: None, 5),
    ],
    ids=["rate", "weight", "fewer steps"],
)
def test_it_is_not_used_for_an_edited_run_or_past_the_steps_asked_for(waiting, edit, steps):
    run, ahead = waiting
    edit(run)
    reply = finish(train(Run.read(run), steps, VIEWS, head_start=ahead))
    assert as_json(reply) == as_json(finish(train(Run.read(run), steps, VIEWS)))
