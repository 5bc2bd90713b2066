"""Bad requests get the contract's error, which names the cause."""

import re

import pytest

from backprop_lab.schema import setting_at
from backprop_lab.spec import Spec, by_path


def inline(**keys):
    return {"data": {"name": "inline", "x": [[1, 2]], "t": [0]} | keys}


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"nett": {}}, "'nett'"),
        ({"train": {"rate": 1}}, "'rate'"),
        ({"train": {"lr": -1}}, "train.lr"),
        ({"train": {"lr": "fast"}}, "train.lr"),
        ({"train": {"batch_size": 0}}, "batch_size"),
        ({"train": {"batch_size": True}}, "batch_size"),
        ({"train": {"optimizer": "lion"}}, "adam"),
        ({"net": {"hidden": [0]}}, "net.hidden"),
        ({"net": {"hidden": [512, 512]}}, "250,000"),
        ({"net": {"activation": "swish"}}, "silu"),
        ({"net": {"activation": ["relu", "relu"]}}, "2 activations"),
        ({"net": {"frozen": ["W3"]}}, "'W3'"),
        ({"net": {"frozen": ["W1.2.0"]}}, "'W1.2.0'"),
        ({"net": {"seed": 2**32}}, "net.seed"),
        ({"data": {"size": 0}}, "nothing to train on"),
        ({"data": {"classes": 7}}, "2 to 6"),
        ({"data": {"x": [[1]]}}, "data.x"),
        ({"data": {"points": [[0, 0, 3]]}}, "label 3"),
        ({"data": {"name": "plane"}, "net": {"loss": "softmax_cross_entropy"}}, "probabilities"),
        (inline(t=[-1]), "label -1"),
        (inline(t=[0.5]), "label 0.5"),
        (inline(t=[1e12]), "classes"),
        (inline(t=[0, 1]), "1 rows but data.t has 2"),
        (inline(x=[[1, 2], [3]]), "equally long"),
        (inline(x=[[1, None]]), "numbers"),
        (inline(x=[["1", 2]]), "numbers"),
        (inline(x=[]), "data.x"),
    ],
)
def test_a_bad_spec_is_refused_by_its_cause(refusal, spec, cause):
    assert cause in refusal("start", spec=spec)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda run: run.update(format=3), "format 3"),
        (lambda run: run.update(step=-1), "run.step"),
        (lambda run: run.pop("params"), "run.params is missing"),
        (lambda run: run["params"].pop("b2"), "no b2"),
        (lambda run: run["params"].update(W9=[1]), "W9"),
        (lambda run: run["params"]["W1"].pop(), "(1, 4)"),
        (lambda run: run["params"].update(b1={"shape": [4], "float64": "AA=="}), "b1"),
        (lambda run: run["params"].update(b1={"shape": [1], "float64": "AAAAAAAA+H8="}), "finite"),
        (lambda run: run["optimizer"]["state"].pop("m"), "optimizer.state.m"),
    ],
)
def test_a_damaged_run_is_refused_by_its_cause(api, refusal, damage, cause):
    run = api("start", spec={"train": {"optimizer": "adam"}})["run"]
    damage(run)
    assert cause in refusal("step", run=run)


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b"null", b"\xff\xfe", b'{"spec": {"train": {"lr": NaN}}}'],
    ids=lambda body: repr(body[:12]),
)
def test_a_body_that_is_not_a_json_object_is_refused(client, body):
    response = client.post("api/start", content=body, headers={"content-type": "application/json"})
    assert response.status_code in (400, 422)
    assert "JSON" in response.json()["error"]["message"]


@pytest.mark.parametrize(("path", "status"), [("nowhere", 404), ("docs", 404), ("api/step", 405)])
def test_a_wrong_address_gets_the_same_form_of_error(client, path, status):
    response = client.get(path)
    assert (response.status_code, set(response.json()["error"])) == (status, {"code", "message"})


def test_weights_whose_loss_overflows_are_reported_in_words(api):
    run = api("start", spec={"data": {"name": "plane"}})["run"]
    run["params"]["b2"] = [1e300]
    reply = api("train", run=run, steps=10, views={"picture": 13, "glance": True})
    assert (reply["run"]["step"], reply["stopped"]["reason"]) == (0, "diverged")


@pytest.mark.parametrize(
    ("spec", "key", "words"),
    [
        ({"net": {"hidden": [600]}}, "net.hidden", "“Neurons in the hidden layers” can't be 600"),
        ({"net": {"hidden": [1] * 13}}, "net.hidden", "at most 12"),
        ({"net": {"dropout": 1}}, "net.dropout", "“Dropout” can't be 1. It should be less than 1."),
        ({"train": {"lr": "fast"}}, "train.lr", "should be a number"),
        ({"train": {"optimizer": "lion"}}, "train.optimizer", "Optimiser: There is no"),
        ({"data": {"size": 0}}, "data.size", "Use more points"),
        ({"data": {"classes": 7}}, "data.classes", "2 to 6 classes"),
        ({"data": {"points": [[0, 0, 3]]}}, "data.points", "label 3"),
        ({"data": {"name": "iris", "noise": 1}}, "data.noise", "“Noise” doesn't apply"),
        ({"data": {"name": "table"}}, "data.table", "The table is missing"),
    ],
)
def test_programs_are_told_the_key_and_the_page_the_settings_name(
    client, refusal, spec, key, words
):
    plain = client.post("api/start?plain", json={"spec": spec}).json()["error"]["message"]
    assert key in refusal("start", spec=spec)
    assert words in plain
    assert not re.search(r"(data|net|train)\.\w", plain)


def test_every_setting_but_inline_data_has_a_name_for_the_page():
    unnamed = [path for path in by_path(Spec()) if not setting_at(path.split("."))]
    assert unnamed == ["data.x", "data.t"]


def test_a_choice_among_fixed_words_lists_them(api, refusal):
    message = refusal("export", run=api("start")["run"], to="keras")
    assert message.startswith("to is 'keras'. It should be one of 'numpy', 'pytorch', 'onnx'")
