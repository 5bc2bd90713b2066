"""`check` on programs that can't be followed just as they are, and on learners' mistakes."""

import json

import pytest

from backprop_lab.cli.timeout import within
from backprop_lab.user_code.checking import check_file
from backprop_lab.user_code.training.verdict import judge_program
from tests.own.test_programs import SCRIPT, edited

SLIP = {"1 - a**2": "1 + a**2"}
STEPS = "    W1 -= 0.1 * dW1\n    W2 -= 0.1 * dW2\n    b -= 0.1 * db\n"
LOOP = "for epoch in range(5000):"
MINIMISED = {
    LOOP: "def cost(t):\n    W1, W2, b = t[:6].reshape(2, 3), t[6:9, None], t[9:]",
    STEPS: "    return loss, np.r_[dW1.ravel(), dW2.ravel(), db]\n"
    "from scipy.optimize import minimize\nminimize(cost, np.random.randn(12), jac=True)",
}
KERAS = {
    "X, y = np.random.randn(6, 2), np.random.rand(6, 1)": "from keras.datasets import mnist\n"
    "(X, y), _ = mnist.load_data(); X, y = X[:6, 9, 5:25] / 255, y[:6, None] / 9",
    "randn(2, 3)": "randn(20, 3)",
}
MATRICES = {
    LOOP: f"W1, W2 = np.mat(W1), np.matrix(W2)\n{LOOP}",
    "X @ W1": "X * W1",
    "a @ W2": "a * W2",
    "error**2": "np.square(error)",
    "dout @ W2.T * (1 - a**2)": "np.multiply(dout * W2.T, 1 - np.square(a))",
    "b -= 0.1 * db": "b -= 0.1 * db.A1",
}


def before_loop(text):
    return {LOOP: f"{text}\n{LOOP}"}


@pytest.fixture
def first_wrong_line(judge):
    def first_wrong_line(text):
        judgement = judge(text)
        assert judgement.verdict != "unchecked", judgement.summary
        return next((each["code"] for each in judgement.findings), None)

    return first_wrong_line


@pytest.mark.parametrize(
    "edits",
    [
        before_loop("rate = input('Rate? ')\nrate = float(rate)\nn = int(input('How many? '))"),
        before_loop("from no_such_colours import Fore, init\ninit(); print(Fore.RED + 'go')"),
        before_loop("import matplotlib.pyplot as plt\n_, (p, q, r) = plt.subplots(1, 3)"),
        before_loop("import time\nstart = time.clock()"),
        before_loop("rows = [np.zeros(2) for _ in range(30000)]"),
        {"import numpy as np": "from pylab import *", "np.tanh": "tanh"},
        {"np.tanh(h)": "np.round(np.tanh(h), 4)"},
        {LOOP: "if True:", STEPS: ""},
        MINIMISED,
        KERAS,
    ],
)
def test_a_style_is_followed_both_when_right_and_when_wrong(first_wrong_line, edits):
    assert first_wrong_line(edited(edits)) is None
    assert "1 + a**2" in first_wrong_line(edited(edits | SLIP))


def test_a_matrix_multiplies_as_a_matrix(first_wrong_line):
    assert first_wrong_line(edited(MATRICES)) is None
    assert "1 + np.square" in first_wrong_line(edited(MATRICES | {"1 - np": "1 + np"}))


def test_a_later_network_is_judged_too(judge):
    assert len(judge(SCRIPT + SCRIPT).parameters) == 6
    assert judge(SCRIPT + edited(SLIP)).findings[0]["line"] == SCRIPT.count("\n") + 12


def test_data_is_found_beside_a_program_that_names_its_authors_folder(judge, tmp_path):
    (tmp_path / "x.txt").write_text("1 2\n3 1\n0 1\n2 2\n-1 0\n1 -2")
    judgement = judge(edited({"np.random.randn(6, 2)": r"np.loadtxt('C:\\Users\\me\\x.txt')"}))
    assert (judgement.verdict, "x.txt from its own folder" in judgement.summary) == ("right", True)


def test_a_missing_file_is_named_though_the_program_catches_the_error(judge):
    judgement = judge(edited(before_loop("try: open('x.csv')\nexcept OSError: raise SystemExit")))
    assert (judgement.verdict, "x.csv" in judgement.summary) == ("unchecked", True)


def test_a_notebook_goes_on_past_a_cell_that_is_no_python(tmp_path):
    texts = ["import os", "from __future__ import division", "these are my notes", SCRIPT]
    cells = [{"cell_type": "code", "source": text} for text in texts]
    (tmp_path / "net.ipynb").write_text(json.dumps({"cells": cells}))
    assert judge_program(tmp_path / "net.ipynb", within).verdict == "right"


def test_overflow_at_the_first_weights_gets_a_note(judge):
    edits = {"0.001": "5000", "np.tanh(h)": "2 / (1 + np.exp(-2 * h)) - 1"}
    notes = judge(edited(edits)).warnings
    assert [(each["kind"], each["line"]) for each in notes] == [("overflow", 6)]


