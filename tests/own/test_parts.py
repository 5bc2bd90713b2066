"""`check` on files of parts that train nothing."""

import json
import re
from pathlib import Path

import pytest

from backprop_lab.cli.timeout import within
from backprop_lab.user_code.checking import check_file
from tests.own.files import write

STYLES = (Path(__file__).parents[1] / "checker" / "styles.py").read_text()
HEADER, *BLOCKS = re.split(r"\n\n\n(?!def \w+_backward)", STYLES)
SLIPS = [
    (block, number, *found.groups())
    for block in BLOCKS
    for number, line in enumerate(block.split("\n"))
    if (found := re.search(r"# (.*) → (.*)", line))
]
DOUBLE = """class Double:
    def forward(self, x): return 2 * x
    def backward(self, d): return 2 * d
"""


@pytest.fixture
def check(tmp_path):
    return lambda text, name="net.py": check_file(
        write(tmp_path, f"{HEADER}\n{text}", name), within
    )


def first_line(reply):
    return reply["findings"][0]["line"] - HEADER.count("\n") - 1


def test_every_style_is_right(check):
    layers = check("\n".join(BLOCKS))["layers"]
    assert [each for each in layers if each["verdict"] != "right"] == []
    assert len(layers) == len(BLOCKS)


@pytest.mark.parametrize(
    ("block", "number", "old", "new"), SLIPS, ids=lambda value: str(value)[:20]
)
def test_a_slip_in_any_style_is_put_on_its_line(check, block, number, old, new):
    lines = block.split("\n")
    lines[number] = lines[number].replace(old, new, 1)
    reply = check("\n".join(lines))
    assert (reply["verdict"], first_line(reply)) == ("wrong", number + 1)


def test_a_weight_that_is_updated_before_dx_is_named_at_both_lines(check):
    (block,) = [each for each in BLOCKS if "UpdatesOneColumn" in each]
    reply = check(block.replace("return before", "return self.W.T @ error"))
    assert [each["code"][:9] for each in reply["findings"]] == ["self.W -=", "return se"]


def test_a_softmax_down_the_batch_is_blamed_and_not_its_backward(check):
    reply = check("""class Loss:
    def forward(self, z, t):
        self.y, self.t = np.exp(z) / sum(np.exp(z)), t
        return -np.log(self.y[range(len(t)), t]).sum()
    def backward(self):
        return self.y - np.eye(self.y.shape[1])[self.t]""")
    assert (reply["findings"][0]["kind"], first_line(reply)) == ("axis", 3)


PASSES_ON = """class Softmax:
    def forward(self, z): return np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)
    def backward(self, dout): return dout
"""
SUBTRACTS = """class CrossEntropy:
    def forward(self, p, t):
        self.p, self.t = p, t
        return -(t * np.log(p)).sum()
    def backward(self): return self.p - self.t
"""
DIVIDES = SUBTRACTS.replace("self.p - self.t", "-self.t / self.p")


@pytest.mark.parametrize(
    ("text", "beside", "verdicts"),
    [
        (PASSES_ON + SUBTRACTS, "", ["right", "right"]),
        (PASSES_ON, SUBTRACTS, ["right"]),
        (SUBTRACTS, PASSES_ON, ["right"]),
        (SUBTRACTS, PASSES_ON.partition("    def backward")[0], ["right"]),
        (SUBTRACTS, PASSES_ON.replace("return dout", "return 2 * dout"), ["unchecked"]),
        (SUBTRACTS, "", ["unchecked"]),
        (PASSES_ON + DIVIDES, SUBTRACTS, ["unchecked", "right"]),
        (SUBTRACTS.replace("self.p - self.t", "5 * (self.p - self.t)"), PASSES_ON, ["wrong"]),
    ],
)
def test_half_of_a_shared_step_is_right_only_beside_the_other_half(
    check, tmp_path, text, beside, verdicts
):
    write(tmp_path, beside, "beside.py")
    assert [each["verdict"] for each in check(text)["layers"]] == verdicts


def test_a_tiny_rate_does_not_hide_a_weight_that_moves_too_soon(check):
    reply = check("""class Dense:
    def __init__(self, W, lr=1e-6): self.W, self.lr = W, lr
    def forward(self, x):
        self.x = x
        return x @ self.W
    def backward(self, dout):
        self.W -= self.lr * self.x.T @ dout
        return dout @ self.W.T""")
    assert reply["findings"][0]["kind"] == "updated_too_soon"


