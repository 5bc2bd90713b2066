"""Each slip is planted in a right layer, by replacing one piece of its source."""

import inspect
import runpy
from pathlib import Path

import pytest

from nncore.checker import check_layer
from tests.checker import right_layers

DW = "self.grads[0][...] = np.dot(self.x.T, dout)"
DB = "self.grads[1][...] = dout.sum(axis=0)"
DX = "return np.dot(dout, self.params[0].T)"
SLOPE = "dout * self.out * (1.0 - self.out)"

# The layer, the right text, the planted text, the kind of slip, and the method that holds it.
SLIPS = [
    ("Affine", "def backward", "def backword", "misspelt", "backword"),
    ("Affine", "def forward", "def farward", "misspelt", "farward"),
    ("Sigmoid", "def __init__", "def __int__", "misspelt", "__int__"),
    ("Softmax", "def backward", "def bakward", "misspelt", "bakward"),
    ("Affine", "np.zeros_like(b)]", "np.zeros_like(W)]", "shape", "__init__"),
    ("Affine", ", np.zeros_like(b)]", " ]", "count", "__init__"),
    ("Affine", "dout.sum(axis=0)", "dout.sum(axis=1)", "shape", "backward"),
    ("Affine", "dout.sum(axis=0)", "dout.sum()", "axis", "backward"),
    ("Affine", DX, "return dout.copy()", "shape", "backward"),
    ("Affine", DW, "self.grads[0] = np.dot(self.x.T, dout)", "rebound", "backward"),
    ("Affine", DB, "self.grads = [self.grads[0], dout.sum(0)]", "rebound", "backward"),
    ("Affine", DX, "return np.dot(dout, self.params[0])", "transpose", "backward"),
    ("Affine", "np.dot(self.x.T, dout)", "self.x @ dout", "transpose", "backward"),
    ("Affine", "np.dot(self.x.T, dout)", "dout.T.dot(self.x)", "transpose", "backward"),
    ("Residual", "dout @ self.params[0].T", "dout @ self.params[0] ", "transpose", "backward"),
    ("Affine", DX, "return -np.dot(dout, self.params[0].T)", "sign", "backward"),
    ("Float32Inside", "astype(float)", "astype(float) * -1", "sign", None),
    ("Sigmoid", "(1.0 - self.out)", "(self.out - 1.0)", "sign", "backward"),
    ("SlottedTanh", "1 - self.y**2", "1 + self.y**2", "sign", "backward"),
    ("NoEpsilon", "self.y - self.t", "self.t - self.y", "sign", "backward"),
    ("Affine", "dout.sum(axis=0)", "dout.mean(axis=0)", "mean_for_sum", "backward"),
    ("Affine", DW, DW + " / len(dout)", "mean_for_sum", "backward"),
    ("EitherTargets", "dx * dout / len(dx)", "dout * dx", "missing_1_over_n", "backward"),
    ("MeanSquaredError", "/ self.diff.size", "/ len(self.diff)", "missing_1_over_n", "backward"),
    ("MeanSquaredError", "2 * dout *", "1 * dout *", "factor", "backward"),
    ("Affine", DW, DW.replace(" = ", " += "), "piles_up", "backward"),
    ("Affine", DB, "self.grads[1] += dout.sum(axis=0)", "piles_up", "backward"),
    ("Embedding", "dW[...] = 0", "pass", "piles_up", None),
    ("Embedding", "np.add.at(dW, self.idx, dout)", "dW[self.idx] = dout", "formula", None),
    ("MaskedReLU", "out = x.copy()\n        out[", "out = x; out[", "changed_input", "forward"),
    ("MeanSquaredError", "self.diff = y - t", "y -= t; self.diff = y", "changed_input", "forward"),
    (
        "Log",
        "return dout / self.x",
        "self.x **= -1; return dout * self.x",
        "changed_input",
        "backward",
    ),
    ("Affine", DB, DB + "; self.params[1] -= 0.1", "changed_params", "backward"),
    ("Softmax", "_softmax(x)", "np.exp(x) / np.exp(x).sum(1)[:, None]", "overflow", "forward"),
    ("NoEpsilon", "_softmax(x)", "np.exp(x) / np.exp(x).sum(1)[:, None]", "overflow", "forward"),
    ("SlottedTanh", "np.tanh(x)", "np.sinh(x) / np.cosh(x)", "overflow", "forward"),
    ("Sigmoid", SLOPE, "self.out * (1 - self.out)", "ignores_dout", "backward"),
    ("Sigmoid", SLOPE, "self.out > 0.5", "ignores_dout", "backward"),
    ("Affine", DX, "W = self.params; return np.dot(dout, W.T)", "shape", "backward"),
    ("Sigmoid", SLOPE, "dout * self.out", "formula", "backward"),
    ("Sigmoid", SLOPE, "dout * self.output", "exception", "backward"),
    ("Sigmoid", "return " + SLOPE, "dx = " + SLOPE, "no_return", None),
    ("Sigmoid", "return self.out\n", "pass\n", "no_return", None),
    ("Sigmoid", "np.exp(-x)", "numpy.exp(-x)", "exception", "forward"),
    (
        "TupleAffine",
        "np.copyto(self.db, upstream.sum(0))",
        "self.db = 1 * self.b",
        "rebound",
        "backward",
    ),
    ("Softmax", "_softmax(x)", "np.exp(x) / np.exp(x).sum(axis=1)", "shape", "forward"),
    ("Affine", DB, "pass", "not_written", None),
    ("Affine", "self.x = x", "self.x = getattr(self, 'x', x)", "stale", None),
    ("LeakyReLU", "dout * gate", "dout * (gate == 1)", "formula", "backward"),
    ("Float32ReLU6", "((self.x > 0) & (self.x < 6))", "(self.x > 0.0)", "formula", "backward"),
    ("Float32ReLU6", "self.x > 0", "self.x < 0", "mask", "backward"),
    ("SummedHuber", "np.clip(self.d, -1, 1)", "self.d.copy()", "formula", "backward"),
    ("Multiply", "dout * self.a", "dout * self.b * 1", "formula", "backward"),
    (
        "WholeModel",
        "reversed([*self.layers, self.loss_layer])",
        "[self.loss_layer]",
        "not_written",
        None,
    ),
]


