"""A healthy run raises nothing, however it looks on the way."""

import pytest

from backprop_lab.setup.advice import NETWORKS
from nncore import DATASETS
from tests.diagnosis.patient import Patient


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in DATASETS if name != "mnist"])
def test_healthy_runs_of_a_built_in_set_raise_nothing_over_ten_seeds(name):
    for seed in range(10):
        settings = {"data.name": name, "data.seed": seed, "net.seed": seed}
        patient = Patient(settings | NETWORKS.get(name, {}))
        raised = patient.watch(600, every=100) + patient.watch(2400, every=400)
        assert raised == [None] * 12, f"seed {seed}"


@pytest.mark.slow
def test_a_healthy_run_on_mnist_raises_nothing():
    patient = Patient({"data.name": "mnist"} | NETWORKS["mnist"])
    assert patient.watch(400, every=100) == [None] * 4


@pytest.mark.parametrize("seed", range(10))
def test_the_books_spiral_raises_nothing_though_it_looks_stuck_at_first(seed):
    book = {"net.hidden": [10], "net.init": "small", "train.lr": 1, "train.batch_size": 30}
    patient = Patient(book | {"data.test_share": 0, "data.seed": seed, "net.seed": seed})
    assert patient.watch(100, every=10) == [None] * 10
    assert patient.metrics["train_loss"] > 1
    assert patient.watch(2900, every=50) == [None] * 58


def test_the_default_run_raises_nothing_though_its_test_loss_climbs_in_the_end():
    patient = Patient({})
    assert set(patient.watch(3000, every=50) + patient.watch(100_000, every=2000)) == {None}
    assert patient.metrics["test_loss"] > 2 * min(patient.curves["test_loss"])


def test_painted_points_of_a_single_class_raise_nothing():
    patient = Patient({"data.size": 0, "data.points": [[0.1, 0.2, 1], [0.5, -0.2, 1]]})
    assert patient.watch(1000, every=100) == [None] * 10


@pytest.mark.parametrize("optimizer", ["sgd", "momentum"])
def test_the_suggested_rate_suits_batches_of_one(optimizer):
    relu = {"net.hidden": [8, 8], "net.activation": "relu", "net.init": "he"}
    patient = Patient(relu | {"train.batch_size": 1, "train.optimizer": optimizer})
    assert patient.watch(5000, every=500) == [None] * 10
    assert patient.metrics["train_accuracy"] > 0.85
