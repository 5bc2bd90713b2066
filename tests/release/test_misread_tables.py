"""Runs that the release saved after an epoch on a table of 24 rows, which it misread."""

import csv
import io
import json
from pathlib import Path

import pytest

from tests.files.cases import command
from tests.release.recorded import RUN_KEYS, assert_matches, saved_file

MISREAD = Path(__file__).with_name("misread")
NOTE = "no longer read as it was"


def opened(client, api, path):
    saved = client.post("api/open", content=path.read_bytes()).json()
    run = {key: saved[key] for key in RUN_KEYS}
    return saved, api("train", run=run, steps=0, views={"scene": True})


@pytest.mark.parametrize("path", sorted(MISREAD.iterdir()), ids=lambda path: path.stem)
def test_the_run_keeps_its_weights_recipe_and_curves_and_says_what_changed(path, client, api):
    released = json.loads(path.read_bytes())
    saved, reply = opened(client, api, path)
    assert_matches(saved["history"]["curves"], released["history"]["curves"])
    assert_matches(reply["run"], {key: released[key] for key in ("params", "spec", "step")})
    assert NOTE in reply["scene"]["note"]
    assert reply["metrics"]["test_loss"] > 0


def test_a_run_whose_table_was_read_rightly_gets_no_note(client, api):
    assert opened(client, api, saved_file("table"))[1]["scene"]["note"] is None


def test_the_commands_say_so_and_use_the_prices_as_they_are_read_now(tmp_path):
    path, out = MISREAD / "whole-prices.json", tmp_path / "y.csv"
    assert NOTE in command("train", path, "--epochs", 0).stderr
    assert NOTE in command("export", path, "--to", "predictions", "--out", out).stderr
    prices = [float(row["price"]) for row in csv.DictReader(io.StringIO(out.read_text()))]
    assert sorted(prices) == list(range(300, 780, 20))
