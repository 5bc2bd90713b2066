import pytest


def test_a_run_alone_is_enough_to_find_identical_neurons(api):
    run = api("start", spec={"net": {"init": "zeros"}})["run"]
    (finding,) = api("diagnose", run=run)["findings"]
    assert finding["fault"] == "identical"
    assert finding["cure"]["settings"] == {"net.init": "xavier"}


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
def test_extreme_curves_alone_convict_no_setting(api, loss, rate):
    run = api("start")["run"] | {"step": 1000}
    past = {"step": list(range(0, 1000, 10)), "rate": [rate] * 100}
    past |= {"train_loss": [loss] * 100, "test_loss": [loss] * 100}
    findings = api("diagnose", run=run, past=past)["findings"]
    # The run itself is sound, whatever its curves are said to have been.
    assert findings == []


def test_weights_whose_loss_overflows_have_diverged(api):
    run = api("start", spec={"data": {"name": "plane"}})["run"]
    run["params"]["W2"] = [[1e200]] * 4
    assert [finding["fault"] for finding in api("diagnose", run=run)["findings"]] == ["diverged"]


def test_trials_travel_with_the_past_and_give_the_same_findings(api):
    run = api("start", spec={"net": {"init": "zeros"}})["run"]
    first = api("diagnose", run=run)
    assert api("diagnose", run=run, past={"trials": first["trials"]}) == first
