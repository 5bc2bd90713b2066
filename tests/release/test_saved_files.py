"""The release's saved files, over HTTP and on the command line."""

import csv
import json
from copy import deepcopy

import httpx
import pytest

from tests.files.cases import command
from tests.release.recorded import (
    DRIFT,
    OWN_MODEL,
    RUN_KEYS,
    RUNS,
    assert_holds_the_moment,
    assert_matches,
    read,
    saved_file,
    unpacked,
)
from tests.servers import running

WITHOUT_CODE = [name for name in RUNS if name != "own-model"]


@pytest.fixture
def post(name, client):
    """Calls to a server that can open the file `name`."""

    def calls_to(client):
        def post(route, content=None, **body):
            response = client.post(f"api/{route}", content=content, json=body or None)
            assert response.status_code == 200, response.text
            return response.json()

        return post

    if name in WITHOUT_CODE:
        yield calls_to(client)
        return
    with (
        running("show", str(OWN_MODEL)) as server,
        httpx.Client(base_url=server.url, timeout=60, trust_env=False) as showing,
    ):
        yield calls_to(showing)


def trained(post, run, step):
    while run["step"] < step:
        run = post("train", run=run, steps=step - run["step"])["run"]
    return run


def replayed(post, history, step):
    """The run at `step`, from the first checkpoint and the changes alone."""
    run = deepcopy({"format": 1, "spec": history["spec"], **history["checkpoints"][0]})
    for change in (each for each in history["changes"] if each["step"] <= step):
        run = trained(post, run, change["step"])
        for path, value in (change.get("suggested", {}) | change.get("settings", {})).items():
            section, key = path.split(".")
            run["spec"][section][key] = value
        if edit := change.get("edit"):
            row, column = edit["index"]
            run["params"][edit["name"]] = unpacked(run["params"][edit["name"]])
            run["params"][edit["name"]][row][column] = edit["value"]
    return trained(post, run, step)


def cells(lines):
    def cell(text):
        try:
            return float(text)
        except ValueError:
            return text.removeprefix("\ufeff")

    return [[cell(text) for text in row] for row in csv.reader(lines)]


@pytest.mark.parametrize("name", RUNS)
def test_a_file_opens_exactly_and_goes_on_as_it_did(name, post):
    shown = read(f"runs/{name}.shown")
    opened = post("open", saved_file(name).read_bytes())
    assert_holds_the_moment(opened, shown)

    run = {key: opened[key] for key in RUN_KEYS}
    assert_matches(post("train", run=run, steps=0)["metrics"], shown["metrics"], DRIFT)
    assert_matches(trained(post, run, shown["later"]["step"]), shown["later"], DRIFT)


@pytest.mark.parametrize("name", [name for name in RUNS if read(f"runs/{name}.shown")["visits"]])
def test_a_files_history_replays_through_its_changes(name, post):
    history = post("open", saved_file(name).read_bytes())["history"]
    for visit in read(f"runs/{name}.shown")["visits"]:
        assert_matches(replayed(post, history, visit["step"]), visit, DRIFT)


@pytest.mark.parametrize("name", WITHOUT_CODE)
def test_the_command_line_trains_a_file_on(name, tmp_path):
    released, out = read(f"runs/{name}.shown")["commands"], tmp_path / "on.json"
    done = command("train", saved_file(name), "--epochs", 2, "--out", out, "--json")
    assert done.returncode == 0, done.stderr
    assert_matches(json.loads(done.stdout), released["metrics"], DRIFT)
    assert json.loads(out.read_bytes())["step"] == released["step"]


@pytest.mark.parametrize("name", WITHOUT_CODE)
def test_the_command_line_exports_a_files_predictions(name, tmp_path):
    released, out = read(f"runs/{name}.shown")["commands"]["predictions"], tmp_path / "y.csv"
    done = command("export", saved_file(name), "--to", "predictions", "--out", out)
    assert done.returncode == 0, done.stderr
    lines = out.read_text(encoding="utf-8").splitlines()[: len(released)]
    assert_matches(cells(lines), cells(released), DRIFT)


def test_the_comparison_notices_a_last_bit_a_lost_key_and_a_short_list():
    released = {"W": [[0.1, 2]], "name": "adam"}
    assert_matches(released | {"new": 1}, released)
    for wrong in ({"W": [[0.1 + 2e-17, 2]]}, {"name": None}, {"W": [[0.1]]}):
        with pytest.raises(AssertionError):
            assert_matches(released | wrong, released)
