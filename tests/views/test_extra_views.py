"""The confusion matrix, predicted against true, and the bent grid."""

import numpy as np
import pytest

from nncore import DATASETS


@pytest.fixture
def view(api):
    def ask(name, spec, **params):
        run = api("start", spec=spec)["run"]
        run["params"] |= params
        return api("train", run=run, steps=0, views={"extra": [name]})["extra"][name]

    return ask


def inline(x, t):
    return {"data": {"name": "inline", "x": x, "t": t, "test_share": 0}, "net": {"hidden": []}}


def test_confusion_has_a_row_for_each_true_class_and_a_column_for_each_guess(view):
    spec = inline([[-1], [1], [2], [3]], [0, 0, 0, 1])
    found = view("confusion", spec, W1=[[-1, 1]], b1=[0, 0])
    assert found == {"train": {"rows": 4, "counts": [[1, 2], [0, 1]]}}


def test_confusion_agrees_with_the_accuracy_of_both_splits(api):
    reply = api("start", spec={"data": {"name": "digits"}}, views={"extra": ["confusion"]})
    for name, split in reply["extra"]["confusion"].items():
        assert np.trace(split["counts"]) / split["rows"] == reply["metrics"][f"{name}_accuracy"]
    assert len(reply["extra"]["confusion"]) == 2


def test_classes_past_the_twentieth_share_its_row(view):
    counts = view("confusion", inline([[k] for k in range(25)], list(range(25))))["train"]["counts"]
    assert np.sum(counts, axis=1).tolist() == [1] * 19 + [6]


def test_fit_pairs_each_target_with_its_prediction(view):
    found = view("fit", inline([[1], [2]], [[10], [20]]), W1=[[3]], b1=[1])
    assert found == {"train": {"rows": 2, "true": [10, 20], "predicted": [4, 7]}}


def test_fit_gives_a_tables_target_in_its_own_units(view, client):
    prices = [1000.5 + 37 * row for row in range(40)]
    table = "area,price\n" + "".join(f"{i % 7}.5,{price}\n" for i, price in enumerate(prices))
    spec = client.post("api/tables?name=flats.csv", content=table).json()["spec"]
    found = view("fit", spec)
    assert sorted(found["train"]["true"] + found["test"]["true"]) == pytest.approx(prices)


def test_a_view_that_does_not_suit_the_task_is_null(view):
    assert view("fit", {}) is None
    assert view("confusion", {"data": {"name": "plane"}}) is None


def test_a_layer_of_two_neurons_bends_the_grid_as_its_formula_says(view):
    spec = {"net": {"hidden": [2], "activation": "relu"}}
    panels = view("bending", spec, W1=[[1, 0], [0, 1]], b1=[0, 0])["panels"]
    assert [panel["name"] for panel in panels] == ["Input", "Hidden 1", "Scores"]
    plane, bent = (np.array(panel["points"]) for panel in panels[:2])
    assert bent == pytest.approx(2 * np.maximum(plane, 0) - 1)


def test_a_wide_layer_that_only_turns_the_plane_is_shown_facing_as_the_input_does(view):
    turn, _ = np.linalg.qr(np.random.default_rng(0).standard_normal((5, 2)))
    spec = {"net": {"hidden": [5], "activation": "linear"}}
    plane, turned, _ = view("bending", spec, W1=turn.T.tolist())["panels"]
    assert turned["captured"] == pytest.approx(1)
    assert np.array(turned["points"]) == pytest.approx(np.array(plane["points"]), abs=1e-9)


def test_a_layer_that_ignores_its_input_shrinks_the_grid_to_a_point(view):
    assert not np.any(view("bending", {"net": {"init": "zeros"}})["panels"][1]["points"])


@pytest.mark.parametrize("name", [name for name, each in DATASETS.items() if not each.image])
def test_every_set_but_the_images_has_a_bent_grid_that_fits_its_square(view, name):
    found = view("bending", {"data": {"name": name}, "net": {"hidden": [3, 1], "dropout": 0.2}})
    count = found["lines"] * found["line_points"] + len(found["labels"])
    for panel in found["panels"]:
        assert np.shape(panel["points"]) == (count, 2)
        assert np.abs(panel["points"]).max() == pytest.approx(1)
