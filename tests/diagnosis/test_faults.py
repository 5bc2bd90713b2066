"""A run that was made ill by one setting is told of that setting, and the cure mends it."""

import re

import numpy as np
import pytest

from tests.diagnosis.patient import Patient
from tests.diagnosis.population import outcome, population

RELU = {"net.hidden": [8, 8], "net.activation": "relu"}
HE = RELU | {"net.init": "he"}
FEW_NOISY_POINTS = {"data.size": 80, "data.test_share": 0.5, "data.noise": 0.5}
ROOMY = {
    "net.hidden": [32, 32],
    "net.activation": "relu",
    "net.init": "he",
    "train.optimizer": "adam",
    "train.lr": 0.01,
}
CAUSES = [
    ("train.lr", {"train.lr": 100}),
    ("train.lr", {"train.lr": 10}),
    ("train.lr", {"train.lr": 0.001}),
    ("train.lr", {"train.lr": 0}),
    ("train.lr", {"data.name": "iris", "net.init": "normal", "train.lr": 1}),
    ("train.lr", HE | {"train.optimizer": "adam", "train.lr": 1}),
    ("train.lr", RELU | {"train.optimizer": "adam", "train.lr": 0.5}),
    ("train.lr", RELU | {"train.lr": 3}),
    ("train.lr", HE | {"train.lr": 10}),
    ("train.lr", HE | {"train.optimizer": "rmsprop", "train.lr": 1}),
    ("train.lr", HE | {"train.optimizer": "momentum", "train.lr": 2}),
    ("train.l2", {"train.l2": 3}),
    ("train.l2", HE | {"train.l2": 0.1}),
    ("train.batch_size", HE | {"train.batch_size": 1, "train.lr": 0.4}),
    ("net.activation", {"net.hidden": [8] * 6, "net.init": "xavier", "train.lr": 0.05}),
    ("net.init", {"net.hidden": [8] * 4, "net.activation": "tanh", "net.init": "small"}),
    ("net.init", {"net.init": "zeros"}),
    ("net.init", RELU | {"net.init": "zeros", "train.lr": 0.2}),
    ("net.dropout", {"net.dropout": 0.8}),
    ("net.frozen", {"net.frozen": ["W1"]}),
    ("net.slip", {"net.slip": "cut_link"}),
]


@pytest.mark.slow
def test_of_40_runs_drawn_at_random_the_ill_are_named_and_cured_and_the_healthy_left_alone():
    pairs = population(seed=0, count=40)
    for path, least in ("train.optimizer", 7), ("net.activation", 8), ("data.name", 8):
        assert len({pair.ill.asked[path] for pair in pairs}) >= least
    assert len({pair.setting for pair in pairs}) == 6
    assert [pair.healthy.asked for pair in pairs if any(pair.raised)] == []
    outcomes = [outcome(pair) for pair in pairs]
    assert outcomes.count("cured") >= 36, outcomes


@pytest.mark.parametrize(("cause", "settings"), CAUSES, ids=str)
def test_a_cause_is_named_without_flicker_and_its_cure_makes_the_run_learn(cause, settings):
    patient = Patient(settings).train(300)
    assert patient.watch(1000, every=50) == [cause] * 20
    assert list(patient.findings()[0].cure.settings) == [cause]

    cured = patient.given(patient.findings()[0].cure)
    assert cured.watch(3000, every=500) == [None] * 6
    assert cured.metrics["train_accuracy"] > 0.88


@pytest.mark.parametrize("name", ["moons", "spiral", "bumps"])
def test_overfitting_is_named_and_its_cure_lowers_the_test_loss(name):
    patient = Patient({"data.name": name} | FEW_NOISY_POINTS | ROOMY).train(3000)
    assert patient.watch(1000, every=250) == ["train.l2"] * 4
    assert patient.faults == ["overfitting"]

    cured = patient.given(patient.findings()[0].cure)
    assert cured.watch(3000, every=500) == [None] * 6
    assert cured.metrics["test_loss"] < 0.8 * patient.metrics["test_loss"]


def test_overfitting_that_no_penalty_undoes_is_cured_by_going_back_to_the_best_update():
    text = "anna bob carl dora emil fred gus hal ida jo".replace(" ", "\n")
    layers = [{"kind": "embedding", "size": 8}, {"kind": "rnn", "size": 16}]
    settings = {"data.name": "text", "data.text": text, "net.layers": layers}
    patient = Patient(settings | {"train.optimizer": "adam", "train.lr": 0.01}).train(500)
    (finding,) = patient.findings()
    assert (finding.fault, finding.cure.settings) == ("overfitting", {})
    loss = patient.given(finding.cure).metrics["test_loss"]
    assert loss < 1.02 * min(patient.curves["test_loss"]) < patient.metrics["test_loss"] / 2


