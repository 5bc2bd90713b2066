"""`check` on whole programs that train. Each program here is right until a test plants a slip."""

import ast
import json
from pathlib import Path

import pytest

from backprop_lab.cli.timeout import within
from backprop_lab.user_code.checking import check_file
from tests.own.files import run
from tests.own.slips import slips_in

PROGRAMS = {
    each.stem: each.read_text() for each in Path(__file__).with_name("programs").glob("*.py")
}
SCRIPT = """import numpy as np
X, y = np.random.randn(6, 2), np.random.rand(6, 1)
W1, W2, b = np.random.randn(2, 3) * 0.001, np.random.randn(3, 1), np.zeros(3)
for epoch in range(5000):
    h = X @ W1 + b
    a = np.tanh(h)
    out = a @ W2
    error = out - y
    loss = (error**2).sum() / 2
    dout = error
    dW2 = a.T @ dout
    dh = dout @ W2.T * (1 - a**2)
    dW1 = X.T @ dh
    db = dh.sum(axis=0)
    W1 -= 0.1 * dW1
    W2 -= 0.1 * dW2
    b -= 0.1 * db
"""
LOSS = "loss = (error**2).sum() / 2"


def edited(edits, text=SCRIPT):
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "arrays"), [("mlp", 4), ("conv_net", 3), ("lstm", 3), ("attention", 4)]
)
def test_a_right_program_passes_and_a_planted_slip_is_found_at_its_line(judge, name, arrays):
    text = PROGRAMS[name]
    judgement = judge(text)
    assert (judgement.verdict, len(judgement.parameters)) == ("right", arrays)
    lines = [
        statement.lineno
        for function in ast.walk(ast.parse(text))
        if isinstance(function, ast.FunctionDef) and function.name == "backward"
        for statement in ast.walk(function)
        if isinstance(statement, ast.Assign | ast.AugAssign | ast.Return)
        # The first holds only indices. A factor in the second is only another learning rate.
        and not ast.unparse(statement).startswith(("patch =", "dz ="))
    ]
    missed = [
        (slipped.split("\n")[line - 1], found)
        for line, slipped in slips_in(text, lines)
        if (found := [finding["line"] for finding in judge(slipped).findings[:1]]) != [line]
    ]
    assert not missed, str(missed)


@pytest.mark.parametrize(
    ("edits", "notes"),
    [
        ({}, []),
        ({LOSS: "pass"}, []),
        ({LOSS: "loss = (error**2).mean()"}, ["factor"]),
        ({LOSS: "loss = np.abs(error).sum()"}, ["another_loss"]),
        ({LOSS: "loss = np.log(np.cosh(error)).sum()", "= error": "= np.tanh(error)"}, []),
        ({"    b -= 0.1 * db\n": ""}, ["never_updated"]),
        ({"W2 -= 0.1": "W2 -= 0.003"}, []),
        (
            {
                "for epoch": "v = np.full((3, 1), 1e-4)\nfor epoch",
                "W2 -= 0.1 * dW2": "v = 0.9 * v + 0.1 * dW2; W2 -= v",
            },
            [],
        ),
        ({"W1 -= 0.1 * dW1": "W1 = W1 * 0.99 - 0.1 * dW1 / np.linalg.norm(dW1)"}, []),
        ({"W1 -= 0.1 * dW1": "for i in range(2): W1[i] -= 0.1 * dW1[i]"}, []),
        ({"np.zeros(3)": "0", "sum(axis=0)": "sum()"}, []),
        ({"out - y": "y - out", "-=": "+="}, []),
        ({"range(5000)": "range(1)"}, []),
        (
            {
                "range(5000)": "range(1)",
                **{f"{p} -=": f"{p}_new = {p} -" for p in ("W1", "W2", "b")},
            },
            [],
        ),
        ({LOSS: f"{LOSS}; assert isinstance(loss, float) and np.isscalar(loss)"}, []),
        ({LOSS: f"{LOSS}; import json; json.dumps([float(loss)])"}, []),
        (
            {
                "np.tanh(h)": "np.piecewise(h, [h > 0], [np.tanh, 0])",
                "(1 - a**2)": "np.select([h > 0], [1 - a**2])",
            },
            [],
        ),
        ({"W2 -= 0.1": "W2 -= epoch / 100"}, []),
        ({"W2 -= 0.1 * dW2": "dW2 += 0.01 * W2; W2 -= 0.1 * dW2"}, []),
        ({"W2 -= 0.1 * dW2": "for n in range(6): W2 -= 0.1 * np.outer(a[n], dout[n])"}, []),
        ({"W2 -= 0.1 * dW2": "W2 -= np.linalg.solve(a.T @ a + np.eye(3), dW2)"}, []),
        ({"W1 -= 0.1 * dW1": "W1 -= 0.1 * dW1; W1 /= np.linalg.norm(W1, axis=0)"}, []),
        ({"for epoch": "X -= X.mean(axis=0)\nimport cv2\nfor epoch"}, []),
        ({"in range(5000)": "in range(int(input() or 9))"}, []),
        ({"    dout =": "    if not epoch: continue\n    dout ="}, []),
        (
            {
                "X @ W1": "X.values.dot(W1)",
                "X.T": "X.values.T",
                "W1, W2, b =": "import pandas; X = pandas.DataFrame(X); W1, W2, b =",
            },
            [],
        ),
    ],
)
def test_unusual_habits_are_right(judge, edits, notes):
    judgement = judge(edited(edits))
    assert (judgement.verdict, [each["kind"] for each in judgement.warnings]) == ("right", notes)


