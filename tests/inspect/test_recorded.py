"""Formulas that are read from a layer's own code, and the tabs' calls on layers that mix values."""

import numpy as np
import pytest

from backprop_lab.engine.open_run import OpenRun
from backprop_lab.engine.reports import Views
from backprop_lab.inspect.recorded import derive
from backprop_lab.inspect.slopes import slopes_of
from backprop_lab.jobs import finish
from backprop_lab.operations.runs import traced
from backprop_lab.spec import Spec
from nncore import Affine, BatchNormalization, Layer, LayerNorm, kinds
from tests import reference
from tests.inspect import normalised
from tests.inspect.normalised import BATCH_NORM, LAYER_NORM, LAYERS, standardised
from tests.inspect.test_explanations import confirm

rng = np.random.default_rng(0)


class Softsign(Layer):
    def forward(self, x):
        self.shrink = 1 / (1 + np.abs(x))
        return x * self.shrink

    def backward(self, dout):
        return dout * self.shrink**2


class Centre(Layer):
    def forward(self, x):
        return x - x.mean(axis=0)

    def backward(self, dout):
        return dout - dout.sum(axis=0) / len(dout)


class Leak(Layer):
    param_names = ("a",)

    def forward(self, x):
        self.x = x
        return np.where(x > 0, x, self.params[0] * x)

    def backward(self, dout):
        self.grads[0][...] = (dout * np.minimum(self.x, 0)).sum(axis=0)
        return np.where(self.x <= 0, self.params[0] * dout, dout)


class Dense(Affine):
    pass


# Each class, its parameters' axes, and its mathematics in a form that takes complex numbers.
KINDS = {
    BatchNormalization: (["j", "j"], lambda x, g, b: g * standardised(x, 0) + b),
    LayerNorm: (["j", "j"], lambda x, g, b: g * standardised(x, 1) + b),
    Softsign: ([], lambda x: x / (1 + x * np.sign(x.real))),
    Centre: ([], lambda x: x - x.mean(0)),
    Leak: (["j"], lambda x, a: np.where(x.real > 0, x, a * x)),
    Dense: (["ij", "j"], lambda x, W, b: x @ W + b),
}


def laid_out(array, axes):
    """As (sample, input, output), which is how the formulas are evaluated."""
    turned = np.einsum(f"{axes}->{''.join(each for each in 'nij' if each in axes)}", array)
    return np.expand_dims(turned, [k for k, each in enumerate("nij") if each not in axes])


@pytest.mark.parametrize(("samples", "width"), [(5, 4), (3, 3), (4, 4), (2, 2), (6, 1)])
@pytest.mark.parametrize("kind", KINDS)
def test_every_formula_gives_the_number_that_complex_steps_give(kind, samples, width):
    axes, function = KINDS[kind]
    x, dy = rng.normal(size=(2, samples, width))
    given = [x, *(rng.normal(size=[width] * len(each)) for each in axes)]
    derived = derive(kind(*given[1:]), x, dy)
    values = {"N": samples, "y": laid_out(function(*given), "nj"), "dy": laid_out(dy, "nj")}
    values |= {name: laid_out(each.values, each.axes) for name, each in derived.in_between.items()}
    for k, name in enumerate(["x", *kind.param_names]):

        def total(array, k=k):
            return (dy * function(*given[:k], array, *given[k + 1 :])).sum()

        values[name] = laid_out(given[k], derived.axes[name])
        values[f"d{name}"] = laid_out(reference.gradient(total, given[k]), derived.axes[name])
    topics = [topic for each in derived.explanation.values() for topic in each]
    made = {name for name, each in derived.in_between.items() if each.phase}
    assert confirm(topics, values) == {"y", "dx", *(f"d{each}" for each in kind.param_names), *made}


def test_batch_norm_reads_as_the_book_has_it():
    derived = derive(BatchNormalization(np.ones(4), np.zeros(4)), *rng.normal(size=(2, 5, 4)))
    output, running = derived.explanation["forward"]
    assert [each.split()[0] for each in output.steps] == ["mean", "var", "std", "x_hat"]
    assert output.steps[0] == "mean = (sum_n(x)) / N"
    assert [each.split()[0] for each in running.formulas] == ["running_mean_new", "running_var_new"]


