import pytest

from nncore import OPTIMIZERS
from tests.compare.test_sweep import OVERFLOWING, at_rate

RATES = [0, 1e-5, 0.03, 1, 100]


@pytest.mark.parametrize(
    "spec",
    [
        *({"train": {"optimizer": name}} for name in OPTIMIZERS),
        {"train": {"l1": 0.01, "l2": 0.1}},
        {"train": {"schedule": "cosine", "period": 10}},
        {"train": {"batch_size": len(RATES)}, "net": {"hidden": [len(RATES)]}},
        {"train": {"optimizer": "momentum"}, "net": {"frozen": ["W2", "b1.0"]}},
    ],
    ids=str,
)
def test_the_preview_is_the_batch_loss_after_the_update_is_taken(api, plain_loss, spec):
    run = api("train", run=api("start", spec=spec)["run"], steps=5)["run"]
    preview = api("preview", run=run, rates=RATES)
    for rate, loss in zip(RATES, preview["losses"], strict=True):
        taken = api("step", run=at_rate(run, rate))
        x, t = taken["batch"]["x"], taken["batch"]["t"]
        assert loss == pytest.approx(plain_loss(taken["run"]["params"], x, t), rel=1e-9)
        assert preview["before"] == pytest.approx(taken["loss"], rel=1e-12)


def test_the_second_line_is_the_training_loss_after_the_update(api):
    run = api("start")["run"]
    taken = [api("step", run=at_rate(run, rate))["metrics"]["train_loss"] for rate in RATES]
    assert api("preview", run=run, rates=RATES)["train_losses"] == pytest.approx(taken, rel=1e-9)


def test_with_dropout_the_preview_keeps_the_masks_of_the_update(api):
    run = api("start", spec={"net": {"dropout": 0.4, "hidden": [8]}})["run"]
    taken = api("step", run=run)
    same_batch_again = api("step", run=run | {"params": taken["run"]["params"]})
    losses = api("preview", run=run, rates=[0, run["spec"]["train"]["lr"]])["losses"]
    assert losses == pytest.approx([taken["loss"], same_batch_again["loss"]], rel=1e-9)


def test_a_rate_that_overflows_has_no_loss_and_disturbs_no_other(api):
    run = api("start", spec=OVERFLOWING)["run"]
    (alone,) = api("preview", run=run, rates=[0.001])["losses"]
    assert api("preview", run=run, rates=[1e300, 0.001])["losses"] == [None, pytest.approx(alone)]


def test_when_time_runs_out_the_first_rates_are_still_answered(api):
    run = api("start", spec={"net": {"hidden": [250, 250]}})["run"]
    reply = api("preview", run=run, rates=[0, *RATES], seconds=1e-9)
    assert reply["losses"] == [reply["before"]]


@pytest.mark.parametrize("rates", [[], [-1], [1] * 257])
def test_bad_rates_are_refused(api, refusal, rates):
    assert "rates" in refusal("preview", run=api("start")["run"], rates=rates)
