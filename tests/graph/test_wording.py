"""What the page calls a program's lines and arrays must be true of them."""

import numpy as np
import pytest

from backprop_lab.graph.replies import Look
from tests.graph.test_programs import TEXTS, XOR, followed, views

ONE_SAMPLE = """
import numpy as np
def sigmoid(x):
    return 1 / (1 + np.exp(-x))
X, y = np.array([[0.5, 1], [1, 0.2]]), np.array([1, 0])
W, v = np.random.randn(2, 3), np.random.randn(3, 1)
for epoch in range(100):
    for x, t in zip(X, y):
        x = x.reshape(1, 2)
        z = x @ W
        h = sigmoid(z)
        out = h @ v
        dout = out - t
        dz = (dout @ v.T) * h * (1 - h)
        v -= 0.1 * h.T @ dout
        W -= 0.1 * x.T @ dz
"""
HANDS_ON = XOR.replace("da * (1 - h**2)", "through_tanh(da, a)").replace(
    "\nfor ", "def through_tanh(d, a):\n    return d\nfor "
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def test_only_a_loss_that_the_program_computes_is_called_its_loss():
    assert followed(ONE_SAMPLE).listing()["loss"] is None
    right = XOR.replace("h**2", "a**2")
    first_update = {}
    exec(right.replace("5000", "1"), first_update)
    assert np.isclose(followed(right).listing()["loss"], first_update["loss"])


def test_a_line_goes_back_through_the_whole_of_a_sigmoid_and_a_turned_column_says_so():
    view = next(each for each in views(followed(ONE_SAMPLE)) if "Line 14" in each["title"])
    assert view["title"] == "Line 14: backward, to z"
    apart = ONE_SAMPLE.replace("h * (1 - h)", "slope(h)").replace(
        "def sigmoid", "def slope(h):\n    return h * (1 - h)\ndef sigmoid"
    )
    assert "dout @ vᵀ" in [c["label"] for each in views(followed(apart)) for c in each["choices"]]


def test_a_wrong_line_that_computes_nothing_says_where_its_mistake_shows():
    program = followed(HANDS_ON)
    view = program.view(Look(step=program.walk.culprit))
    assert view["title"].endswith("the first wrong line")
    assert "first shows in dW1" in view["sentence"]


def test_a_share_of_a_gradient_is_not_called_the_gradient():
    pairs = [view for view in views(followed(TEXTS["lstm"])) if len(view["lines"]) == 2]
    called_part = [view["lines"][1]["result"]["name"].startswith("part of") for view in pairs]
    assert any(called_part)
    assert called_part == ["only a part" in view["note"] for view in pairs]