@pytest.mark.parametrize(
    "forward", [np.sort, lambda x: x[:, ::-1], lambda x: x @ x.T @ x, lambda x: x * float(x[0, 0])]
)
def test_code_that_no_formula_fits_is_given_none(forward):
    methods = {"forward": lambda self, x: forward(x), "backward": lambda self, dout: dout}
    assert derive(type("Odd", (Layer,), methods)(), *rng.normal(size=(2, 5, 4))) is None


@pytest.fixture
def run(api):
    spec = {"net": {"layers": LAYERS}, "train": {"lr": 0.5}}
    return api("train", run=api("start", spec=spec)["run"], steps=20)["run"]


def test_a_batch_too_large_to_send_still_gives_its_whole_mean(api, run):
    run["spec"]["train"]["batch_size"], run["position"] = 100, 0
    reply = api("step", run=run, views={"explain": True})
    variables = reply["explain"]["layers"][BATCH_NORM]["variables"]
    assert np.shape(variables["x_hat"]["data"]) == (64, 3)
    moved = 0.9 * np.array(run["running"]["mean1"]) + 0.1 * np.array(variables["mean"]["data"])
    assert reply["run"]["running"]["mean1"] == pytest.approx(moved, rel=1e-12)
    assert reply["run"] == api("train", run=run, steps=1)["run"]


def test_a_probe_is_explained_with_the_running_mean(api, run):
    reply = api("probe", run=run, point=[0.3, -0.2])
    (topic,) = reply["layers"][BATCH_NORM]["forward"]
    assert "running mean" in topic["sentence"]
    h, mean, var = reply["stages"][0]["output"], *map(np.array, run["running"].values())
    x_hat = reply["layers"][BATCH_NORM]["variables"]["x_hat"]["data"]
    np.testing.assert_allclose(x_hat, (h - mean) / np.sqrt(var + 1e-5), 1e-12)


def test_a_hops_slope_is_that_within_the_sample(api, run):
    values = normalised.outputs(run["params"], api("step", run=run)["batch"]["x"])
    slopes = api("slopes", run=run, sample=2)["layers"]
    assert list(map(int, slopes)) == [BATCH_NORM, LAYER_NORM]
    for place, axis in (BATCH_NORM, 0), (LAYER_NORM, 1):
        gamma = np.array(run["params"][f"gamma{axis + 1}"])
        rows = [
            reference.gradient(lambda x, j=j, a=axis: standardised(x, a)[2, j], values[place - 1])
            for j in range(3)
        ]
        expected = np.transpose([each[2] for each in rows]) * gamma
        np.testing.assert_allclose(
            slopes[str(place)], expected if axis else np.diag(expected), 1e-9
        )


@pytest.mark.parametrize("init", ["normal", "small", "he"])
def test_check_finds_no_fault_and_calls_the_bias_before_batch_norm_zero(api, init):
    run = api("start", spec={"net": {"layers": LAYERS, "init": init}})["run"]
    rows = api("check", run=run)["rows"]
    assert not any("wrong" in row["verdicts"] for row in rows)
    verdicts = {row["of"]: row["verdicts"] for row in rows}
    assert verdicts["gamma1"] == verdicts["beta2"] == {"right": 3}
    assert set(verdicts["b1"]) <= {"zero", "right"}


def test_a_new_layer_is_explained_from_its_class_and_its_line_in_the_table(monkeypatch):
    monkeypatch.setitem(kinds.LAYERS, "leak", lambda at: Leak(np.full(at.width, 0.25)))
    opened = OpenRun(Spec.model_validate({"net": {"layers": [LAYERS[0], {"kind": "leak"}]}}))
    slopes = finish(slopes_of(opened.run(), 0))["layers"]["1"]
    reply = finish(traced(opened, Views(explain=True)))
    row = reply["explain"]["layers"][1]
    assert row["variables"]["a"] == {"axes": ["j"], "param": "a1"}
    assert [topic["formulas"][0]["target"] for topic in row["backward"]] == ["da", "dx"]
    np.testing.assert_array_equal(slopes, np.where(reply["stages"][0]["output"][0] > 0, 1, 0.25))


@pytest.mark.parametrize("kind", [BatchNormalization, LayerNorm])
@pytest.mark.parametrize("training", [True, False])
def test_each_of_our_topics_has_a_sentence_of_its_own(kind, training):
    layer = kind(np.ones(4), np.zeros(4))
    layer.training = training
    for topics in derive(layer, *rng.normal(size=(2, 5, 4))).explanation.values():
        assert "own code" not in " ".join(topic.sentence for topic in topics)
