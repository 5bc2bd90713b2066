"""Any cell's working, read from a tape: its terms give its result, and both are right."""

import itertools

import numpy as np
import pytest

from backprop_lab.inspect.cells import Passage, TapedPassage
from backprop_lab.inspect.formulas import parsed
from nncore import Affine, Convolution, Layer, LayerNorm, Pooling
from nncore.explanations import indexed_formulas
from tests.inspect.maps import BATCH_NORM, CONVOLUTION, FLATTEN, POOLING, SPEC, STRIDED, reference
from tests.inspect.test_explanations import OPERATIONS

rng = np.random.default_rng(0)
SAMPLE = 4
GATHERINGS = {"sum": np.sum, "max": np.max}


def evaluate(tree, terms):
    if isinstance(tree, str):
        return np.array(terms[tree]["values"])
    if not isinstance(tree, list):
        return tree
    operation, *operands = tree
    if "_" in operation:
        return GATHERINGS[operation.split("_")[0]](evaluate(operands[-1], terms))
    return OPERATIONS[operation](*(evaluate(each, terms) for each in operands))


def result_of(worked):
    """That of the last line, once every line's terms are seen to give its own."""
    for line in worked["equations"]:
        (result,) = worked["terms"][line["target"]]["values"]
        assert evaluate(line["tree"], worked["terms"]) == pytest.approx(result, abs=1e-12)
    return result


@pytest.fixture(scope="module")
def run(api):
    return api("train", run=api("start", spec=SPEC)["run"], steps=3)["run"]


@pytest.fixture(scope="module")
def truth(api, run):
    batch = api("step", run=run)["batch"]
    return reference(run["params"], batch["x"], batch["targets"])


@pytest.mark.parametrize(
    ("layer", "params"),
    [
        (CONVOLUTION, {"W": "W1", "b": "b1"}),
        (BATCH_NORM, {"gamma": "gamma1", "beta": "beta1"}),
        (POOLING, {}),
        (STRIDED, {"W": "W2", "b": "b2"}),
        (FLATTEN, {}),
    ],
)
def test_every_term_and_result_is_the_number_that_belongs_in_that_cell(
    api, run, truth, layer, params
):
    arrays = {}
    for name, key in {"x": layer - 1, "y": layer, **params}.items():
        rows = ... if name in params else SAMPLE
        arrays[name], arrays[f"d{name}"] = truth[key].value[rows], truth[key].grad[rows]
    arrays = {name: each.ravel() for name, each in arrays.items()}
    for target in ["y", "dx", *(f"d{name}" for name in params)]:
        size, phase = arrays[target].size, "forward" if target == "y" else "backward"
        indices = [0, size - 1, *rng.integers(size, size=8).tolist()]
        cells = [{"array": target, "index": index} for index in indices]
        reply = api("cells", run=run, layer=layer, phase=phase, sample=SAMPLE, cells=cells)
        for index, worked in zip(indices, reply["workings"], strict=False):
            assert result_of(worked) == pytest.approx(arrays[target][index], abs=1e-9)
            for terms in worked["terms"].values():
                if terms["array"] in arrays and terms["role"] == "value":
                    padded = np.append(arrays[terms["array"]], 0)
                    assert terms["values"] == pytest.approx(padded[terms["cells"]], abs=1e-9)


def test_a_weights_gradient_has_this_samples_products_and_every_samples_share(api, run, truth):
    cells = [
        {"array": "dW", "index": 4}
    ]  # The middle of the first filter, which meets x unshifted.
    (worked,) = api("cells", run=run, layer=0, phase="backward", sample=SAMPLE, cells=cells)[
        "workings"
    ]
    ((_, own, shares),) = [line["tree"] for line in worked["equations"]]
    expected = (truth[-1].value[:, 0] * truth[0].grad[:, 0]).sum((1, 2)).tolist()
    assert worked["terms"][shares]["values"] == pytest.approx(expected, abs=1e-12)
    assert evaluate(own, worked["terms"]) == pytest.approx(expected[SAMPLE], abs=1e-12)


def test_batch_norm_moves_the_running_state_of_the_cells_own_channel(api, run):
    cells = [{"array": "y", "index": 2 * 64 + 9}]
    _, running = api("cells", run=run, layer=BATCH_NORM, phase="forward", cells=cells)["workings"]
    assert result_of(running) == pytest.approx(api("step", run=run)["run"]["running"]["var1"][2])


def test_a_probed_picture_is_worked_as_it_is_predicted(api, run):
    x, cells = rng.random(64).tolist(), [{"array": "y", "index": 70}]
    stages = api("probe", run=run, x=x)["stages"]
    (worked,) = api("cells", run=run, x=x, layer=BATCH_NORM, phase="forward", cells=cells)[
        "workings"
    ]
    assert result_of(worked) == pytest.approx(np.ravel(stages[BATCH_NORM]["output"])[70])
    assert "running_mean" in worked["arrays"]


class Shifted(Layer):
    def forward(self, x):
        self.x = x
        return x[:, 1:] * x[:, :-1]

    def backward(self, dout):
        dx = np.zeros_like(self.x)
        dx[:, 1:] += dout * self.x[:, :-1]
        dx[:, :-1] += dout * self.x[:, 1:]
        return dx


