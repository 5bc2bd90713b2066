import numpy as np
import pytest

from backprop_lab.data.user_source import USER_SOURCE
from backprop_lab.engine.open_run import OpenRun
from backprop_lab.errors import Refusal
from backprop_lab.graph.layer import layer_walk
from backprop_lab.graph.replies import Look
from backprop_lab.graph.view import view_of
from backprop_lab.jobs import finish
from backprop_lab.spec import Spec
from backprop_lab.training import start
from backprop_lab.user_code.user_model import UserModel
from nncore import ACTIVATIONS, LOSSES, Affine, trace
from tests.graph.reading import confirm, labels

AFFINE = {"kind": "affine", "size": 3}
BLOCK = {"kind": "residual", "layers": [AFFINE, {"kind": "layer_norm"}]}
MAPS = [{"kind": "conv", "filters": 2, "size": 3, "pad": 1}, {"kind": "batch_norm"}]
EMBEDDING, FEW = {"kind": "embedding", "size": 4}, {"batch_size": 2}
SEQUENCES = {
    "attention": [EMBEDDING, {"kind": "positions"}, {"kind": "attention", "heads": 2}],
    "recurrent": [EMBEDDING, {"kind": "rnn", "size": 3}, {"kind": "lstm", "size": 2}],
}
SPECS = {
    "activations": {"net": {"layers": [AFFINE, *({"kind": name} for name in ACTIVATIONS)]}},
    "normalised": {"net": {"layers": [AFFINE, {"kind": "batch_norm"}, BLOCK]}},
    "dropout": {"net": {"dropout": 0.4}},
    "maps": {
        "data": {"name": "digits"},
        "net": {"layers": [*MAPS, {"kind": "relu"}, {"kind": "pool", "size": 2}]},
        "train": {"batch_size": 3},
    },
    **{
        name: {"data": {"name": "names", "context": 4}, "net": {"layers": layers}, "train": FEW}
        for name, layers in SEQUENCES.items()
    },
    **{loss: {"net": {"hidden": [], "loss": loss}} for loss in LOSSES},
}


def first_run(spec):
    return finish(start(Spec.read(spec)))["run"]


@pytest.mark.parametrize("name", SPECS)
def test_the_graph_gives_the_gradients_that_each_layers_own_backward_does(name):
    run = first_run(SPECS[name])
    opened = OpenRun.open(run)
    with opened.trainer.rehearsal():
        stages = list(trace(opened.network, *opened.trainer.next_batch()))
    for stage in (each for each in stages if each.phase == "backward"):
        walk = finish(layer_walk(run, stage.index))
        given = [node for node in walk.drawn if node.given and node.varies]
        weights = [walk.gradients.of(each) for each in given if each.trained]
        inputs = [walk.gradients.of(each) for each in given if not each.trained]
        if stage.index or name not in SEQUENCES:  # Tokens have no gradient.
            assert inputs[0] == pytest.approx(stage.values, abs=1e-12), stage.layer
        if stage.layer in ("WeightedSum", "Add"):
            assert inputs[1] == pytest.approx(opened.network.chain[stage.index].shortcut.dout)
        assert len(weights) == len(stage.grads)
        for grad in stage.grads.values():
            assert any(each.shape == grad.shape and np.allclose(each, grad) for each in weights)
        for step in range(len(walk.steps)):
            confirm(view_of(walk, Look(step=step)))


def test_affine_opens_into_the_books_product_repeat_and_add(api):
    run = api("start")["run"]
    first = api("graph", run=run)
    assert labels(first) == ["@", "repeat", "+"]
    last = api("graph", name=first["name"], step=99)
    tiles = {tile["label"]: tile["values"] for tile in last["drawing"]["tiles"]}
    grads = api("step", run=run)["grads"]
    assert np.allclose(tiles["∂L/∂W"], grads["W1"])
    assert np.allclose(tiles["∂L/∂b"], [grads["b1"]])
    assert not any(tile["values"] for tile in first["drawing"]["tiles"] if tile["is_gradient"])


def test_attentions_scores_turn_k_and_send_each_gradient_back_to_its_own_role():
    walk = finish(layer_walk(first_run(SPECS["attention"]), 4))
    assert "Q @ K" not in {node.name for node in walk.drawn}
    last = [view_of(walk, Look(step=len(walk.steps) - k)) for k in (3, 2, 1)]
    assert [view["lines"][0]["cell"].index[1] for view in last] == [2, 1, 0]


def test_a_layer_or_a_cell_that_is_not_there_is_refused(api, refusal):
    run = api("start")["run"]
    assert "4 layers" in refusal("graph", run=run, layer=4)
    assert "Send the run" in refusal("graph", name="forgotten")
    for cell in [{"array": 999}, {"array": 0, "index": [0]}, {"array": 0, "index": [0, 4]}]:
        assert "no such cell" in refusal("graph", run=run, cell=cell)


class Cube:
    def __init__(self):
        self.params, self.grads = [], []

    def forward(self, x):
        self.x, out = x, np.zeros(x.shape)
        out[:] = x**3
        return out

    def backward(self, dout):
        return dout * 2 * self.x**2


class Listed(Cube):
    def forward(self, x):
        self.x = x
        return np.frombuffer(np.ascontiguousarray(x).tobytes()).reshape(x.shape) ** 3


@pytest.fixture
def own_walk():
    def walk_through(layer):
        USER_SOURCE.set(UserModel([Affine(np.ones((2, 3)), np.zeros(3)), layer]))
        return finish(layer_walk(first_run({"data": {"name": "own"}}), 1))

    yield walk_through
    USER_SOURCE.set(None)


def test_a_users_layer_opens_and_its_wrong_backward_is_pointed_out(own_walk):
    view = confirm(view_of(own_walk(Cube()), Look(step=99)))
    assert labels(view) == ["x³"]
    assert "gives another ∂L/∂x" in view["sentence"]


class Scale:
    def __init__(self):
        self.gain = np.array([2.0, 3.0, 4.0])

    def forward(self, x):
        self.x = x
        return x * self.gain

    def backward(self, dout):
        self.dgain = (dout * self.x).sum(axis=0)
        return dout * self.gain


def test_a_users_weights_have_their_own_names_and_a_gradient(own_walk):
    view = confirm(view_of(own_walk(Scale()), Look(step=99)))
    assert {"gain", "∂L/∂gain"} <= {tile["label"] for tile in view["drawing"]["tiles"]}
    assert "gives another" not in view["sentence"]


def test_a_layer_that_leaves_numpy_says_so(own_walk):
    with pytest.raises(Refusal, match="can't be drawn"):
        own_walk(Listed())
