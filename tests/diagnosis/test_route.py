import pytest


def test_a_run_alone_is_enough_to_find_identical_neurons(api):
    run = api("start", spec={"net": {"init": "zeros"}})["run"]
    (finding,) = api("diagnose", run=run)["findings"]
    assert finding["fault"] == "identical"
    assert finding["cure"]["settings"]["net.init"] == "xavier"


@pytest.mark.parametrize(
    "past",
    [
        {"step": [0, 1], "rate": [1, 1], "train_loss": [1]},
        {"step": [1, 0], "rate": [1, 1], "train_loss": [1, 1]},
        {"step": [0], "rate": [1], "train_loss": [1], "test_loss": [1, 1]},
    ],
)
def test_curves_that_do_not_line_up_are_refused(api, refusal, past):
    assert "rising steps" in refusal("diagnose", run=api("start")["run"], past=past)


@pytest.mark.parametrize("loss", [0, -1, 1e308])
@pytest.mark.parametrize("rate", [0, 1e308])
def test_extreme_curves_get_an_answer_with_a_cure_that_can_be_taken(api, loss, rate):
    run = api("start")["run"] | {"step": 1000}
    past = {"step": list(range(0, 1000, 10)), "rate": [rate] * 100}
    past |= {"train_loss": [loss] * 100, "test_loss": [loss] * 100}
    findings = api("diagnose", run=run, past=past)["findings"]
    assert all(0 < finding["cure"]["settings"]["train.lr"] <= 1 for finding in findings)


def test_weights_whose_loss_overflows_have_diverged(api):
    run = api("start", spec={"data": {"name": "plane"}})["run"]
    run["params"]["W2"] = [[1e200]] * 4
    assert [finding["fault"] for finding in api("diagnose", run=run)["findings"]] == ["diverged"]