def test_each_of_two_updates_on_a_line_keeps_its_name(judge):
    parameters = judge(edited({"dW1\n    W2 -=": "dW1; W2 -="})).parameters
    assert [each["name"] for each in parameters] == ["W1", "W2", "b"]


@pytest.mark.slow
def test_a_long_loop_before_the_training_is_cut_short(judge):
    judgement = judge(edited(before_loop("for i in range(10**6):\n    np.tanh(X @ W1 + b) @ W2")))
    assert (judgement.verdict, "three passes" in judgement.summary) == ("right", True)


LISTS = """import math, random
u, b, v = [random.random() for _ in range(3)], [0.0] * 3, [0.5, -0.2, 0.3]
for x, t in [(0.5, 1), (-1, 0.2)] * 10**6:
    h = [math.tanh(u[j] * x + b[j]) for j in range(3)]
    error = sum(v[j] * h[j] for j in range(3)) - t
    for j in range(3):
        d = error * v[j] * (1 - h[j] ** 2)
        v[j] -= 0.1 * error * h[j]
        u[j] -= 0.1 * d * x
        b[j] -= 0.1 * d
"""
LINE = """import numpy as np
x, y = np.array([1, 2, 4]), np.array([3, 5, 8])
w = b = 0
for step in range(99):
    error = w * x + b - y
    w -= 0.01 * np.mean(error * x)
    b -= 0.01 * np.mean(error)
"""


@pytest.mark.parametrize(
    "text",
    [LISTS, LISTS.replace("random.random()", "0.1 + _ / 4"), LINE, LINE.split("    b -=")[0]],
)
def test_python_numbers_that_begin_equal_are_told_apart(first_wrong_line, text):
    assert first_wrong_line(text) is None


XOR = """import numpy as np
def sigmoid(z):
    return 1 / (1 + np.exp(-z))
def sigmoid_derivative(a):
    return a * (1 - a)
X, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[0], [1], [1], [0]])
U, V, b = np.random.rand(2, 3), np.random.rand(3, 1), np.random.rand(3)
for epoch in range(9999):
    h = sigmoid(X @ U + b)
    out = sigmoid(h @ V)
    error = y - out
    delta = error * sigmoid_derivative(out)
    back = delta @ V.T
    hidden = back * sigmoid_derivative(h)
    V += h.T @ delta
    U += X.T @ hidden
    b += hidden.sum(axis=0)
"""


@pytest.mark.parametrize(
    ("edits", "code"),
    [
        ({"    return a *": "    s = sigmoid(a)\n    a = s\n    return a *"}, "s = sigmoid(a)"),
        ({"sigmoid(h @ V)": "h @ V"}, "delta = error * sigmoid_derivative(out)"),
        ({"y - out": "np.mean((y - out) ** 2)"}, "error = np.mean((y - out) ** 2)"),
        ({"b += hidden.sum(axis=0)": "db = hidden.sum(axis=0)\n    b = db"}, "b = db"),
    ],
)
def test_a_learners_mistake_is_found_with_no_loss_to_go_by(first_wrong_line, edits, code):
    assert first_wrong_line(edited(edits, XOR)) == code


@pytest.mark.parametrize(
    ("formula", "code", "words"),
    [
        ("1 / np.cosh(z) ** 2", "dh = dout @ W2.T * slope(a)", "for the activation's input"),
        ("np.cos(5 * z)", "def slope(z): return np.cos(5 * z)", "only the likeliest place"),
    ],
)
def test_with_no_mend_a_line_is_shown_wrong_or_said_to_be_unsure(judge, formula, code, words):
    edits = before_loop(f"def slope(z): return {formula}") | {"(1 - a**2)": "slope(a)"}
    # With a second mistake, no one edit mends the program.
    (finding,) = judge(edited(edits | {"dh.sum(axis=0)": "dW1.sum(axis=0)"})).findings
    assert finding["code"] == code
    assert words in finding["message"]


def test_a_right_slope_beside_an_unknown_loss_is_not_accused(judge):
    edits = {"error * sigmoid_derivative(out)": "sigmoid_derivative(out) * np.tanh(3 * error)"}
    assert judge(edited(edits, XOR)).verdict == "unchecked"


LAYERS = """import numpy as np
class Dense:
    def __init__(self, *shape):
        self.W, self.m, self.v = np.random.randn(*shape), 0, 0
    def forward(self, x):
        self.x = x
        return x @ self.W
    def backward(self, d):
        self.g = self.x.T @ d
        return d @ self.W.T
class Tanh:
    def forward(self, x):
        self.y = np.tanh(x)
        return self.y
    def backward(self, d):
        return d * (1 - self.y**2)
X, y = np.random.randn(6, 3), np.random.randn(6, 2)
first, bend, last, p, q = Dense(3, 4), Tanh(), Dense(4, 2), 0.9, 0.99
for t in range(1, 99):
    d = last.forward(bend.forward(first.forward(X))) - y
    d = last.backward(d)
    d = bend.backward(d)
    first.backward(d)
    norm = np.sqrt(np.sum(first.g**2) + np.sum(last.g**2))
    for each in (first, last):
        g = each.g * min(1, 0.1 / norm)
        each.m = (1 - p) * g + each.m * p
        each.v = each.v * q + (1 - q) * g * g
        size = each.v / (1 - pow(q, t))
        each.W -= 0.01 * each.m / (size**0.5 + 1e-8)
"""


