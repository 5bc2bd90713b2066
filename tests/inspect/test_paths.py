"""The chain rule's paths through maps and sequences, against complex steps and whole gradients."""

from itertools import pairwise

import numpy as np
import pytest

from backprop_lab.jobs import finish
from nncore.tape import Tape
from nncore.tape.paths import PathFinder
from tests.inspect.maps import SPEC, layers, reference

SAMPLE = 3
NUDGE = 1e-30


def test_a_hop_covers_every_way_between_two_stops_and_the_paths_add_up():
    tape = Tape()
    w = tape.input(3.0)
    a = w * w + w  # 12, with a slope of 7.
    b = 2 * a
    loss = a * b
    stops = np.isin(np.arange(tape.size), [a.ids, b.ids])
    found = finish(PathFinder(loss, stops, stops).strong_paths(int(w.ids), most=10))
    assert {path.slopes for path in found} == {(7, 24), (7, 2, 12)}
    assert sum(path.product for path in found) == 4 * 12 * 7


def test_strong_paths_that_meet_are_listed_before_a_weak_one():
    tape = Tape()
    w = tape.input(1.0)
    a, b, c = 5 * w, 4 * w, 0.1 * w
    met, apart = a + b, 2 * c
    loss = met + apart
    stops = np.isin(np.arange(tape.size), [each.ids for each in (a, b, c, met, apart)])
    found = finish(PathFinder(loss, stops, stops).strong_paths(int(w.ids), most=2))
    assert [path.product for path in found] == [5, 4]


def test_every_hop_through_maps_is_the_slope_between_its_two_cells(api):
    run = api("train", run=api("start", spec=SPEC)["run"], steps=3)["run"]
    batch = api("step", run=run)["batch"]
    truth = reference(run["params"], batch["x"], batch["targets"])
    chain = layers({name: np.array(each) for name, each in run["params"].items()})
    reply = api("paths", run=run, name="W1", index=[1, 0, 1, 1], sample=SAMPLE)
    met = truth[-1].value[SAMPLE, 0]
    assert reply["total"] == pytest.approx(truth["W1"].grad[1, 0, 1, 1])
    assert reply["share"] == pytest.approx(np.sum(met * truth[0].grad[SAMPLE, 1]))
    assert len(reply["paths"]) == 6
    for path in reply["paths"]:
        assert [hop["layer"] for hop in path] == [0, 1, 2, 3, 4, 5, 7, 8]  # Flatten only moves.
        assert path[0]["slope"] == met.flat[path[0]["index"] - 64]
        for here, hop in pairwise(path[:-1]):
            x = truth[here["layer"]].value.astype(complex, order="C")
            x[SAMPLE].flat[here["index"]] += NUDGE * 1j
            for layer in chain[here["layer"] + 1 : hop["layer"] + 1]:
                x = layer(x)
            assert hop["slope"] == pytest.approx(x[SAMPLE].flat[hop["index"]].imag / NUDGE)
        assert path[-1]["slope"] == pytest.approx(truth[7].grad[SAMPLE, path[-2]["index"]])


@pytest.mark.parametrize(
    ("example", "net"),
    [("mnist-cnn", {}), ("names-lstm", {"dropout": 0.3}), ("sort-gpt", {}), ("word2vec", {})],
)
def test_the_samples_paths_add_up_to_the_gradient_that_the_layers_give(api, client, example, net):
    spec = client.get("/api/examples").json()["examples"][example]
    spec = spec | {"net": spec["net"] | net, "train": spec["train"] | {"batch_size": 2}}
    run = api("train", run=api("start", spec=spec)["run"], steps=2)["run"]
    for name, grad in list(api("step", run=run)["grads"].items())[:4]:
        index = [int(k) for k in np.unravel_index(np.abs(grad).argmax(), np.shape(grad))]
        replies = [api("paths", run=run, name=name, index=index, sample=n) for n in (0, 1)]
        assert sum(each["share"] for each in replies) == pytest.approx(np.array(grad)[*index])
        assert any(each["paths"] for each in replies)


def test_of_equal_cells_in_a_window_the_paths_pass_the_first(api):
    listed = [{"kind": "conv", "filters": 1, "size": 1}, {"kind": "pool", "size": 2}]
    run = api("start", spec={"data": {"name": "digits"}, "net": {"layers": listed}})["run"]
    run["params"]["W1"] = [[[[0.0]]]]
    paths = api("paths", run=run, name="b1", index=[0])["paths"]
    corners = {divmod(path[0]["index"], 8) for path in paths}
    assert corners
    assert all(row % 2 == column % 2 == 0 for row, column in corners)
