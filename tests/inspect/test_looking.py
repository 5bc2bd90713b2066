"""The guide that comes with a step, the code that ran, and probes."""

import inspect
import sys

import numpy as np
import pytest

from backprop_lab.engine.open_run import OpenRun
from backprop_lab.inspect.calls import code_that_ran
from backprop_lab.inspect.explanations import row_for
from backprop_lab.jobs import finish
from backprop_lab.spec import Spec
from nncore import Affine, Sigmoid


def source_of(method):
    return "".join(text for _, text in method["tokens"])


def test_a_step_is_explained_only_on_request_and_is_otherwise_the_same(api):
    run = api("start")["run"]
    explained = api("step", run=run, views={"explain": True})
    assert len(explained.pop("explain")["layers"]) == 4
    assert explained == api("step", run=run)


def test_a_curve_is_the_activations_and_reaches_every_sample(api):
    run = api("start")["run"]
    run["params"]["b1"][0] = 50
    near, wide = api("step", run=run, views={"explain": True})["explain"]["layers"][1]["curves"]
    x = np.linspace(-near["reach"], near["reach"], len(near["y"]))
    assert near["y"] == pytest.approx(1 / (1 + np.exp(-x)), rel=1e-3)
    assert wide["reach"] > 50


def test_a_users_layer_borrows_formulas_only_if_its_name_and_parameters_match():
    def own(name, *params):
        return row_for(type(name, (), {"params": list(params)})(), None)

    W, b = np.ones((2, 3)), np.ones(3)
    rows = [own("Affine", W, b), own("Relu"), own("Affine", W), own("Swish")]
    assert [row["known"] for row in rows] == [True, True, False, False]
    assert all(row["own"] for row in rows)
    assert not row_for(Affine(W, b), None)["own"]


def test_a_gradient_that_the_optimiser_never_reads_shows_at_the_update(api):
    reply = api("step", run=api("start", spec={"net": {"slip": "cut_link"}})["run"])
    assert np.any(reply["grads"]["W1"])
    assert not np.any(reply["stages"][-1]["direction"]["W1"])


def test_each_stage_lists_the_methods_that_ran_in_it(api):
    run = api("start", spec={"train": {"optimizer": "adam"}})["run"]
    stages = api("code", run=run)["stages"]
    assert [stage["methods"][0]["name"] for stage in stages] == [
        *["Affine.forward", "Sigmoid.forward", "Affine.forward", "Loss.forward"],
        *["SoftmaxWithLoss.backward", "Affine.backward", "Sigmoid.backward", "Affine.backward"],
        "Adam.update",
    ]
    shown = source_of(stages[6]["methods"][0])
    assert shown.split() == inspect.getsource(Sigmoid.backward).split()
    assert "x.T @ dy" in source_of(stages[5]["methods"][0])


def test_variables_hold_the_chosen_samples_numbers_from_the_real_pass(api):
    run = api("start", spec={"net": {"dropout": 0.3}})["run"]
    traced = api("step", run=run)["stages"]
    variables = api("code", run=run, sample=3)["stages"][8]["methods"][0]["variables"]
    rows = {"dout": traced[7]["dx"], "self.out": traced[1]["output"], "return": traced[8]["dx"]}
    for name, row in rows.items():
        assert variables[name] == f"(10×4)  sample 4: [{', '.join(f'{v:.4g}' for v in row[3])}]"


def test_long_arrays_keep_the_picked_number_in_every_stage(api):
    run = api("start", spec={"net": {"hidden": [12, 20]}})["run"]
    traced = api("step", run=run)
    stages = api("code", run=run, name="W2", index=[9, 17])["stages"]

    def shown(stage):
        return "".join(text for each in stage["methods"] for text in each["variables"].values())

    w, gradient = run["params"]["W2"][9][17], traced["grads"]["W2"][9][17]
    assert f"…, #18: {w:.4g}, …]" in shown(stages[2]).partition("#10: [")[2]
    assert f"#18: {traced['stages'][2]['output'][0][17]:.4g}," in shown(stages[2])
    assert f"#10: {traced['stages'][1]['output'][0][9]:.4g}," in shown(stages[2])
    assert f": {gradient:.4g}, …]" in shown(stages[-1])


def test_the_code_shown_is_the_code_that_ran_and_the_profiler_is_put_back(monkeypatch):
    def backward(self, dout):
        return dout * 0.25

    monkeypatch.setattr(Sigmoid, "backward", backward)
    profiler = sys.getprofile()
    stages = finish(code_that_ran(OpenRun(Spec()).run(), 0))["stages"]
    assert "return dout * 0.25" in source_of(stages[6]["methods"][0])
    assert sys.getprofile() is profiler


def test_a_probe_is_the_prediction_at_its_point_without_dropout(api):
    run = api("start", spec={"net": {"dropout": 0.5}})["run"]
    W1, b1, W2, b2 = (np.array(run["params"][name]) for name in ["W1", "b1", "W2", "b2"])
    e = np.exp(1 / (1 + np.exp(-(np.array([0.3, -0.2]) @ W1 + b1))) @ W2 + b2)
    reply = api("probe", run=run, point=[0.3, -0.2])
    assert reply["stages"][-1]["output"][0] == pytest.approx(e / e.sum())


@pytest.mark.parametrize("point", [[1], [1, 2, 3], ["a", 1], None])
def test_a_probe_needs_two_numbers(api, refusal, point):
    assert "point" in refusal("probe", run=api("start")["run"], point=point)


def test_a_probe_that_overflows_is_refused_in_words(api, refusal):
    assert "overflows" in refusal("probe", run=api("start")["run"], point=[1.7e308, -1.7e308])
