"""What trials cost, and what is said when they can't be afforded."""

import pytest

from backprop_lab.diagnosis import diagnose
from backprop_lab.diagnosis.past import Past
from backprop_lab.jobs import finish
from backprop_lab.wire import to_json
from nncore import Trainer
from tests.diagnosis.patient import Patient

HOPELESS = {"train.lr": 100, "train.l2": 1}


@pytest.fixture
def updates_in(monkeypatch):
    """How many updates a call takes."""
    taken, train = [], Trainer.train

    def counted(trainer, steps, *more):
        taken.append(steps)
        train(trainer, steps, *more)

    def count(call):
        taken.clear()
        call()
        return sum(taken)

    monkeypatch.setattr(Trainer, "train", counted)
    return count


def test_a_healthy_run_takes_only_the_update_that_tests_for_overflow(updates_in):
    patient = Patient({})
    assert {updates_in(patient.train(100).findings) for _ in range(30)} == {1}


def test_an_ill_run_does_not_repeat_its_trials(updates_in):
    patient = Patient({"train.lr": 100}).train(500)
    assert updates_in(patient.findings) > 2000
    assert {updates_in(patient.train(100).findings) for _ in range(5)} == {1}


def test_a_diagnosis_leaves_the_run_as_it_was():
    patient = Patient({"train.lr": 1, "train.optimizer": "adam"}).train(300)
    before = to_json(patient.run)
    assert patient.findings()
    assert to_json(patient.run) == before


def test_a_run_without_its_curves_is_diagnosed_too():
    run = Patient({"train.l2": 0.1}).train(500).run
    (finding,) = finish(diagnose(run, Past()))["findings"]
    assert finding.cure.settings == {"train.l2": 0}


@pytest.mark.parametrize(("limit", "value"), [("BUDGET", 200_000), ("MOST_SECONDS", 0)])
def test_trials_that_were_cut_short_neither_rule_out_a_cure_nor_begin_again(
    monkeypatch, updates_in, limit, value
):
    monkeypatch.setattr(f"backprop_lab.diagnosis.trials.{limit}", value)
    patient = Patient(HOPELESS).train(300)
    (finding,) = patient.findings()
    assert "the cause isn't known" in finding.evidence
    assert "No single change" not in finding.evidence
    monkeypatch.setattr("backprop_lab.diagnosis.trials.MOST_SECONDS", 100)
    assert updates_in(patient.findings) == 1


def test_a_large_network_gets_short_trials_which_still_find_a_gross_fault(updates_in):
    wide = {"net.hidden": [128, 128], "net.activation": "relu", "net.init": "he"}
    patient = Patient(wide | {"train.optimizer": "adam", "train.lr": 1}).train(100)
    assert updates_in(patient.findings) < 4000
    assert patient.findings()[0].cause == "train.lr"
