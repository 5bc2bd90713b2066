import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from backprop_lab.graph.listing import follow_program
from backprop_lab.graph.replies import Look
from backprop_lab.user_code.training.source import read_source
from nncore.follow.source import Source
from tests.graph.reading import confirm, labels, terms_in

ROOT = Path(__file__).parents[2]
TEXTS = {
    name: (ROOT / "tests/own/programs" / f"{name}.py").read_text()
    for name in ["mlp", "lstm", "conv_net", "attention"]
}
XOR = (ROOT / "templates/scripts/xor.py").read_text()
MODEL = """
import numpy as np
from nncore import Affine
model = [Affine(np.ones((2, 3)), np.zeros(3))]
"""


@pytest.fixture(autouse=True)
def overflow_is_ordinary():
    with np.errstate(all="ignore"):
        yield


def at_once(seconds, function):
    return function()


@cache
def followed(text):
    """From a text alone: there is no such file."""
    return follow_program(Source(ROOT / "pasted.py", text.split("\n")), at_once)


def views(program):
    return [confirm(program.view(Look(step=k))) for k in range(len(program.walk.steps))]


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


@pytest.mark.parametrize("name", TEXTS)
def test_in_a_right_program_every_working_adds_up_and_nothing_is_called_wrong(name):
    program = followed(TEXTS[name])
    pairs = [view["lines"] for view in views(program) if len(view["lines"]) == 2]
    assert len(pairs) >= 5
    for yours, true in pairs:
        assert yours["window"]["verdict"]["right"]
        assert yours["result"]["value"] == pytest.approx(true["result"]["value"], 1e-3, 1e-12)


@pytest.mark.parametrize("name", TEXTS)
def test_every_term_links_to_the_cell_that_has_its_value(name):
    program = followed(TEXTS[name])
    for view in views(program)[::4]:
        for term in (term for line in view["lines"] for term in terms_in(line["tree"])[:3]):
            source = program.view(Look(step=view["step"], cell=term["source"]))["lines"][0]
            assert source["result"]["value"] == pytest.approx(term["value"])


def test_gradients_are_paired_with_the_arrays_that_they_are_named_after():
    walk = followed(TEXTS["lstm"]).walk
    pairs = {(mark.node.name, mark.of.name) for mark in walk.marks.values()}
    assert {(f"d{name}", name) for name in "hcfgioWbV"} | {("dh_next", "h")} <= pairs


@pytest.mark.parametrize(
    ("name", "right", "wrong", "meant"),
    [
        ("mlp", 'dA1 = P["W2"].T @ dZ2', 'dA1 = -P["W2"].T @ dZ2', "∂L/∂A1"),
        ("lstm", "dg = dc * i * (1 - g**2)", "dg = dc * i * (1 + g**2)", "∂L/∂g"),
        ("lstm", "dh = error @ V.T + dh_next", "dh = error @ V.T - dh_next", "∂L/∂h"),
        ("mlp", "dZ1 = dA1 * (1 - A1**2)", "dZ1 = dA1 * (1 + A1**2)", "P['b1'])"),
        ("lstm", "dV += h.T @ error", "dV = h.T @ error", "∂L/∂V"),
        ("attention", "dk = ds.T @ q / 2", "dk = ds @ q / 2", "∂L/∂k"),
    ],
)
def test_the_first_wrong_line_shows_yours_beside_true(name, right, wrong, meant):
    text = TEXTS[name].replace(right, wrong)
    program = followed(text)
    listing = program.listing()
    culprit = listing["culprit"]
    assert listing["steps"][culprit]["line"] == line_of(text, wrong)
    assert "wrong" not in [step["mark"] for step in listing["steps"][1:culprit]]
    yours, true = views(program)[culprit]["lines"]
    assert yours["window"]["verdict"]["text"].endswith(meant)
    assert not yours["window"]["verdict"]["right"]
    assert yours["result"]["value"] != pytest.approx(true["result"]["value"])


def test_a_loop_over_time_shows_one_turn_and_opens_the_others():
    program = followed(TEXTS["lstm"].replace("H, T = 3, 3", "H, T = 3, 12"))
    folded = program.view(Look(step=1))
    assert labels(folded).count("sigmoid") == 3
    box = next(each for each in folded["drawing"]["circles"] if each["label"] == "turns 2–12")
    opened = confirm(program.view(Look(step=1, opened=box["opens"])))
    assert labels(opened).count("sigmoid") == 15
    assert "turns 6–12" in labels(opened)


def test_any_cell_of_a_large_array_can_be_reached_though_little_of_it_is_sent():
    text = TEXTS["mlp"].replace("(3, 7)", "(3, 500)").replace("m, decay = 7", "m, decay = 500")
    program = followed(text)
    cell = program.view(Look(step=1))["lines"][0]["cell"].model_copy(update={"index": [4, 499]})
    view = confirm(program.view(Look(step=1, cell=cell)))
    assert view["lines"][0]["result"]["name"] == "A1[4,499]"
    assert max(np.size(tile["values"]) for tile in view["drawing"]["tiles"]) <= 32 * 32


def test_a_program_that_crashes_says_why_and_shows_what_ran():
    listing = followed(XOR.replace("dout = out - y", "dout = out - why")).listing()
    assert listing["verdict"] == "unchecked"
    assert "NameError" in listing["summary"]
    assert listing["steps"][-1]["line"] == line_of(XOR, "loss =")


def test_a_notebooks_wrong_line_is_counted_within_its_cell(tmp_path):
    cells = [
        {"cell_type": "code", "source": each} for each in XOR.replace("\nfor", "\0for").split("\0")
    ]
    (tmp_path / "xor.ipynb").write_text(json.dumps({"cells": cells}))
    program = follow_program(read_source(tmp_path / "xor.ipynb"), at_once)
    assert program.view(Look(step=program.walk.culprit))["title"].startswith("Cell 2, line 10:")


def test_no_request_can_bring_a_program(refusal):
    assert "no program" in refusal("program")
    assert "no script" in refusal("program", script="../../tests/own/programs/mlp")
    assert "source" in refusal("program", source="print(1)")
