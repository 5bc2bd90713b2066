"""The cache of runs changes no bits, shares nothing that changes, and keeps to its bytes."""

import base64
import gc
import json
import tracemalloc

import pytest

from backprop_lab.engine.open_run import OpenRun
from backprop_lab.engine.run_cache import RunCache
from backprop_lab.errors import Refusal
from backprop_lab.jobs import advance, finish
from backprop_lab.limits import MB
from backprop_lab.operations import OPERATIONS
from backprop_lab.operations.operation import Host
from backprop_lab.user_code.watching import WatchedFile
from backprop_lab.wire import to_json

SPEC = {
    "net": {"hidden": [64, 64], "dropout": 0.1},
    "train": {"optimizer": "adam", "batch_size": 32, "schedule": "cosine"},
}
VIEWS = {"picture": 13, "health": True, "glance": True, "extra": ["bending", "confusion"]}


def ask(host, name, /, **request):
    operation = OPERATIONS[name]
    try:
        reply = finish(operation.perform(operation.request.read(request), host))
    except Refusal as refusal:
        reply = refusal.reply()
    return json.loads(to_json(reply, packed=True))


def cold(run, steps):
    return ask(Host(), "train", run=run, steps=steps)["run"]


@pytest.fixture
def start():
    return ask(Host(), "start", spec=SPEC)["run"]


@pytest.fixture
def openings(monkeypatch):
    """The step of each run that has had to be opened."""
    steps, open_run = [], OpenRun.open
    monkeypatch.setattr(OpenRun, "open", lambda run: steps.append(run.step) or open_run(run))
    return steps


@pytest.mark.parametrize("chunk", [1, 8])
def test_chunks_by_name_have_the_bits_of_one_call_and_open_the_run_once(start, openings, chunk):
    host, checkpoint = Host(), {"run": start}
    for step in range(0, 24, chunk):
        reply = ask(host, "play", **checkpoint, step=step, steps=chunk, views=VIEWS)
        checkpoint = {"name": reply["name"]}
        assert "run" not in reply
    run = ask(host, "play", **checkpoint, step=24, steps=0, whole=True)["run"]
    assert openings == [0]
    assert run == cold(start, 24)


def test_traced_updates_by_name_have_the_bits_of_one_call(start):
    host, checkpoint = Host(), {"run": start}
    for step in range(12):
        reply = ask(host, "play/step", **checkpoint, step=step, views=VIEWS)
        checkpoint = {"name": reply["name"]}
    assert reply["run"] == cold(start, 12)


def test_a_worker_that_never_saw_the_run_asks_for_it_and_gives_the_same_reply(start):
    warm = Host()
    name = ask(warm, "play", run=start, step=0, steps=15)["name"]
    request = {"step": 15, "steps": 20, "views": VIEWS}
    assert ask(Host(), "play", name=name, **request)["error"]["code"] == "run_missing"
    found = ask(warm, "play", name=name, **request)
    assert ask(Host(), "play", run=start, **request) == found | {"replayed": 15}


def test_a_request_that_left_before_the_last_reply_came_replays_nothing(start, openings):
    host = Host()
    names = [ask(host, "play", run=start, step=0, steps=0)["name"]] * 2
    for step in range(0, 20, 5):
        reply = ask(host, "play", name=names[-2], step=step, steps=5, whole=True)
        names.append(reply["name"])
        assert reply["replayed"] == 0
    assert openings == [0]
    assert reply["run"] == cold(start, 20)


def test_a_replay_that_takes_too_long_gives_the_run_as_far_as_it_got(start, monkeypatch):
    monkeypatch.setattr("backprop_lab.operations.play.CALL_SECONDS", 0)
    reply = ask(Host(), "play", run=start, step=1000, steps=5)
    assert reply["run"] == cold(start, 1)


def test_train_finds_open_the_run_that_it_returned_unless_it_was_edited(start, openings):
    host = Host()
    run = ask(host, "train", run=ask(host, "train", run=start, steps=3)["run"], steps=4)["run"]
    run["params"]["b3"][0] = 5
    edited = ask(host, "train", run=run, steps=2)["run"]
    assert openings == [0, 7]
    assert edited == cold(run, 2)


def test_requests_that_take_turns_on_one_name_do_not_disturb_each_other(start, monkeypatch):
    monkeypatch.setattr("backprop_lab.jobs.SLICE_SECONDS", 0)
    host, play = Host(), OPERATIONS["play"]
    name = ask(host, "play", run=start, step=0, steps=5)["name"]

    def job(steps):
        request = {"name": name, "step": 5, "steps": steps, "whole": True}
        return play.perform(play.request.read(request), host)

    waiting, abandoned = job(30), job(40)
    for each in (waiting, abandoned, waiting, abandoned):
        advance(each)
    abandoned.close()
    for step, each in ((12, job(7)), (35, waiting), (14, job(9))):
        assert json.loads(to_json(finish(each)["run"], packed=True)) == cold(start, step)


MODEL = """
import numpy as np
from nncore import Affine
class Model:
    def __init__(self):
        rng = np.random.default_rng(0)
        self.layers = [Affine(rng.normal(size=(2, 3)), np.zeros(3))]
model = Model()
"""


def test_a_users_model_plays_by_name_until_its_file_is_saved_again(tmp_path):
    file = tmp_path / "net.py"
    file.write_text(MODEL)
    host = Host(user_source=WatchedFile(file, "model", lambda seconds, work: work()))
    start = ask(host, "start", spec={"data": {"name": "own"}})["run"]
    name = ask(host, "play", run=start, step=0, steps=4)["name"]
    played = ask(host, "play", name=name, step=4, steps=5)
    assert played["run"] == ask(host, "train", run=start, steps=9)["run"]
    file.write_text(MODEL + "# saved again\n")
    assert ask(host, "play", name=played["name"], step=9, steps=1)["error"]["code"] == "run_missing"


@pytest.mark.slow
@pytest.mark.parametrize("hidden", [[4], [48, 48]])
def test_the_cache_holds_no_more_memory_than_its_budget(hidden):
    budget, views = 2 * MB, {"picture": 49}
    runs = [
        ask(Host(), "start", spec={"net": {"hidden": hidden, "seed": seed}})["run"]
        for seed in range(30)
    ]
    host = Host(runs=RunCache(budget))
    tracemalloc.start()
    for run in runs:
        name = ask(host, "play", run=run, step=0, steps=2, views=views)["name"]
        assert ask(host, "play", name=name, step=2, steps=2, views=views)["step"] == 4
    gc.collect()
    full, _ = tracemalloc.get_traced_memory()
    del host
    gc.collect()
    empty, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 0 < full - empty < budget


def test_a_raw_reply_has_its_large_arrays_after_the_json_and_says_the_same(client, start):
    request = {"run": start, "step": 0, "views": {"explain": True}}
    line, tail = client.post("api/play/step?packed&raw", json=request).content.split(b"\n", 1)

    def with_base64(item):
        spans = {key: item[key] for key in ("float64", "uint8") if isinstance(item.get(key), list)}
        return item | {key: base64.b64encode(tail[a:b]).decode() for key, (a, b) in spans.items()}

    assert len(tail) > 16_000
    assert json.loads(line, object_hook=with_base64) == ask(Host(), "play/step", **request)
