"""`backprop-lab data` and `backprop-lab train`."""

import json
import subprocess
import sys

import numpy as np
import openpyxl
import pytest

from backprop_lab import training
from backprop_lab.engine.open_run import OpenRun
from backprop_lab.jobs import finish
from backprop_lab.storage.history import run_at
from backprop_lab.storage.saved import load_saved
from backprop_lab.wire import to_json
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


def test_a_folder_and_a_misspelt_example_are_told_what_to_do(run):
    assert "open it in the page" in run("train", ".", status=2).stderr
    assert "the example mnist-cnn?" in run("train", "mnist_cnn", status=2).stderr


def test_an_impossible_date_gets_our_sentence_and_nothing_else(run, tmp_path):
    book = openpyxl.Workbook()
    for row in [HEADER, *FRUIT]:
        book.active.append(row)
    book.active.cell(5, 2, -1e20).number_format = "yyyy-mm-dd"
    book.save(tmp_path / "fruit.xlsx")
    (line,) = run("data", "fruit.xlsx", status=2).stderr.splitlines()
    assert line.startswith("Row 5 of the sheet")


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
        (["data", "fruit.csv", "--drop", "2"], "Row 2 isn't one of the table's rows"),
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


def write_noise(path, rows=300):
    """Labels that the features say nothing about, so that long training can only do harm."""
    random = np.random.default_rng(0)
    cells = [[*random.normal(size=15).round(2), "ab"[random.integers(2)]] for _ in range(rows)]
    path.write_text(text_of(cells))
    return cells


def test_the_kept_weights_are_a_true_checkpoint_and_owe_nothing_to_the_test_rows(run, tmp_path):
    cells = write_noise(tmp_path / "noise.csv")
    wide = ["--set", "net.hidden=32", "--set", "train.l2=0"]
    done = run("train", "noise.csv", *wide, "--out", "best.json", "--json")
    figures = json.loads(done.stdout)
    assert figures["guessing"]["test_loss"] == pytest.approx(np.log(2), abs=0.01)
    longer = json.loads(run("train", "noise.csv", *wide, "--epochs", "70", "--json").stdout)
    assert figures["test_loss"] < 1 < longer["test_loss"]
    best = load_saved(tmp_path / "best.json")
    assert f"weights of update {best.step} of" in done.stderr
    assert best.history.curves["step"][-1] <= best.step

    first = run_at(best.history.spec, best.history.checkpoints[0], [])
    replayed = finish(training.train(first, best.step + 2 * 7, seconds=60))["run"]
    run("train", "best.json", "--epochs", "2", "--out", "on.json")
    assert to_json(load_saved(tmp_path / "on.json").run) == to_json(replayed)

    data = OpenRun.open(best.run).data
    assert [len(data.train), len(data.held_out), len(data.test)] == [216, 24, 60]
    for row in data.test.file_rows:
        cells[row - 1][0] += 1
    (tmp_path / "noise.csv").write_text(text_of(cells))
    run("train", "noise.csv", *wide, "--out", "again.json")
    assert to_json(load_saved(tmp_path / "again.json").params) == to_json(best.params)


def test_train_says_what_it_guessed_and_left_out_and_gives_the_error_in_units(run, tmp_path):
    random = np.random.default_rng(0)
    years, noise = random.integers(2000, 2024, 200), random.normal(0, 100, 200).round()
    prices = 900 * (years - 1995) + noise
    rows = [*zip(range(200), years, prices, strict=True), [200, 2010, 10**7]]
    (tmp_path / "cars.csv").write_text(text_of([["ref", "year", "cost"], *rows]))
    first, second, *others = run("train", "cars.csv", "--epochs", "0").stderr.splitlines()
    assert "The target, cost, is a guess: choose another with --target" in first
    assert second.startswith("Left out: ref (an id).")
    assert "--drop 202" in others[0]
    done = run("train", "cars.csv", "--target", "cost", "--drop", "202", "--json")
    assert "guess" not in done.stderr
    figures = json.loads(done.stdout)
    assert figures["test_error"] == pytest.approx(100, rel=0.3)
    assert figures["guessing"]["train_error"] == pytest.approx(prices.std(), rel=0.1)


def test_seventeen_rows_are_enough(run, tmp_path):
    rows = [[i / 17, i * 7 % 17 / 17, "yes" if i < 8 else "no"] for i in range(17)]
    (tmp_path / "few.csv").write_text(text_of(rows))
    assert json.loads(run("train", "few.csv", "--json").stdout)["train_accuracy"] == 1


def test_a_saved_run_goes_on_bit_for_bit_without_its_file(run, tmp_path):
    run("train", "fruit.csv", "--epochs", "5", "--out", "whole.json", "--set", "net.hidden=3,3")
    run("train", "fruit.csv", "--epochs", "2", "--out", "parts.json", "--set", "net.hidden=3,3")
    (tmp_path / "fruit.csv").unlink()
    assert "4-3-3-3" in run("train", "parts.json", "--epochs", "3", "--out", "parts.json").stdout
    whole, parts = (json.loads((tmp_path / f"{x}.json").read_text()) for x in ("whole", "parts"))
    assert (parts["epoch"], parts["step"]) == (5, 10)
    assert parts["params"] == whole["params"]
    assert "keeps its data" in run("train", "parts.json", "--target", "mass", status=2).stderr


def test_a_run_that_overflows_says_so_and_exits_1(run):
    settings = ["--set", "train.optimizer=sgd", "--set", "train.lr=1e6"]
    done = run("train", "fruit.csv", "--target", "mass", *settings, "--json", status=1)
    assert json.loads(done.stdout)["train_loss"] > 1
    assert "rate" in done.stderr


def test_numpy_is_not_loaded_before_the_command_has_set_its_threads():
    program = "import sys, backprop_lab.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_with_json_a_refusal_is_one_object_too(tmp_path):
    (tmp_path / "empty.csv").touch()
    command = [*COMMAND, "data", tmp_path / "empty.csv", "--json"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2
    assert "empty" in json.loads(result.stdout)["error"]["message"]


def test_an_example_trains_by_name_and_its_run_goes_on(run):
    first = run("train", "digits-cnn", "--epochs", "2", "--set", "net.seed=1", "--out", "run.json")
    assert "Network 8@3×3-128-10, adam" in first.stdout
    assert "conv size=3 filters=8 pad=1, relu, pool 2" in first.stdout
    later = run("train", "run.json", "--epochs", "2", "--json")
    assert json.loads(later.stdout)["test_accuracy"] > 0.9
    assert "has its own data" in run("train", "digits-cnn", "--target", "x", status=2).stderr