def planted(folder, name, right, wrong):
    """The class with the slip in it, and the number of the planted line."""
    source = inspect.getsource(getattr(right_layers, name))
    assert source.count(right) == 1
    before, _ = Path(right_layers.__file__).read_text().split(source)
    file = folder / "planted.py"
    file.write_text(before + source.replace(right, wrong))
    line = (before + source[: source.index(right)]).count("\n") + 1
    return runpy.run_path(str(file))[name], line


@pytest.mark.parametrize(("name", "right", "wrong", "kind", "method"), SLIPS)
def test_a_planted_slip_is_named_at_its_line(tmp_path, name, right, wrong, kind, method):
    cls, line = planted(tmp_path, name, right, wrong)
    report = check_layer(cls)
    assert report.verdict == "wrong", report.summary
    assert {finding.kind for finding in report.findings} == {kind}
    if method:
        place = report.findings[0].place
        assert (place.method, place.line) == (method, line)


def test_the_suggested_line_is_the_one_that_was_spoilt(tmp_path):
    cls, _ = planted(tmp_path, "Affine", DX, DX.replace(".T", ""))
    assert check_layer(cls).findings[0].fix == DX


def test_a_misspelt_backward_is_still_checked_for_other_slips(tmp_path):
    cls, _ = planted(tmp_path, "Affine", "np.zeros_like(b)]", "np.zeros_like(W)]")
    cls.backword = cls.backward
    del cls.backward
    assert [finding.kind for finding in check_layer(cls).findings] == ["misspelt", "shape"]
