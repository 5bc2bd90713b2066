import base64
import csv
import io

import numpy as np
import pytest

from backprop_lab.errors import Refusal
from backprop_lab.export.writers import exported
from backprop_lab.jobs import finish
from tests.files.cases import HOSTILE, case, export, imported, messy_rows, messy_table, on_table


def rows_of(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def test_predictions_give_the_accuracy_that_the_lab_reports(api):
    reply = api("train", run=api("start")["run"], steps=300)
    header, *rows = rows_of(
        base64.b64decode(api("export", run=reply["run"], to="predictions")["file"])
    )
    assert header[:6] == ["x₁", "x₂", "split", "true class", "predicted class", "P(class 0)"]
    for split, count in (("train", 240), ("test", 60)):
        right = [row[3] == row[4] for row in rows if row[2] == split]
        assert len(right) == count
        assert np.mean(right) == pytest.approx(reply["metrics"][f"{split}_accuracy"])


def test_a_tables_predictions_name_their_rows_and_are_in_its_units(tmp_path):
    run = on_table(messy_table(), ["feature"] * 4 + ["target", "ignored"], "regression", 0.3)
    predict = imported(export(run, "numpy"), tmp_path)["predict"]
    _, *rows = rows_of(export(run, "predictions"))
    assert sorted(int(row[0]) for row in rows) == list(range(2, 62))
    assert sum(row[1] == "test" for row in rows) == 18
    for number, _, true, predicted in rows:
        given = messy_rows()[int(number) - 2]
        assert true == given[4]
        assert float(predicted) == pytest.approx(predict([given[:4]])[0, 0], abs=1e-9)


def test_no_name_becomes_a_formula_in_a_spreadsheet():
    header, *rows = rows_of(export(case("table of classes").run, "predictions"))
    assert {row[2] for row in rows} == {HOSTILE[0], HOSTILE[1], "'=1+1", '"""'}
    assert "P(=1+1)" in header
    run = on_table(b"a,=1+1\n1,-2.5\n2,3.5\n3,1.5\n", ["feature", "target"], "regression")
    header, first, *_ = rows_of(export(run, "predictions"))
    assert (header[2], first[2]) == ("'=1+1", "-2.5")


def test_curves_have_a_row_for_each_point_and_a_column_for_each_layer(api):
    reply = api("train", run=api("start")["run"], steps=30, views={"health": True})
    curves = reply["curves"]
    content = base64.b64decode(api("export", run=reply["run"], to="curves", curves=curves)["file"])
    columns = {name: list(cells) for name, *cells in zip(*rows_of(content), strict=True)}
    assert columns["step"] == [str(step) for step in curves["step"]]
    assert list(map(float, columns["test_loss"])) == curves["test_loss"]
    assert list(map(float, columns["gradient_size_2"])) == [b for _, b in curves["gradient_size"]]


def test_a_run_without_curves_says_so(api, refusal):
    assert "no curves yet" in refusal("export", run=api("start")["run"], to="curves")


def test_too_many_predictions_for_the_page_are_sent_to_the_command_line():
    with pytest.raises(Refusal, match=r"2,400 cells.*--to predictions"):
        finish(exported(case("tanh").run, "predictions", {}, most_cells=2399))


def test_predictions_that_overflow_are_refused_and_never_written_as_nan(api, refusal):
    run = api("start", spec={"net": {"activation": "linear"}})["run"]
    run["params"] |= {"W1": [[1e300] * 4] * 2, "W2": [[1e300] * 3] * 4}
    assert "overflow" in refusal("export", run=run, to="predictions")
