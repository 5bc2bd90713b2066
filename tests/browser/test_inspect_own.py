"""The explanation of layers that a user wrote."""

import pytest
from playwright.sync_api import expect

from tests.browser.worked_lines import lines_of, open_tab
from tests.servers import running

MODEL = """
import numpy as np
from nncore import Affine, SoftmaxWithLoss

class Sigmoid:
    def __init__(self):
        self.params, self.grads = [], []
    def forward(self, x):
        self.out = 1 / (1 + np.exp(-x))
        return self.out
    def backward(self, dout):
        return dout * self.out  # <b>no (1 - out)</b>

class Gain:
    def __init__(self, g):
        self.params, self.grads = [g], [np.zeros_like(g)]
    def forward(self, x):
        self.x = x
        return x * self.params[0]
    def backward(self, dout):
        self.grads[0][...] = (dout * self.x).sum(axis=0)
        return dout * self.params[0]

class Net:
    def __init__(self):
        draw = np.random.default_rng(0).standard_normal
        first, last = Affine(draw((2, 4)), draw(4)), Affine(draw((4, 3)), draw(3))
        self.layers = [first, Sigmoid(), Gain(draw(4)), last]
        self.loss_layer = SoftmaxWithLoss()

model = Net()
"""


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    file = tmp_path_factory.mktemp("own") / "mine.py"
    file.write_text(MODEL, encoding="utf-8")
    with running("show", f"{file}:model") as server:
        yield server.url


def test_check_leads_to_the_wrong_stage_whose_code_and_numbers_show_the_fault(visit, shown):
    lab = visit(url=shown)
    open_tab(lab, "Check", "table")
    lab.page.locator("#explain .verdict.wrong").get_by_role("button", name="Go there").click()
    assert lab.text("stage") == "Backward through Sigmoid"
    open_tab(lab, "Code", "pre")
    expect(lab.page.locator("#explain pre")).to_contain_text("dout * self.out  # <b>no (1 - out)")
    open_tab(lab, "Explain", ".rule")
    assert "≠" in lines_of(lab)[1].text


def test_a_layer_with_no_row_gives_its_numbers_and_claims_no_formula(visit, shown):
    lab = visit(url=shown).press("Step", times=3)
    expect(lab.page.locator("#explain .sentence")).to_contain_text("own code")
    assert [line.arithmetic for line in lines_of(lab)] == [""]
    for label, ready in [("Explain", ".rule"), ("Matrices", ".grid")]:
        open_tab(lab, label, ready)
        for cursor in range(1, 12):
            lab.evaluate(f"lab.goToStage({cursor})")
            assert lines_of(lab)
    open_tab(lab, "Chain rule", "[data-tab=chain] .note")
    expect(lab.page.locator("#explain-body")).to_contain_text("pass through Gain")