@pytest.mark.parametrize(
    ("edits", "lines", "fix"),
    [
        ({"1 - a**2": "1 - h**2"}, [12], "dh = dout @ W2.T * (1 - a**2)"),
        ({"1 - a**2": "1 - np.tanh(a)**2"}, [12], "dh = dout @ W2.T * (1 - a**2)"),
        ({"W1 -= ": "W1 = ", "W1 + b": "W1", "    b -= 0.1 * db\n": ""}, [15], "W1 -= 0.1 * dW1"),
        ({" * (1 - a**2)": ""}, [12], None),
        ({"dh.sum": "dh.mean"}, [14], "db = dh.sum(axis=0)"),
        ({"X.T @ dh": "X.T @ dh / 6"}, [13], "dW1 = X.T @ dh"),
        ({"a.T @ dout": "a @ dout"}, [11], "dW2 = a.T @ dout"),
        (
            {
                LOSS: f"{LOSS} + 0.1 * (W2**2).sum(); mean_loss = (error**2).mean()",
                "a.T @ dout": "a.T @ dout + 2 / 0.1 * W2",
            },
            [11],
            "dW2 = a.T @ dout + 2 * 0.1 * W2",
        ),
        ({"W2 -= ": "W2 += "}, [16], "W2 -= 0.1 * dW2"),
        ({"W2 -= ": "W2 = "}, [16], "W2 -= 0.1 * dW2"),
        (
            {"for epoch": "db = np.zeros(3)\nfor epoch", "db = dh": "db += dh"},
            [15],
            "db = dh.sum(axis=0)",
        ),
        ({LOSS: "pass", "out - y": "out + y"}, [8], "error = out - y"),
        ({"b -= 0.1 * db": "b -= 0.1 * b"}, [17], "b -= 0.1 * db"),
        ({"a.T @ dout": "a.T @ dout; W2 -= dW2", "    W2 -= 0.1 * dW2\n": ""}, [11, 12], None),
        ({"rand(6, 1)": "rand(6)", "= error": "= error.sum(1, keepdims=True)"}, [8], None),
    ],
)
def test_a_mistake_is_put_on_its_line(judge, edits, lines, fix):
    findings = judge(edited(edits)).findings
    assert ([each["line"] for each in findings], findings[0]["fix"]) == (lines, fix)


ONE_AT_A_TIME = edited(
    {
        "for epoch in range(5000):": "for X, y in [(X[:1] * 0, 0), (X[:1], 1)] * 9:",
    }
)


@pytest.mark.parametrize(
    ("edits", "lines"),
    [({}, []), ({"1 - a**2": "1 + a**2"}, [12])],
)
def test_one_sample_at_a_time_hides_nothing_even_if_the_first_is_zero(judge, edits, lines):
    judgement = judge(edited(edits, ONE_AT_A_TIME))
    assert judgement.verdict != "unchecked"
    assert [each["line"] for each in judgement.findings] == lines


