import base64
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backprop_lab import training
from backprop_lab.errors import Refusal
from backprop_lab.jobs import finish
from backprop_lab.storage import saved as saving
from backprop_lab.storage.saved import load_saved, read_saved, saved_after
from backprop_lab.wire import to_json
from tests.files.cases import command, imported
from tests.files.damage import damaged

# The page saved it. Every release must open it, so it is never written again.
SAMPLE = Path(__file__).parents[1] / "release" / "format-1" / "runs" / "format-1.json"
KEPT = json.loads(SAMPLE.read_bytes())


def changed(**keys):
    return json.dumps(KEPT | keys).encode()


def test_the_sample_of_format_1_opens_with_its_history_and_its_table():
    saved = load_saved(SAMPLE)
    assert (saved.step, saved.cursor, saved.optimizer.name) == (40, 2, "adam")
    assert [change.step for change in saved.history.changes] == [15, 25]
    assert saved.file.startswith(b"length,colour,kind")


def test_the_sample_of_format_1_replays_to_the_weights_that_it_holds():
    saved = load_saved(SAMPLE)
    start = next(each for each in saved.history.checkpoints if each.step > 25)
    assert start.step < 40
    run = saved.run.model_copy(update=dict(start))
    reply = finish(training.train(run, 40 - start.step))
    for name, array in reply["run"].params.items():
        np.testing.assert_allclose(array, KEPT["params"][name], rtol=1e-9)
    assert reply["metrics"]["train_loss"] == pytest.approx(
        KEPT["history"]["curves"]["train_loss"][-1]
    )


def test_saving_and_opening_between_updates_changes_no_bit(tmp_path):
    saved = load_saved(SAMPLE)
    straight = finish(training.train(saved.run, 70))["run"]
    for steps in (33, 37):
        reply = finish(training.train(saved.run, steps))
        (tmp_path / "run.json").write_bytes(
            to_json(saved_after(saved, reply["run"], reply["curves"]))
        )
        saved = load_saved(tmp_path / "run.json")
    assert all(np.array_equal(saved.params[name], straight.params[name]) for name in saved.params)
    assert saved.history.curves["step"][-8:] == [40, 50, 60, 70, 80, 90, 100, 110]


def test_a_setting_changed_on_the_command_line_joins_the_history(tmp_path):
    out = tmp_path / "on.json"
    done = command("train", SAMPLE, "--epochs", 2, "--set", "train.lr=0.125", "--out", out)
    assert done.returncode == 0, done.stderr
    change = load_saved(out).history.changes[-1]
    assert (change.step, change.settings) == (40, {"train.lr": 0.125})


def test_a_run_that_was_edited_by_hand_wins_over_its_history():
    assert read_saved(changed(), "a.json").history
    assert read_saved(changed(params=KEPT["params"] | {"b2": [0, 0]}), "a.json").history is None
    spec = KEPT["spec"] | {"train": KEPT["spec"]["train"] | {"lr": 9}}
    assert read_saved(changed(spec=spec), "a.json").history is None


@pytest.mark.parametrize("whole_reply", [False, True])
def test_a_bare_run_opens_and_gets_a_history(api, client, whole_reply):
    reply = api("train", run=api("start")["run"], steps=7)
    opened = client.post("api/open", json=reply if whole_reply else reply["run"]).json()
    assert opened["params"] == reply["run"]["params"]
    assert [each["step"] for each in opened["history"]["checkpoints"]] == [7]


def test_a_byte_order_mark_is_no_damage():
    assert read_saved(b"\xef\xbb\xbf" + changed(), "a.json").step == 40


def with_history(**keys):
    return changed(history=KEPT["history"] | keys)


FAULTS = {
    "is in format 3": changed(format=3, something_new=1),
    "cut short": changed()[:-20],
    "isn't a saved run": b"a,b\n1,2\n",
    "isn't a saved run. Choose": b'{"name": "package"}',
    "step is -1": changed(step=-1),
    "base64": changed(file="?"),
    "should rise": with_history(checkpoints=KEPT["history"]["checkpoints"][::-1]),
    "other shapes": changed(params=KEPT["params"] | {"b2": [0]}),
    "has no value": with_history(
        changes=[{"step": 1, "edit": {"name": "b2", "index": [9], "value": 0}}]
    ),
    "train.lr is -1": with_history(changes=[{"step": 1, "settings": {"train.lr": -1}}]),
    "doesn't hold its table": changed(file=None),
    "isn't the file": changed(file=base64.b64encode(b"a,b\n1,2\n").decode()),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_bad_file_is_refused_by_name_with_its_cause(cause, tmp_path):
    (tmp_path / "mine.json").write_bytes(FAULTS[cause])
    with pytest.raises(Refusal) as refused:
        load_saved(tmp_path / "mine.json")
    assert refused.value.message.startswith("'mine.json' ")
    assert cause in refused.value.message


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_VALUES"])
def test_a_file_past_a_limit_is_refused(limit, monkeypatch):
    monkeypatch.setattr(saving, limit, 50)
    with pytest.raises(Refusal, match="larger than a saved run can be"):
        load_saved(SAMPLE)


@settings(max_examples=400)
@given(damaged(KEPT))
def test_a_file_damaged_anywhere_opens_or_is_refused_by_name(client, value):
    response = client.post("api/open?name=mine.json", content=json.dumps(value))
    if response.status_code == 200:
        assert read_saved(response.content, "reply").history
    else:
        assert response.status_code == 422
        assert response.json()["error"]["message"].startswith("'mine.json' ")


@given(st.integers(0, len(changed()) - 1), st.binary(max_size=3))
def test_bytes_that_break_off_are_refused(client, end, tail):
    assert client.post("api/open", content=changed()[:end] + b"\0" + tail).status_code == 422


def test_the_export_command_writes_a_model_that_knows_the_samples_rows(tmp_path):
    done = command("export", SAMPLE, "--to", "numpy", "--out", tmp_path / "m.py")
    assert done.returncode == 0, done.stderr
    model = imported((tmp_path / "m.py").read_bytes(), tmp_path)
    best = model["predict"]([[1.0, "red"], [9.0, "blue"]]).argmax(axis=1)
    assert [model["CLASSES"][k] for k in best] == ["short", "long"]


def test_the_export_command_overwrites_nothing_that_it_wasnt_told_to(tmp_path):
    (tmp_path / "run.json").write_bytes(changed())
    (tmp_path / "model.py").write_text("mine")
    for args in ([], ["--out", "run.json"]):
        done = command("export", "run.json", *args, cwd=tmp_path)
        assert (done.returncode, "would overwrite" in done.stderr) == (2, True)
    assert (tmp_path / "model.py").read_text() == "mine"
    assert (tmp_path / "run.json").read_bytes() == changed()


def test_a_file_is_in_format_2_only_if_it_holds_a_sample_or_a_lesson(client):
    shown = {"sample": 4, "lesson": {"name": "7-xor", "step": 2}}
    opened = client.post("api/open", content=changed(format=2, **shown)).json()
    assert {key: opened[key] for key in shown} == shown
    assert read_saved(changed(**shown), "a.json").format == 2
    assert read_saved(changed(format=2), "a.json").format == 1
