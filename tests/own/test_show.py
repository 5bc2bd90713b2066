"""The lab's own calls, on a model that was written without nncore."""

import copy

import numpy as np
import pytest

from backprop_lab import training
from backprop_lab.cli.timeout import within
from backprop_lab.data.user_source import USER_SOURCE
from backprop_lab.diagnosis import diagnose
from backprop_lab.diagnosis.past import Past
from backprop_lab.engine import stepping
from backprop_lab.engine.open_run import OpenRun
from backprop_lab.engine.reports import Views
from backprop_lab.engine.views import EXTRA_VIEWS
from backprop_lab.errors import Refusal
from backprop_lab.inspect.check import check_all
from backprop_lab.jobs import finish
from backprop_lab.spec import Spec
from backprop_lab.user_code.user_model import UserModel
from backprop_lab.user_code.watching import WatchedFile
from tests.checker.right_layers import RowsAreOutputs
from tests.own.files import EXAMPLE, LAYERS, SOFTSIGN_DX, edited, line_of, run, write
from tests.own.models import MODELS

EVERYTHING = Views(scene=True, picture=13, health=True, glance=True, extra=list(EXTRA_VIEWS))
DROPOUT = """
class Dropout:
    params, grads, train_flg = [], [], True
    def forward(self, x):
        self.mask = np.random.rand(*x.shape) > 0.3 if self.train_flg else 0.7
        return x * self.mask
    def backward(self, dout):
        mask, self.mask = self.mask, None
        return dout * mask
model = TwoLayerNet(2, 5, 3)
model.layers.insert(2, Dropout())
"""
ARTICLE_STYLE = """
import numpy as np
class Affine:
    def __init__(self, W, b):
        self.params = [W, b]
    def forward(self, x):
        return x @ self.params[0] + self.params[1]
class Net:
    def __init__(self):
        self.layers = [Affine(np.ones((2, 3)), np.zeros(3))]
x = np.random.randn(10, 2)
model = Net()
"""


@pytest.fixture
def show(tmp_path):
    """Shows a file's model, and gives the reply to starting a run."""

    def start(source, name="model", **net):
        USER_SOURCE.set(WatchedFile(write(tmp_path, source), name, within))
        return started(**net)

    yield start
    if isinstance(shown := USER_SOURCE.get(), WatchedFile):
        shown.loader.unload()
    USER_SOURCE.set(None)


def started(**net):
    spec = Spec.read({"data": {"name": "own"}, "net": net, "train": {"lr": 0.5}})
    return finish(training.start(spec, EVERYTHING))


def step(run):
    return finish(stepping.trace_update(OpenRun.open(run), Views()))


def trained(run, steps):
    return finish(training.train(run, steps, seconds=60))


def first_wrong(run):
    rows = finish(check_all(run))["rows"]
    return next(((row["layer"], row["of"]) for row in rows if "wrong" in row["verdicts"]), None)


def classes():
    made = {}
    exec(LAYERS, made)
    return made


@pytest.mark.usefixtures("show")
def test_an_update_equals_the_models_own_and_leaves_the_model_unchanged():
    model = classes()["TwoLayerNet"](2, 5, 2)
    x = np.random.default_rng(0).normal(size=(40, 2))
    before = copy.deepcopy(model)
    USER_SOURCE.set(UserModel(model, x, (x[:, 0] > 0).astype(int)))
    reply = step(started()["run"])
    trained(reply["run"], 20)
    assert all(map(np.array_equal, model.params + model.grads, before.params + before.grads))

    assert reply["loss"] == model.forward(reply["batch"]["x"], reply["batch"]["t"])
    model.backward()
    for ours, param, grad in zip(
        reply["run"].params.values(), model.params, model.grads, strict=True
    ):
        assert ours == pytest.approx(param - 0.5 * grad)
    assert reply["stages"][3]["losses"].mean() == pytest.approx(reply["loss"])


def test_the_example_learns_its_own_data(show):
    first = show(EXAMPLE)
    assert [layer["name"] for layer in first["scene"]["layers"]] == [
        "Affine 1",
        "Softsign",
        "Affine 2",
    ]
    assert first["scene"]["train"]["rows"] + first["scene"]["test"]["rows"] == 200
    assert first["metrics"]["train_accuracy"] < 0.7
    assert trained(first["run"], 1500)["metrics"]["train_accuracy"] > 0.9
    assert first_wrong(first["run"]) is None