@pytest.mark.parametrize(
    "text",
    [
        "class Input:\n def forward_step(self, x): self.cache = {'A': x}",
        "class Linked:\n def forward(self): pass\n def backward(self): pass",
        "class Softmax:\n def __call__(self, x): return np.exp(x)\n def derivative(self, x): pass",
        """class EndsInSoftmax:
    def __init__(self, W): self.W = W
    def forward(self, x):
        self.x, odds = x, np.exp(x @ self.W)
        return odds / odds.sum(1, keepdims=True)
    def backward(self, dscores):
        self.dW = self.x.T @ dscores
        return dscores @ self.W.T""",
        DOUBLE.replace("2 * d", "2 * d[:, 0, :]"),
        DOUBLE.replace("x): return 2 * x", "x, on): return 2 * x if on is True else x"),
    ],
)
def test_what_the_check_does_not_understand_is_not_accused(check, text):
    assert check(text)["verdict"] == "unchecked"


def test_no_fix_is_tried_that_appends_a_list_to_itself(check):
    reply = check("""class Rows:
    def forward(self, x): return x**3
    def backward(self, dout):
        rows = []
        for row in dout:
            rows.append(row)
        return np.array(rows)""")
    assert reply["verdict"] == "wrong"


FLAT_LOSS = """class Squares:
    def forward(self, y, t):
        self.error = y.ravel() - t.ravel()
        return np.sum(self.error**2)
    def backward(self): return 2 * self.error[:, None]"""
VECTOR_LOSS = """class Surprise:
    def loss(self, scores, t): return (np.log(np.exp(scores).sum()) - scores) @ t
    def gradient(self, scores, t): return np.exp(scores) / np.exp(scores).sum() - t"""
ELASTIC = """class Dense:
    def __init__(self, W, l1=0.02, l2=0.03): self.W, self.l1, self.l2 = W, l1, l2
    def forward(self, x):
        self.x = x
        return x @ self.W
    def backward(self, dout):
        dx = dout @ self.W.T
        self.W -= 0.1 * (self.x.T @ dout + self.l1 * np.sign(self.W) + self.l2 * self.W)
        return dx"""


@pytest.mark.parametrize(
    ("text", "notes", "old", "new"),
    [
        (FLAT_LOSS, ["one_column"], "2 * self", "3 * self"),
        (VECTOR_LOSS, ["one_sample"], "sum() - t", "sum() + t"),
        (ELASTIC, ["spends_its_state"], "T @ dout", "T @ dout**2"),
    ],
    ids=["one output", "one sample", "two penalties in an update"],
)
def test_a_part_is_judged_in_its_authors_convention(check, text, notes, old, new):
    (layer,) = check(text)["layers"]
    assert layer["verdict"] == "right"
    assert {each["kind"] for each in layer["warnings"]} - {"overflow"} == set(notes)
    assert check(text.replace(old, new))["verdict"] == "wrong"


def test_a_backward_pass_must_take_each_form_of_target_that_forward_has_a_branch_for(check):
    rows = "np.eye(3)[t] if t.ndim == 1 else t"
    text = f"""def as_rows(t): return {rows}
class Squares:
    def forward(self, y, t):
        self.y, self.t = y, t
        return np.sum((y - as_rows(t)) ** 2)
    def backward(self): return 2 * (self.y - self.t)"""
    assert check(text)["verdict"] == "right"
    (finding,) = check(text.replace("y - as_rows(t)", f"y - ({rows})"))["findings"]
    assert "both labels and one-hot" in finding["message"]


def test_a_fix_that_would_crash_numpy_costs_nothing(check):
    reply = check("""class Pick:
    def forward(self, x):
        self.shape, self.places = x.shape, np.zeros((4, 2), int)
        return x[:, self.places]
    def backward(self, dout):
        dx, shares, spare = np.zeros(self.shape), dout, np.ones((2, 2, 1, 6, 6))
        np.add.at(dx, (slice(None), self.places), np.sin(shares))
        return dx""")
    assert reply["verdict"] == "wrong"


@pytest.mark.parametrize(
    ("file", "imports", "others"),
    [
        ("src/net/layers.py", "from tools.two import TWO", {"tools/two.py": "TWO = 2"}),
        ("deep/layers.py", "from deep.deep import TWO", {"deep/deep.py": "TWO = 2"}),
        (
            "layers.py",
            "from two import TWO",
            {"two.py": "from no_such_jit import jit\n@jit\ndef fast(): pass\nTWO = 2"},
        ),
    ],
    ids=["from the project's top", "a module named as its package", "a missing decorator"],
)
def test_imports_are_found_as_in_the_authors_project(check, tmp_path, file, imports, others):
    for name, text in others.items():
        write(tmp_path, text, name)
    assert check(f"{imports}\n{DOUBLE.replace('2 *', 'TWO *')}", file)["verdict"] == "right"