@pytest.mark.parametrize(
    ("edits", "code"),
    [
        ({}, None),
        ({"    d = bend.backward(d)\n": ""}, "d = last.backward(d)"),
        ({"1 - self.y": "1 + self.y"}, "return d * (1 + self.y**2)"),
        ({"(1 - p)": "(1 + p)"}, "each.m = (1 + p) * g + each.m * p"),
        ({"1 - pow": "1 + pow"}, "size = each.v / (1 + pow(q, t))"),
    ],
)
def test_layers_under_clipping_and_an_adam_of_their_own(first_wrong_line, edits, code):
    assert first_wrong_line(edited(edits, LAYERS)) == code


def test_a_recurrent_weight_is_checked_though_the_first_sequences_are_one_step(first_wrong_line):
    text = """import numpy as np
U, W = np.random.randn(3), np.random.randn(3, 3)
for xs in [[1.0]] * 6 + [[0.5, -1, 2]] * 99:
    hs = [np.zeros(3)]
    for x in xs:
        hs.append(np.tanh(U * x + W @ hs[-1]))
    dh, dU, dW = hs[-1] - np.array([0.5, 0, -0.5]), np.zeros(3), np.zeros((3, 3))
    for t in reversed(range(len(xs))):
        d = dh * (1 - hs[t + 1] ** 2)
        dU += d * xs[t]
        dW += np.outer(d, hs[t])
        dh = W.T @ d
    U -= 0.1 * dU
    W -= 0.1 * dW
"""
    assert first_wrong_line(text) is None
    assert first_wrong_line(text.replace("W.T", "W")) == "dh = W @ d"


def test_a_missing_module_is_named_though_the_program_fails_only_later(judge):
    text = "import numpy as np\nfrom moons import load\nX, y = load()\nX @ np.ones((2, 3))\n"
    assert "line 2 imports moons, which is missing" in judge(text).summary


def test_data_beside_a_file_of_parts_is_not_called_missing(tmp_path):
    (tmp_path / "scale.csv").write_text("3")
    (tmp_path / "net.py").write_text("""import numpy as np
SCALE = float(np.loadtxt("scale.csv"))
class Scale:
    def forward(self, x): return SCALE * x
    def backward(self, dout): return SCALE * dout
""")
    reply = check_file(tmp_path / "net.py", within)
    assert (reply["verdict"], reply["notes"]) == ("right", [])


EMBEDDING = """import numpy as np
E, V = np.random.randn(5, 60) / 8, np.random.randn(60, 3)
for word in [0, 3, 1, 4] * 50:
    x = E[word]
    error = x @ V - np.array([1, 0, word])
    loss = (error**2).sum() / 2
    dE = np.zeros_like(E)
    row = word
    dE[row] += V @ error
    V -= 0.001 * np.outer(x, error)
    E -= 0.001 * dE
"""


def test_a_row_that_is_found_by_similarity_is_not_vouched_for(judge):
    assert judge(EMBEDDING).verdict == "right"
    judgement = judge(edited({"row = word": "row = np.argmax(E @ x)"}, EMBEDDING))
    assert judgement.verdict == "unchecked"
    assert "later ones weren't followed" in judgement.summary
    assert "line 8 finds a row" in judgement.summary


def test_one_right_term_of_a_sum_is_not_called_a_right_gradient(judge):
    """The loss clips one of the two outputs, and the backward pass forgets that."""
    text = """import numpy as np
W = np.random.randn(3, 1)
for epoch in range(99):
    loss, dW = 0, np.zeros((3, 1))
    for x in np.array([[1.0, 2, 3], [-1.1, -2, -2.9]]):
        out = x @ W
        loss += -np.log(np.clip(out, 0.001, 99)).sum()
        dW += np.outer(x, -1 / out)
    W -= 0.01 * dW
"""
    (finding,) = judge(text).findings
    assert finding["line"] == 8
    assert "comes out as" in finding["message"]


def test_gradients_over_their_own_norms_draw_no_blame_from_a_mistake(first_wrong_line):
    edits = {
        "(1 - a**2)": "np.cos(3 * h)",
        "    dW2 = a.T @ dout": "    dW2 = a[:, :, None] * dout[:, None]\n    dc = dout",
        "a @ W2": "a @ W2 + c",
        "    W2 -= 0.1 * dW2": "    dW2, dc = dW2 / abs(dW2).max(), dc / abs(dc).max()\n"
        "    W2 -= 0.1 * dW2.mean(axis=0)\n    c -= 0.1 * dc.mean(axis=0)",
        "rand(6, 1)": "rand(6, 2)",
        "randn(3, 1)": "randn(3, 2)",
        **before_loop("c = np.zeros(2)"),
    }
    assert first_wrong_line(edited(edits)) == "dh = dout @ W2.T * np.cos(3 * h)"
