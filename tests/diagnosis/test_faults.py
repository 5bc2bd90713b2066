"""Each diagnosis fires on a run that was built to have its fault, and its cure mends that run."""

import numpy as np
import pytest

from tests.diagnosis.patient import Patient

RELU = {"net.hidden": [8, 8], "net.activation": "relu"}
FEW_NOISY_POINTS = {"data.size": 80, "data.test_share": 0.5, "data.noise": 0.5}
ROOMY = {
    "net.hidden": [32, 32],
    "net.activation": "relu",
    "net.init": "he",
    "train.optimizer": "adam",
    "train.lr": 0.01,
}
FAULTS = [
    ("diverged", {"train.lr": 100}),
    ("diverged", {"train.l2": 3}),
    ("bouncing", {"train.lr": 10}),
    ("crawling", {"train.lr": 0.001}),
    ("crawling", {"train.lr": 0}),
    ("saturated", {"data.name": "iris", "net.init": "normal", "train.lr": 1}),
    ("dead", RELU | {"train.lr": 3}),
    ("dead", RELU | {"train.optimizer": "adam", "train.lr": 0.5}),
    ("vanishing", {"net.hidden": [4] * 8}),
    ("vanishing", {"net.hidden": [8] * 4, "net.activation": "tanh", "net.init": "small"}),
    ("identical", {"net.init": "zeros"}),
    ("identical", RELU | {"net.init": "zeros"}),
]


@pytest.mark.parametrize(("fault", "settings"), FAULTS)
def test_a_fault_is_named_without_flicker_and_its_cure_makes_the_run_learn(fault, settings):
    patient = Patient(settings).train(300)
    assert patient.watch(1000, every=50) == [fault] * 20

    cured = patient.given(patient.findings()[0].cure)
    assert cured.watch(3000, every=500) == [None] * 6
    assert cured.metrics["train_accuracy"] > 0.88


@pytest.mark.parametrize("name", ["moons", "spiral", "bumps"])
def test_overfitting_is_named_and_its_cure_lowers_the_test_loss(name):
    patient = Patient({"data.name": name} | FEW_NOISY_POINTS | ROOMY).train(3000)
    assert patient.watch(1000, every=250) == ["overfitting"] * 4

    cured = patient.given(patient.findings()[0].cure)
    assert cured.watch(3000, every=500) == [None] * 6
    assert cured.metrics["test_loss"] < 0.8 * patient.metrics["test_loss"]


def test_an_overflow_is_placed_at_the_update_that_cannot_be_taken():
    patient = Patient({"data.name": "plane", "net.activation": "linear", "train.lr": 50}).train(500)
    (finding,) = patient.findings()
    assert patient.run.step < 500
    assert finding.evidence == f"The numbers overflow in update {patient.run.step + 1}."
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


def test_the_cure_for_a_dead_leaky_layer_is_not_the_same_network_again():
    leaky = {"net.hidden": [2], "net.activation": "leaky_relu", "net.init": "he"}
    patient = Patient({"data.name": "circle"} | leaky)
    patient.run.params["b1"][:] = -100
    cured = patient.given(patient.findings()[0].cure)
    assert cured.train(1000).metrics["train_accuracy"] > 0.95


def test_a_verdict_on_the_rate_ends_when_the_rate_is_changed():
    patient = Patient({"train.lr": 0.001})
    assert patient.watch(500, every=500) == ["crawling"]
    assert patient.change({"train.lr": 0.002}).findings() == []


def test_the_evidence_counts_the_neurons_that_are_dead():
    patient = Patient({"net.activation": "relu", "net.hidden": [5]})
    patient.run.params["b1"][:] = -100
    (finding,) = patient.findings()
    assert finding.evidence.startswith("5 of the 5 neurons of hidden layer 1 are off")
    assert f"ignoring the inputs gives {np.log(3):.3g}" in finding.evidence


def test_what_came_after_the_present_update_is_no_evidence():
    patient = Patient({}).train(2000)
    earlier = patient.run
    patient.change({"train.lr": 100}).train(500)
    patient.run, patient.changed = earlier, 0
    assert patient.findings() == []