def test_a_package_that_only_another_module_lacks_is_noted(check, tmp_path):
    write(tmp_path, "import no_such_thing\nTWO = 2", "utils.py")
    reply = check(f"from utils import TWO\n{DOUBLE.replace('2 *', 'TWO *')}")
    assert reply["verdict"] == "right"
    assert "no_such_thing" in reply["notes"][0]


@pytest.mark.parametrize(
    ("stub", "verdict"),
    [
        (
            "class Relu:\n def forward(self, x): return x\n def backward(self, d): return d",
            "unchecked",
        ),
        (
            f"{DOUBLE}class Dense:\n def forward(self, x): pass\n def backward(self, d): pass",
            "wrong",
        ),
        ("def relu_forward(x): return None, x\ndef relu_backward(dout, cache): pass", "wrong"),
    ],
)
def test_a_stub_does_not_pass(check, stub, verdict):
    assert check(stub)["verdict"] == verdict


def test_a_right_slope_does_not_speak_for_training_that_never_ran(check):
    slope = "def f(x): return x**2\ndef f_prime(x): return 2 * x\n"
    assert check(slope)["verdict"] == "right"
    assert check(f"{slope}def train(x, y): pass")["verdict"] == "unchecked"


def test_a_notebook_of_parts_gives_the_cell_and_the_line_within_it(tmp_path):
    cells = [
        ("markdown", "# Layers"),
        ("code", "import numpy"),
        ("code", DOUBLE.replace("2 * d", "-2 * d")),
    ]
    notebook = {"cells": [{"cell_type": kind, "source": text} for kind, text in cells]}
    (finding,) = check_file(write(tmp_path, json.dumps(notebook), "net.ipynb"), within)["findings"]
    assert (finding["cell"], finding["line"]) == (3, 3)


@pytest.mark.parametrize(
    ("file", "imports"),
    [
        ("models/net.py", "from kit.nn.act import Double"),
        ("kit/models/net.py", "from kit.nn import Double"),
        ("kit/models/net.py", "from ..nn.act import Double"),
        ("kit/models/deep/net.py", "from ...nn.act import Double"),
    ],
)
def test_a_file_may_import_a_package_that_imports_itself(check, tmp_path, file, imports):
    write(tmp_path, "from .nn import *", "kit/__init__.py")
    write(tmp_path, "from .act import Double", "kit/nn/__init__.py")
    write(tmp_path, DOUBLE, "kit/nn/act.py")
    assert check(f"{imports}\nclass Net(Double): pass", file)["verdict"] == "right"


FIRST = """class Dense:
    def __init__(self, W): self.params, self.grads = [W], [np.zeros_like(W)]
    def forward(self, x):
        self.x = x
        return x @ self.params[0]
    def backward(self, d):
        self.grads[0][...] = self.x.T @ d
"""
HEADS_A_LIST = "def layers(): return [Dense(np.ones((2, 3))), None]"


@pytest.mark.parametrize(
    ("text", "verdict", "kind"),
    [
        (FIRST + HEADS_A_LIST, "right", "no_dx"),
        (
            FIRST.replace("self.grads[0][...]", "self.dW").replace("grads", "spare"),
            "right",
            "no_dx",
        ),
        (FIRST, "wrong", "no_return"),
        (f"{FIRST}        dx = d @ self.params[0].T\n{HEADS_A_LIST}", "wrong", "no_return"),
        (FIRST.replace("= self.x.T", "= -self.x.T") + HEADS_A_LIST, "wrong", "sign"),
    ],
    ids=["first", "in a style of its own", "for any model", "worked out and dropped", "wrong dW"],
)
def test_only_a_layer_that_may_come_first_owes_no_dx(check, text, verdict, kind):
    (layer,) = check(text)["layers"]
    assert (layer["verdict"], (layer["findings"] + layer["warnings"])[0]["kind"]) == (verdict, kind)


def test_a_whole_network_gets_its_parameters_from_the_files_own_initialiser(check):
    text = """def initialize_parameters(n_x, n_y): return {"W1": np.zeros((n_y, n_x))}
def forward_propagation(X, parameters): return (A := 1 / (1 + np.exp(-parameters["W1"] @ X))), [A]
def backward_propagation(parameters, cache, X, Y): return {"dW1": (cache[0] - Y) @ X.T}"""
    assert check(text)["verdict"] == "right"
    assert check(text.replace("@ X.T", "@ X"))["verdict"] == "wrong"


def test_a_missing_library_costs_only_the_parts_that_use_it(check):
    uses = DOUBLE.replace("Double", "Fast").replace("2 * x", "cp.add(x, x)")
    reply = check(f"import cupy as cp\n{DOUBLE}{uses}")
    assert [each["verdict"] for each in reply["layers"]] == ["right", "unchecked"]
    assert "imports cupy, which is missing" in reply["notes"][0]
