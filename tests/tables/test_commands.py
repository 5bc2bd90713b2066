"""`backprop-lab data` and `backprop-lab train`."""

import json
import subprocess

import numpy as np
import pytest

from tests.servers import COMMAND
from tests.tables.files import FRUIT, HEADER, text_of


@pytest.fixture
def run(tmp_path):
    def command(*args, status=0):
        done = subprocess.run([*COMMAND, *args], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    (tmp_path / "fruit.csv").write_text("Fruit\n" + text_of([HEADER, *FRUIT]))
    return command


def test_data_prints_one_object_and_puts_its_notes_aside(run):
    done = run("data", "fruit.csv", "--target", "3", "--ignore", "mass", "--json")
    assert json.loads(done.stdout) == {
        "rows": 24,
        "task": "classification",
        "classes": ["green", "red"],
        "columns": [
            {"name": "length", "role": "feature", "missing": 0, "mean": 10},
            {"name": "mass", "role": "ignored", "missing": 0, "mean": 1425.5},
            {"name": "colour", "role": "target", "missing": 0, "mean": None},
            {"name": "fruit", "role": "feature", "missing": 0, "mean": None},
        ],
    }
    assert "row 1 ('Fruit')" in done.stderr


def test_data_prints_names_as_text(run, tmp_path):
    (tmp_path / "odd.csv").write_text(text_of([["[bold]a[/x]", ":smile:", "c", "d"], *FRUIT]))
    assert {"[bold]a[/x]", ":smile:"} <= set(run("data", "odd.csv").stdout.split())


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["data", "none.csv"], "Can't read none.csv"),
        (["train", "fruit.csv", "--target", "taste"], "no column 'taste'"),
        (["train", "fruit.csv", "--out", "fruit.csv"], "would overwrite the table"),
        (["train", "fruit.csv", "--out", "none/run.json"], "a folder that exists"),
    ],
)
def test_a_mistake_gets_one_sentence_and_status_2(run, args, cause):
    done = run(*args, status=2)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert cause in done.stderr


def test_the_defaults_learn_a_ring_from_badly_scaled_columns_with_gaps(run, tmp_path):
    x, y = np.random.default_rng(0).uniform(-1, 1, (2, 400))
    kinds = np.where(x**2 + y**2 < 0.6, "in", "out")
    rows = [[i, 5e4 + 1e3 * x[i], y[i] / 1e3 if i % 50 else "NA", kinds[i]] for i in range(400)]
    (tmp_path / "ring.csv").write_text(text_of([["id", "east", "north", "side"], *rows]))
    assert json.loads(run("train", "ring.csv", "--json").stdout)["test_accuracy"] >= 0.9


def test_seventeen_rows_are_enough(run, tmp_path):
    rows = [[i / 17, i * 7 % 17 / 17, "yes" if i < 8 else "no"] for i in range(17)]
    (tmp_path / "few.csv").write_text(text_of(rows))
    assert json.loads(run("train", "few.csv", "--json").stdout)["train_accuracy"] == 1


def test_a_saved_run_goes_on_bit_for_bit_without_its_file(run, tmp_path):
    run("train", "fruit.csv", "--epochs", "5", "--out", "whole.json", "--set", "net.hidden=3,3")
    run("train", "fruit.csv", "--epochs", "2", "--out", "parts.json", "--set", "net.hidden=3,3")
    (tmp_path / "fruit.csv").unlink()
    assert "3-3-3-3" in run("train", "parts.json", "--epochs", "3", "--out", "parts.json").stdout
    whole, parts = (json.loads((tmp_path / f"{x}.json").read_text()) for x in ("whole", "parts"))
    assert (parts["epoch"], parts["step"]) == (5, 10)
    assert parts["params"] == whole["params"]
    assert "keeps its data" in run("train", "parts.json", "--target", "mass", status=2).stderr


def test_a_run_that_overflows_says_so_and_exits_1(run):
    settings = ["--set", "train.optimizer=sgd", "--set", "train.lr=1e6"]
    done = run("train", "fruit.csv", "--target", "mass", *settings, "--json", status=1)
    assert json.loads(done.stdout)["train_loss"] > 1
    assert "rate" in done.stderr


def test_with_json_a_refusal_is_one_object_too(tmp_path):
    (tmp_path / "empty.csv").touch()
    command = [*COMMAND, "data", tmp_path / "empty.csv", "--json"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2
    assert "empty" in json.loads(result.stdout)["error"]["message"]