@pytest.mark.parametrize(
    ("layer", "shape"),
    [
        (Shifted(), (3, 5)),
        (Affine(rng.normal(size=(4, 2)), rng.normal(size=2)), (3, 5, 4)),
        (LayerNorm(rng.normal(size=4), rng.normal(size=4)), (3, 5, 4)),
    ],
)
def test_layers_that_slice_or_have_a_row_for_each_token_are_worked_too(layer, shape):
    x = rng.normal(size=shape)
    y = layer.forward(x)
    dy = rng.normal(size=y.shape)
    dx = layer.backward(dy)
    grads = [each.copy() for each in layer.grads]
    taped = TapedPassage(layer, Passage(x, y, dy, grads), 1)
    named = zip((f"d{name}" for name in layer.param_names), grads, strict=True)
    for name, array in {"y": y[1], "dx": dx[1], **dict(named)}.items():
        for index, value in enumerate(array.flat):
            worked = taped.working(name, index)
            assert result_of(worked) == pytest.approx(value)
            assert all(each["array"] or each["axis"] == "n" for each in worked["terms"].values())


def at_indices(tree, arrays, at, sizes):
    """A formula with written indices. A cell outside its array, or between two, is no term."""
    operation, *operands = tree
    if operation == "at":
        array, index = arrays[operands[0]], np.ravel(eval(operands[1], {}, at))
        if len(index) < array.ndim:
            array = array[0]
        inside = ((index >= 0) & (index < array.shape) & (index % 1 == 0)).all()
        return array[tuple(index.astype(int))] if inside else np.nan
    if "_" not in operation:
        return OPERATIONS[operation](*(at_indices(each, arrays, at, sizes) for each in operands))
    kind, letters = operation.split("_")
    places = itertools.product(*(range(sizes[each]) for each in letters))
    terms = [
        at_indices(operands[0], arrays, at | dict(zip(letters, each, strict=True)), sizes)
        for each in places
    ]
    return np.nansum(terms) if kind == "sum" else np.nanmax(terms)


@pytest.mark.parametrize(("stride", "pad"), [(1, 0), (1, 2), (2, 1)])
@pytest.mark.parametrize("kind", [Convolution, Pooling])
def test_the_formulas_with_indices_give_what_the_layers_give(kind, stride, pad):
    x, W, b = (rng.normal(size=shape) for shape in [(2, 2, 5, 5), (2, 2, 3, 3), 2])
    layer = Convolution(W, b, stride, pad) if kind is Convolution else Pooling(3, 3, stride, pad)
    y = layer.forward(x)
    arrays = {"x": x, "W": W, "b": b, "y": y, "dy": rng.normal(size=y.shape)}
    arrays |= {
        "dx": layer.backward(arrays["dy"]),
        **dict(zip(["dW", "db"], layer.grads, strict=False)),
    }
    sizes = dict(zip("nfrckij", [*y.shape, 2, 3, 3], strict=True))
    for formula in indexed_formulas(layer).values():
        for at in rng.integers(2, size=(4, 8)).tolist():
            at = dict(zip("frckijuv", at, strict=True))
            left, right = (
                at_indices(parsed(side), arrays, at, sizes) for side in formula.split(" = ")
            )
            assert left == pytest.approx(right)


def test_a_cell_sees_its_window_and_the_part_of_the_input_behind_that(api, run):
    def cells(shape, *window):
        return np.arange(np.prod(shape)).reshape(shape)[window].ravel().tolist()

    # Row 0 and column 2 of the second map, with windows of 3 at a stride of 2 and then of 1.
    reach = api("reach", run=run, array=POOLING, index=16 + 2)
    assert reach["sees"]["2"] == reach["sees"]["0"] == cells((3, 8, 8), 1, slice(2), slice(3, 6))
    assert reach["sees"]["-1"] == cells((8, 8), slice(3), slice(2, 7))
    assert reach["feeds"] == {"4": cells((4, 3, 3), slice(None), 0, 1)}
    corner = api("reach", run=run, array="W1", index=9)
    assert corner == {
        "sees": {"-1": cells((8, 8), slice(7), slice(7))},
        "feeds": {"0": cells((3, 8, 8), 1)},
    }


@pytest.mark.parametrize(
    ("name", "asked", "said"),
    [
        (
            "cells",
            {"layer": 0, "phase": "forward", "cells": [{"array": "y", "index": 192}]},
            "no cell 192",
        ),
        (
            "cells",
            {"layer": 0, "phase": "forward", "cells": [{"array": "dx", "index": 0}]},
            "no cell 0",
        ),
        (
            "cells",
            {"layer": 8, "phase": "forward", "cells": [{"array": "y", "index": 0}]},
            "8 layers",
        ),
        ("reach", {"array": "W9", "index": 0}, "no cell 0"),
        ("probe", {"x": [0.5]}, "all 64 inputs"),
    ],
)
def test_a_cell_that_the_network_lacks_is_refused(client, run, name, asked, said):
    response = client.post(f"/api/{name}", json={"run": run, **asked})
    assert response.status_code == 422
    assert said in response.text