@pytest.mark.parametrize(
    ("old", "new", "stage"),
    [
        (SOFTSIGN_DX, "dout / self.scale", ("Softsign", "input")),
        ("self.grads[0][...] =", "self.grads[0] =", ("Affine 2", "W2")),
        ("dout * ds / len(ds)", "dout * ds", ("Loss", "input")),
    ],
)
def test_the_check_marks_the_first_wrong_stage(show, old, new, stage):
    assert first_wrong(show(edited(old, new))["run"]) == stage
    assert len(USER_SOURCE.get().status()["slips"]) == 1


def test_a_cut_link_stops_the_weights_as_it_would_at_home(show):
    first = show(edited("self.grads[0][...] =", "self.grads[0] ="))["run"]
    later = trained(first, 10)["run"]
    assert np.array_equal(later.params["W1"], first.params["W1"])
    assert not np.array_equal(later.params["b1"], first.params["b1"])


@pytest.mark.parametrize("old", ["np.random.randn(inputs, hidden)", "x @ W + b"])
def test_float32_is_not_mistaken_for_a_wrong_gradient(show, old):
    assert first_wrong(show(edited(old, f"({old}).astype('f')"))["run"]) is None


@pytest.mark.parametrize(
    ("old", "method", "stages"),
    [("x / self.scale", "forward", 1), (SOFTSIGN_DX, "backward", 6), ("-log_y[", "forward", 3)],
)
def test_an_exception_stops_at_its_stage_with_the_users_line(show, old, method, stages):
    first = show(edited(old, f"oops + {old}"))["run"]
    reply = step(first)
    assert len(reply["stages"]) == stages
    assert reply["run"].step == 0
    assert reply["stopped"]["reason"] == "exception"
    assert (
        f".{method} (net.py, line {line_of(old)}): It raises NameError"
        in reply["stopped"]["message"]
    )


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (f"return {SOFTSIGN_DX}", "pass", "returns nothing, where it should return shape (10, 5)"),
        ("t].mean()", "t]", "where it should return one number"),
    ],
)
def test_a_wrong_kind_of_result_is_named_at_its_stage(show, old, new, words):
    assert words in step(show(edited(old, new))["run"])["stopped"]["message"]


def test_the_articles_model_gets_a_loss_and_the_spiral_and_its_missing_backward_is_named(show):
    first = show(ARTICLE_STYLE)
    assert first["metrics"]["train_loss"] == pytest.approx(np.log(3))
    assert first["scene"]["train"]["rows"] == 240
    assert "Affine has no backward" in step(first["run"])["stopped"]["message"]


def test_a_bias_gradient_in_the_shape_of_the_weights_is_named_at_its_stage(show):
    reply = step(show(edited("np.zeros_like(b)]", "np.zeros_like(W)]"))["run"])
    assert (
        "grads[1] has shape (5, 2), where params[1] has shape (2,)" in reply["stopped"]["message"]
    )


def test_a_random_layer_gives_the_same_run_however_it_is_divided(show):
    first = show(LAYERS + DROPOUT)["run"]
    np.random.seed(1)
    singly = first
    for _ in range(5):
        singly = step(singly)["run"]
    assert np.array_equal(singly.params["W1"], trained(first, 5)["run"].params["W1"])
    assert np.random.rand() == np.random.RandomState(1).rand()
    assert first_wrong(first) is None


@pytest.mark.usefixtures("show")
@pytest.mark.parametrize("outputs", [2, 3])
def test_weights_with_a_row_for_each_output_are_shown_as_x_times_w(outputs):
    W = np.arange(2.0 * outputs).reshape(outputs, 2)
    USER_SOURCE.set(UserModel([RowsAreOutputs(W, np.zeros(outputs))]))
    first = started()["run"]
    reply = step(first)
    assert reply["stages"][0]["output"] == pytest.approx(reply["batch"]["x"] @ first.params["W1"])
    assert first_wrong(first) is None


def test_a_function_gives_new_weights_for_each_seed(show):
    first = show(LAYERS + "def make(): return TwoLayerNet(2, 4, 3)", "make", seed=1)["run"]
    assert not np.array_equal(started(seed=2)["run"].params["W1"], first.params["W1"])
    assert np.array_equal(started(seed=1)["run"].params["W1"], first.params["W1"])


