import math

import pytest

from backprop_lab.compare.verdicts import Outcome, judge
from backprop_lab.engine.metrics import guessing_loss
from backprop_lab.engine.open_run import OpenRun
from backprop_lab.engine.rates import RATE_GRID
from backprop_lab.spec import Spec


def on_a_parabola(rate):
    """Gradient descent on w²/2 multiplies the loss by (1 − rate)² in each update."""
    return Outcome(lr=rate, losses=[(1 - rate) ** (2 * step) for step in range(1, 31)])


def test_on_a_parabola_rates_crawl_then_learn_then_bounce_at_2_and_diverge_above():
    judged = judge(1.0, 1.0, [on_a_parabola(rate) for rate in (1e-4, 0.01, 0.3, 0.9, 2.0, 2.2)])
    assert judged["verdicts"] == ["crawls", "crawls", "learns", "learns", "bounces", "diverges"]
    assert judged["best"] == 0.9


def test_a_rate_that_jumps_about_is_not_best_for_landing_low():
    steady, lucky = Outcome(lr=1, losses=[0.2] * 12), Outcome(lr=5, losses=[0.3, 0.9, 0.1] * 4)
    assert judge(1.0, 1.0, [steady, lucky]) == {"verdicts": ["learns", "bounces"], "best": 1}


def test_an_overflow_diverges_however_low_its_loss_was():
    outcomes = [Outcome(lr=1, losses=[0.5]), Outcome(lr=2, losses=[0.1], overflowed=True)]
    assert judge(1.0, 1.0, outcomes) == {"verdicts": ["learns", "diverges"], "best": 1}


def test_near_a_minimum_a_tenfold_rise_that_still_beats_guessing_only_bounces():
    outcomes = [Outcome(lr=1, losses=[0.0005]), Outcome(lr=9, losses=[0.01])]
    assert judge(0.001, 1.0, outcomes)["verdicts"] == ["learns", "bounces"]


def test_no_rate_is_best_when_none_lowers_the_loss():
    assert (
        judge(1.0, 1.0, [Outcome(lr=rate, losses=[1.0] * 5) for rate in (0.1, 1)])["best"] is None
    )


def test_falling_from_a_huge_loss_to_that_of_a_guess_is_not_learning():
    outcomes = [Outcome(lr=rate, losses=[loss]) for rate, loss in [(1, 2.0), (2, 0.2), (3, 0.33)]]
    assert judge(25.0, 0.33, outcomes)["verdicts"] == ["crawls", "learns", "bounces"]


@pytest.mark.parametrize(
    ("loss", "expected"),
    [
        ("softmax_cross_entropy", math.log(3)),
        ("sigmoid_cross_entropy", math.log(3) + 2 * math.log(1.5)),
        ("squared_error", 1 / 3),
        ("sigmoid_squared_error", 1 / 3),
    ],
)
def test_a_guess_among_three_equal_classes_has_the_known_loss(loss, expected):
    lab = OpenRun(Spec.read({"data": {"test_share": 0}, "net": {"loss": loss}}))
    assert guessing_loss(lab, lab.data.train) == pytest.approx(expected)


def test_on_the_first_screens_run_a_tiny_rate_crawls_and_a_huge_one_diverges(api):
    start = api("start")
    results = api("sweep", run=start["run"], rates=[0.001, 1, 100], steps=1000)["results"]
    outcomes = [{"lr": each["lr"], "losses": each["curves"]["train_loss"]} for each in results]
    assert api("sweep/verdicts", run=start["run"], outcomes=outcomes) == {
        "first_loss": start["metrics"]["train_loss"],
        "verdicts": ["crawls", "learns", "diverges"],
        "best": 1,
    }


@pytest.mark.parametrize(("first", "last"), [(25.0, 1.0), (1e250, 1e240), (1.0, 0.98)])
def test_no_fall_is_learning_unless_it_ends_well_below_a_guess(first, last):
    assert judge(first, 1.0, [Outcome(lr=1, losses=[last])]) == {
        "verdicts": ["crawls"],
        "best": None,
    }


def test_no_rate_recovers_a_run_that_a_rate_of_100_has_wrecked(api):
    run = api("train", run=api("start", spec={"train": {"lr": 100}})["run"], steps=300)["run"]
    results = api("sweep", run=run, rates=RATE_GRID, steps=1000)["results"]
    assert max(each["metrics"]["train_accuracy"] for each in results) < 0.4
    outcomes = [{"lr": each["lr"], "losses": each["curves"]["train_loss"]} for each in results]
    judged = api("sweep/verdicts", run=run, outcomes=outcomes)
    assert (judged["best"], judged["guessing"]) == (None, pytest.approx(math.log(3)))
    assert "learns" not in judged["verdicts"]