def test_an_overflow_is_placed_at_the_update_that_cannot_be_taken():
    patient = Patient({"data.name": "plane", "net.activation": "linear", "train.lr": 50}).train(500)
    (finding,) = patient.findings()
    assert patient.run.step < 500
    assert finding.evidence.startswith(f"The numbers overflow in update {patient.run.step + 1}.")
    assert patient.given(finding.cure).train(500).metrics["train_loss"] < 0.01


def test_a_rate_raised_in_mid_run_is_cured_by_going_back_to_before_it():
    patient = Patient({}).train(2000).change({"train.lr": 100}).train(500)
    finding = patient.findings()[0]
    assert (finding.fault, finding.cure.back_to) == ("diverged", 2000)
    assert patient.given(finding.cure).train(100).metrics["train_accuracy"] > 0.9


def test_bouncing_that_has_done_no_harm_is_cured_without_going_back():
    patient = Patient({"net.hidden": [], "train.lr": 15}).train(1000)
    finding = patient.findings()[0]
    assert (finding.fault, finding.cure.back_to) == ("bouncing", None)
    assert patient.given(finding.cure).watch(1500, every=100) == [None] * 15


def test_weights_that_an_earlier_rate_wrecked_are_not_blamed_on_the_present_settings():
    patient = Patient({"train.lr": 100}).train(300).change({"train.lr": 1.0}).train(100)
    (finding,) = patient.findings()
    assert (finding.cause, finding.cure.settings, finding.cure.back_to) == ("weights", {}, 0)
    assert patient.given(finding.cure).train(2000).metrics["train_accuracy"] > 0.88


def test_the_evidence_is_a_loss_that_the_cured_run_really_has():
    patient = Patient({"train.optimizer": "adam", "train.lr": 1}).train(500)
    (finding,) = patient.findings()
    assert (finding.title, finding.cure.label) == ("The rate is too high", "Restart at rate 0.03")
    said = re.search(
        r"At rate 0.03 the same network reaches a loss of ([\d.]+)\.$", finding.evidence
    )
    late = patient.given(finding.cure).train(2000).curves["train_loss"][-13:]
    assert float(said[1]) == pytest.approx(np.median(late), rel=0.1)


def test_when_two_settings_are_wrong_it_says_that_no_single_change_cures():
    (finding,) = Patient({"train.lr": 100, "train.l2": 1}).train(300).findings()
    assert (finding.fault, finding.cause, finding.cure) == ("diverged", None, None)
    assert "No single change cures it" in finding.evidence


@pytest.mark.parametrize(
    "settings", [{"data.name": "curve", "train.lr": 5}, {"net.hidden": [1], "train.lr": 100}]
)
def test_the_rate_is_named_where_the_network_can_only_just_beat_a_guess(settings):
    (finding,) = Patient(settings).train(200).findings()
    assert (finding.fault, finding.cause) == ("diverged", "train.lr")


def test_neurons_are_not_called_identical_because_another_is_huge():
    deep = {"net.hidden": [32] * 5, "net.activation": "relu", "net.init": "normal"}
    patient = Patient(deep | {"train.lr": 0.05}).train(300)
    assert np.unique(patient.run.params["W1"], axis=1).shape == (2, 32)
    (finding,) = patient.findings()
    assert finding.cause == "net.init"
    assert finding.fault != "identical"


def test_a_run_that_cannot_beat_a_guess_is_told_what_a_guess_gives():
    (finding,) = Patient({"data.name": "xor", "net.hidden": []}).train(1000).findings()
    assert f"ignoring the inputs gives {np.log(2):.3g}. No single change" in finding.evidence


def test_a_verdict_on_the_rate_ends_when_the_rate_is_mended():
    patient = Patient({"train.lr": 0.001})
    assert patient.watch(500, every=500) == ["train.lr"]
    assert patient.change({"train.lr": 1.0}).findings() == []


def test_the_evidence_counts_the_neurons_that_are_dead():
    patient = Patient({"net.activation": "relu", "net.hidden": [5]})
    patient.run.params["b1"][:] = -100
    (finding,) = patient.findings()
    assert finding.evidence.startswith("5 of the 5 neurons of hidden layer 1 are always off")
    assert finding.cause == "weights"


def test_what_came_after_the_present_update_is_no_evidence():
    patient = Patient({}).train(2000)
    earlier = patient.run
    patient.change({"train.lr": 100}).train(500)
    patient.run, patient.changed = earlier, 0
    assert patient.findings() == []