def test_a_worked_example_that_crashes_is_blamed_on_that_line_and_not_on_its_slope(tmp_path):
    text = edited({"range(5000)": "range(1)", "W2.T * (1 - a**2)": "W2 * tanh_prime(a)"})
    text = text.partition("    W1 -=")[0]
    (tmp_path / "net.py").write_text("def tanh_prime(t): return 1 - t**2\n" + text)
    assert [each["line"] for each in check_file(tmp_path / "net.py", within)["findings"]] == [13]


def test_a_softmax_across_the_batch_is_found(judge):
    text = edited({"exp(z).sum(axis=1": "exp(z).sum(axis=0"}, PROGRAMS["conv_net"])
    (finding,) = judge(text).findings
    assert "exp(z).sum(axis=1" in finding["fix"]


def test_a_gradient_that_is_handed_on_unchanged_is_blamed_on_its_return(judge):
    skip = {"* (1 - a**2)": "", "dout @ W2.T": "back(dout @ W2.T)"}
    text = "def back(d):\n    return d\n" + edited(skip)
    assert judge(text).findings[0]["line"] == 2


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({LOSS: "pass", "= error": "= error**3"}, "no loss"),
        ({"= error": "= np.tanh(out) - y"}, "no loss"),
        ({"= error": "= np.clip(error, -0.7, 0.7)"}, "no loss"),
        ({"= error": "= error * X[:, :1] ** 2"}, "no loss"),
        ({"dout @ W2.T *": "(dout @ W2.T + np.sign(a)) *"}, "penalty"),
        ({"dout @ W2.T *": "np.clip(dout @ W2.T, -0.1, 0.1) *"}, "clipped"),
        ({"np.tanh(h)": "np.cumprod(h, axis=1)"}, "cumprod"),
        ({"W1, W2, b =": "B = np.random.randn(1, 3); W1, W2, b =", "W2.T": "B"}, "random"),
        ({"np.random.randn(6, 2)": "np.loadtxt('iris.csv')"}, "iris.csv"),
        ({"for epoch": "import sys; sys.exit(3)\nfor epoch"}, "status: 3"),
        ({"for epoch": "raise MemoryError\nfor epoch"}, "out of memory"),
        ({LOSS: "print 'epoch'"}, "Python 2"),
        ({"range": "xrange"}, "Python 2"),
        ({"import numpy": "import torch, numpy"}, "PyTorch"),
        ({"import numpy": "import jax.numpy"}, "JAX"),
    ],
)
def test_what_cannot_be_judged_is_unchecked_with_the_reason(judge, edits, words):
    judgement = judge(edited(edits))
    assert (judgement.verdict, words in judgement.summary) == ("unchecked", True), (
        judgement.findings
    )


def test_a_program_that_does_not_fit_is_scaled_down_and_the_verdict_says_so(judge):
    sizes = {"(6, ": "(n, ", "(2, 3)": "(2, hidden)", "(3, 1)": "(hidden, 1)", "(3)": "(hidden)"}
    judgement = judge(edited(sizes | {"X, y =": "n, hidden = 5000, 2048; X, y ="}))
    assert (judgement.verdict, "scaled down" in judgement.summary) == ("right", True)


@pytest.mark.parametrize(("edits", "lines"), [({}, []), ({"1 - a**2": "1 + a**2"}, [12])])
def test_a_batch_that_is_a_whole_data_set_is_cut_to_a_few_samples(judge, edits, lines):
    data = {"randn(6, 2), np.random.rand(6, 1)": "randn(*D), np.random.rand(D[0], 1)"}
    data |= {"as np": "as np; D = int('50000'), int('600')", "(2, 3)": "(D[1], 3)"}
    judgement = judge(edited(data | edits))
    assert judgement.verdict != "unchecked"
    assert [each["line"] for each in judgement.findings] == lines
    assert "50000 → 100" in judgement.summary


WORKED_EXAMPLE = """import math
x, target, rate = 0.7, 0.9, 0.5
u, v = 0.15, [0.4, -0.3]
b = 1
for step in range(1000):
    h = math.tanh(u * x + b)
    out = v[0] * h + v[1]
    loss = (out - target) ** 2 / 2
    dout = out - target
    dh = dout * v[0] * (1 - h**2)
    v[0] -= rate * dout * h
    v[1] -= rate * dout
    u = u - rate * dh * x
    b -= rate * dh
"""


