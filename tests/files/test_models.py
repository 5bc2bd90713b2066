import ast
import io
import json
import sys

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest

from backprop_lab.errors import Refusal
from backprop_lab.export.formula import formula_of, python_lines
from nncore import ACTIVATIONS
from nncore.functions import softplus
from nncore.kinds import LAYERS
from nncore.layers import Layer
from tests.files.cases import (
    HOSTILE,
    MAKERS,
    ON_TEXT,
    built_in,
    case,
    csv_bytes,
    export,
    imported,
    messy_table,
    on_table,
    trained,
)

SPELLED = {"decimal commas": lambda text: text.replace(".", "").replace(",", ".")}


def run_onnx(content, run, rows, name=""):
    """Number columns go to `x`, as numbers, and text columns to `text`."""
    onnx.checker.check_model(onnx.load_from_string(content), full_check=True)
    cells = pd.DataFrame(rows)
    feed = {"x": np.array(rows)}
    if table := run.spec.data.table:
        is_text = np.array([step.kind == "category" for step in table.recipe.features])
        plain = SPELLED.get(name, lambda text: text.strip("$").replace(",", ""))
        feed["x"] = cells.loc[:, ~is_text].map(plain).apply(pd.to_numeric, errors="coerce")
        if is_text.any():
            feed["text"] = cells.loc[:, is_text].to_numpy(object)
    feed["x"] = np.array(feed["x"], np.float64 if name == "one town" else np.float32)
    return onnxruntime.InferenceSession(content).run(["y"], feed)[0]


@pytest.mark.parametrize("name", MAKERS)
def test_the_numpy_script_gives_the_labs_predictions_on_raw_rows(name, tmp_path):
    run, rows, expected = case(name)
    predict = imported(export(run, "numpy"), tmp_path)["predict"]
    np.testing.assert_allclose(predict(rows), expected, rtol=0, atol=1e-9)


def test_a_script_on_text_takes_tokens_as_they_are_written(tmp_path):
    script = imported(export(case("gpt").run, "numpy"), tmp_path)
    predict, numbers = script["predict"], [script["CLASSES"].index(each) for each in "⏎em"]
    np.testing.assert_array_equal(predict(list("⏎em")), predict(numbers))
    with pytest.raises(ValueError, match="one of CLASSES"):
        predict([-1])


def test_onnx_declines_a_network_on_text():
    with pytest.raises(Refusal, match="NumPy or PyTorch"):
        export(case("gpt").run, "onnx")


@pytest.mark.parametrize("name", [name for name in MAKERS if name not in ON_TEXT])
def test_onnx_gives_the_labs_predictions_on_raw_rows(name):
    run, rows, expected = case(name)
    y = run_onnx(export(run, "onnx"), run, rows, name)
    assert y.dtype == np.float32
    np.testing.assert_allclose(y, expected, rtol=0, atol=1e-4)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_no_export_overflows_far_from_the_data(name, tmp_path):
    run, far = case(name).run, [[3000.0, -2000.0], [-3000.0, 500.0]]
    assert imported(export(run, "numpy"), tmp_path)["predict"](far).sum() == pytest.approx(2)
    assert run_onnx(export(run, "onnx"), run, far).sum() == pytest.approx(2, abs=1e-4)


def test_a_new_activation_is_exported_with_no_second_copy_of_its_formula(tmp_path, monkeypatch):
    class Mish(Layer):
        """y = x·tanh(softplus x) − (1 − x)/4."""

        def forward(self, x):
            return x * np.tanh(softplus(x)) - (1 - x) / (2 * 2)

        def backward(self, dout):
            return dout

    monkeypatch.setitem(ACTIVATIONS, "mish", Mish)
    run, rows, expected = built_in(activation="mish")
    predict = imported(export(run, "numpy"), tmp_path)["predict"]
    np.testing.assert_allclose(predict(rows), expected, rtol=0, atol=1e-9)
    np.testing.assert_allclose(run_onnx(export(run, "onnx"), run, rows), expected, atol=1e-4)


def test_a_layer_that_mixes_rows_is_refused_rather_than_exported_wrongly(monkeypatch):
    class Centre(Layer):
        def forward(self, x):
            return x - x.mean(axis=0)

        def backward(self, dout):
            return dout - dout.mean(axis=0)

    monkeypatch.setitem(LAYERS, "centre", lambda at: Centre())
    with pytest.raises(Refusal, match="can't be exported"):
        export(built_in(layers=[{"kind": "centre"}]).run, "numpy")


def test_the_script_takes_rows_as_pandas_reads_them(tmp_path):
    run, _, expected = case("table of classes")
    frame = pd.read_csv(io.BytesIO(messy_table()), na_values="?").iloc[:, :4]
    assert frame.dtypes.iloc[2] == np.bool_
    predict = imported(export(run, "numpy"), tmp_path)["predict"]
    np.testing.assert_allclose(predict(frame), expected, rtol=0, atol=1e-9)