def test_saving_a_sibling_reloads_and_a_broken_save_keeps_the_last_model(show, tmp_path):
    write(tmp_path, "WIDTH = 4", "sizes.py")
    show(LAYERS + "from sizes import WIDTH\nmodel = TwoLayerNet(2, WIDTH, 3)")
    for text, width, error in (("= 12", 12, ""), ("= = 1", 12, "syntax error"), ("= 7", 7, "")):
        write(tmp_path, f"WIDTH {text}", "sizes.py")
        assert started()["run"].params["b1"].shape == (width,)
        found = USER_SOURCE.get().status()["error"]
        assert error in found if error else not found


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ("net = 1", "has no model"),
        ("model = 3", "has no list of layers"),
        ("model = TwoLayerNet", "needs inputs, hidden, outputs"),
        ("model = TwoLayerNet(2, 4)", "model could not be made"),
        ("model = TwoLayerNet(5, 4, 3)", "spiral doesn't fit"),
        ("model = TwoLayerNet(2, 4, 3); x = np.ones((2, 2)); t = [0, 3]", "label 3"),
        ("model = TwoLayerNet(2, 4, 3); x = np.ones((2, 2)); t = [0, 1, 1]", "t doesn't fit"),
        ("model = TwoLayerNet(2, 4, 3); x = np.load('gone.npy'); t = 1", "x could not be made"),
    ],
)
def test_a_model_that_cannot_be_shown_is_refused_with_the_cause(show, ending, words):
    with pytest.raises(Refusal, match=words):
        show(LAYERS + ending)


def test_the_command_exits_2_on_a_file_that_cannot_be_loaded(tmp_path):
    result = run("show", f"{write(tmp_path, 'import no_such_thing')}:model", "--no-browser")
    assert result.returncode == 2
    assert "no_such_thing" in result.stderr


def test_a_plain_server_has_no_model_to_give(refusal):
    assert "backprop-lab show" in refusal("start", spec={"data": {"name": "own"}})


@pytest.mark.parametrize(
    ("name", "kinds", "weights"),
    [
        ("images", "Conv Softsign* Flatten Affine", 4),
        ("words", "Embedding Flatten Affine", 3),
        ("nested", "Affine Softsign* Shortcut Affine", 8),
        ("tied", "Affine Softsign* Affine", 3),
        ("normalised", "Affine Norm Softsign* Affine", 4),
        ("other_styles", "InDictionaries LeftOnSelf* Updating", 3),
    ],
)
def test_other_models_are_described_rightly_and_learn(show, name, kinds, weights):
    first = show(MODELS[name])
    layers = [each["kind"] + "*" * each["elementwise"] for each in first["scene"]["layers"]]
    assert (layers, len(first["run"].params)) == (kinds.split(), weights)
    assert (USER_SOURCE.get().status()["slips"], first_wrong(first["run"])) == ([], None)
    later = trained(first["run"], 200)
    assert later["metrics"]["train_accuracy"] > 0.9
    assert finish(diagnose(later["run"], Past()))["findings"] == []


@pytest.mark.parametrize(
    ("old", "new", "method"),
    [
        (SOFTSIGN_DX, f"-{SOFTSIGN_DX}", "Softsign.backward"),
        ("reversed([*self.layers,", "reversed([*self.layers[::2],", "TwoLayerNet.backward"),
    ],
)
def test_a_mistake_in_the_code_is_the_diagnosis(show, old, new, method):
    run = trained(show(edited(old, new))["run"], 5)["run"]
    (finding,) = finish(diagnose(run, Past()))["findings"]
    assert (finding.fault, finding.evidence.startswith(method)) == ("code", True)


def test_a_model_that_computes_more_than_its_layers_is_told_so(show):
    show(edited("loss_layer.forward(x, t)", "loss_layer.forward(x + [0, 1], t)"))
    assert "doesn't just run its layers" in USER_SOURCE.get().status()["notes"][0]


@pytest.mark.parametrize(("name", "mixes"), [("normalised", True), ("nested", False)])
def test_a_layer_that_predicts_by_its_batchs_statistics_gets_a_note(show, name, mixes):
    show(MODELS[name])
    assert any("running mean" in note for note in USER_SOURCE.get().status()["notes"]) == mixes


@pytest.mark.parametrize("first", ["np.zeros(4)", "None"])
def test_a_users_batch_norm_predicts_with_the_running_averages_of_the_run(show, first):
    text = MODELS["normalised"].replace(
        """    def forward(self, x):
        self.std""",
        f"""    def __init__(self):
        self.seen = {first}
    def forward(self, x, train_flg=True):
        if not train_flg:
            return x - self.seen
        self.seen = 1 + (np.zeros(4) if self.seen is None else self.seen)
        self.std""",
    )
    run = show(text)["run"]
    start = run.running["seen1"].copy()
    run = trained(step(trained(run, 3)["run"])["run"], 2)["run"]
    assert list(run.running["seen1"] - start) == [6] * 4
    norm = OpenRun.open(run).network.layers[1]
    norm.training = False
    assert list(norm.forward(np.zeros((1, 4)))[0]) == list(-start - 6)
    assert not any("running mean" in note for note in USER_SOURCE.get().status()["notes"])