def test_weights_that_are_python_numbers_are_followed(judge):
    judgement = judge(WORKED_EXAMPLE)
    assert (judgement.verdict, len(judgement.parameters)) == ("right", 4)
    for old, new, line in [("1 - h", "1 + h", 10), ("u - rate *", "u - rate +", 13)]:
        assert judge(edited({old: new}, WORKED_EXAMPLE)).findings[0]["line"] == line
    assert judge(edited({"u = u - ": "u = "}, WORKED_EXAMPLE)).verdict != "right"


ADAM = {
    "for epoch in range(5000)": "m, v, beta = 0 * W2, 0 * W2, 0.9\nfor t in range(1, 99)",
    "W2 -= 0.1 * dW2": """m = beta * m + (1 - beta) * dW2
    v = 0.99 * v + (1 - 0.99) * dW2**2
    mean = m / (1 - beta**t)
    W2 -= 0.1 * mean / (np.sqrt(v) + 1e-8)""",
    "0 * W2, 0 * W2": "np.zeros((3, 1)), np.zeros((3, 1))",
}


@pytest.mark.parametrize(
    ("edits", "lines"),
    [
        ({}, []),
        ({"(1 - beta) * dW2": "dW2", "m / (1 - beta**t)": "(1 + beta) * m"}, []),
        ({"(1 - beta) *": "(1 + beta) *"}, [17]),
        ({"* v +": "* v *"}, [18]),
        ({"1 - beta**t": "1 + beta**t"}, [19]),
        ({"beta**t": "beta*t"}, [19]),
        ({"mean /": "mean *"}, [20]),
    ],
)
def test_a_slip_in_adam_is_found_though_the_update_goes_downhill(judge, edits, lines):
    judgement = judge(edited(ADAM | edits))
    assert judgement.verdict != "unchecked"
    assert [each["line"] for each in judgement.findings] == lines


def test_a_wrong_gate_on_the_way_back_through_time_is_put_on_its_line(judge):
    text = edited({"dc_next = dc * f": "dc_next = dc * i"}, PROGRAMS["lstm"])
    assert judge(text).findings[0]["line"] == 29


def test_no_slip_in_the_update_of_one_sample_passes(judge):
    assert "right" not in [judge(text).verdict for _, text in slips_in(ONE_AT_A_TIME, [15, 16])]


def test_a_limit_on_going_back_through_time_is_lifted(judge):
    limit = {
        "reversed(steps)": "reversed(steps[-truncate:])",
        "H, T = 3, 3": "H, T, truncate = 3, 3, 2",
    }
    judgement = judge(edited(limit, PROGRAMS["lstm"]))
    assert (judgement.verdict, "cut short" in judgement.summary) == ("right", True)


def test_momentum_of_the_wrong_sign_shows_in_the_second_update(judge):
    text = edited({"0.9 * V[name] + gradient": "gradient - 0.9 * V[name]"}, PROGRAMS["mlp"])
    assert judge(text).findings[0]["code"].startswith("V[name] = gradient -")


def test_a_notebook_gives_the_cell_and_the_line_within_it(tmp_path):
    lines = edited({"1 - a**2": "1 + a**2"}).splitlines(keepends=True)
    cells = [("markdown", ["# XOR"]), ("code", ["%matplotlib inline\n", *lines[:3]])]
    cells = [{"cell_type": kind, "source": text} for kind, text in [*cells, ("code", lines[3:])]]
    (tmp_path / "net.ipynb").write_text(json.dumps({"cells": cells}))
    (finding,) = check_file(tmp_path / "net.ipynb", within)["findings"]
    assert (finding["cell"], finding["line"]) == (3, 9)


@pytest.mark.parametrize(
    ("first", "verdict", "status"),
    [
        ("open('log.txt', 'w').write('x'); np.save('w', X); os.makedirs('out')", "right", 0),
        ("os.remove('net.py')", "unchecked", 2),
    ],
)
def test_the_command_leaves_the_folder_as_it_was(tmp_path, first, verdict, status):
    (tmp_path / "net.py").write_text(edited({"for epoch": f"import os; {first}\nfor epoch"}))
    result = run("check", "net.py", "--json", cwd=tmp_path)
    assert (json.loads(result.stdout)["verdict"], result.returncode) == (verdict, status)
    assert [each.name for each in tmp_path.iterdir()] == ["net.py"]