def test_a_data_frames_columns_are_found_by_name(tmp_path):
    run, rows, expected = case("table of classes")
    model = imported(export(run, "numpy"), tmp_path)
    assert model["COLUMNS"] == HOSTILE[:4]
    frame = pd.read_csv(io.BytesIO(messy_table()), na_values="?")
    for given in (frame, frame.iloc[:, 3::-1], frame.to_dict("list"), pd.DataFrame(rows)):
        np.testing.assert_allclose(model["predict"](given), expected, rtol=0, atol=1e-9)
    np.testing.assert_allclose(model["predict"](frame.iloc[5]), expected[5:6], rtol=0, atol=1e-9)
    with pytest.raises(ValueError, match=r"lacks these of COLUMNS: \['=1\+1'\]"):
        model["predict"](frame.iloc[:, :4].rename(columns={"=1+1": "sum"}))


@pytest.mark.parametrize("one_input", [False, True])
@pytest.mark.parametrize("to", ["numpy", "onnx"])
def test_a_text_in_another_case_is_the_same_and_a_new_one_is_neither(to, one_input, tmp_path):
    rows = [[i / 7, ["yes", "no"][i % 2], ["Aa", "AA"][i % 3 > 0], i % 2] for i in range(30)]
    content = csv_bytes([["size", "smokes", "gene", "ill"], *rows])
    run = on_table(content, ["feature"] * 3 + ["target"], "classification")
    if one_input:  # As in a run whose recipe lists only the second of two texts.
        spec = run.spec.model_dump()
        spec["data"]["table"]["recipe"]["features"][1] |= {"categories": ["yes"], "fill": "no"}
        run = trained(spec)
    texts = ["yes", "Yes", "YES.", "no", "No", "maybe"]
    given = [["1", text, "AA"] for text in texts] + [["1", "yes", text] for text in ("Aa", "aa")]
    content = export(run, to)
    y = (
        run_onnx(content, run, given)
        if to == "onnx"
        else imported(content, tmp_path)["predict"](given)
    )
    firsts = [np.isclose(y[:, 0], value, rtol=0, atol=1e-6).argmax() for value in y[:, 0]]
    assert firsts == [0, 0, 0, 3, 3, 5, 6, 7]


def test_an_unseen_category_lights_no_input_and_none_is_a_gap(tmp_path):
    prepare = imported(export(case("table of classes").run, "numpy"), tmp_path)["prepare"]
    x = prepare([[None, "mauve", "TRUE", 1000], [None, None, "TRUE", 1000]])
    assert x[:, :5].tolist() == [[0] * 5, [0, 0, 0, 0, 1]]  # The mean; blue, green, red, a gap.


def test_the_script_takes_images_as_well_as_their_rows(tmp_path):
    run, rows, expected = case("windows 0")
    predict = imported(export(run, "numpy"), tmp_path)["predict"]
    for shape in (-1, 8, 8), (-1, 1, 8, 8):
        np.testing.assert_allclose(predict(np.reshape(rows, shape)), expected, rtol=0, atol=1e-9)


def test_the_script_refuses_rows_of_the_wrong_width(tmp_path):
    predict = imported(export(case("tanh").run, "numpy"), tmp_path)["predict"]
    with pytest.raises(ValueError, match=r"Rows have 3 cells\. Give the 2"):
        predict([[1, 2, 3]])


@pytest.mark.parametrize("to", ["numpy", "pytorch"])
def test_names_stay_text_in_generated_code(to):
    tree = ast.parse(export(case("table of values").run, to))
    texts = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    assert set(HOSTILE) <= texts


def test_onnx_names_its_columns_and_classes():
    model = onnx.load_from_string(export(case("table of classes").run, "onnx"))
    names = {prop.key: json.loads(prop.value) for prop in model.metadata_props}
    assert names == {"x": HOSTILE[0:4:3], "text": HOSTILE[1:3], "y": sorted(HOSTILE[:4])}


def test_the_first_network_fits_on_a_page():
    assert len(export(built_in(hidden=[4]).run, "numpy").splitlines()) < 60


def test_onnx_refuses_a_weight_that_float32_cannot_hold():
    run = built_in().run
    run.params["W1"][0, 0] = 1e39
    with pytest.raises(Refusal, match="too large for float32"):
        export(run, "onnx")


def test_without_the_onnx_package_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx.onnx_ml_pb2", None)
    monkeypatch.delitem(sys.modules, "backprop_lab.export.onnx_graph", raising=False)
    with pytest.raises(Refusal, match="pip install onnx"):
        export(case("tanh").run, "onnx")


def test_a_power_is_written_as_an_operator_which_pytorch_has_too():
    assert python_lines(formula_of(lambda x: -((x**2) ** 3) / (1 + x) ** -1, x=2.0), "torch") == [
        "return -(x ** 2.0) ** 3.0 / (1.0 + x) ** (-1.0)"
    ]


def test_the_script_reads_debits_as_the_lab_does(tmp_path):
    column = imported(export(case("table of values").run, "numpy"), tmp_path)["Number"](0, 0, 1)
    cells = ["(2.50)", "2.50-", "$(1,200.5)", "($3.00)", "-4", "(1)", "3-", "751,-", pd.NA]
    assert column.inputs(cells).tolist() == [-2.5, -2.5, -1200.5, -3, -4, 0, 0, 751, 0]
