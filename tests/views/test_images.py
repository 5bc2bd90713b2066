"""The images that are still wrong, and the pad."""

import numpy as np
import pytest

from backprop_lab.data.drawing import drawn_like
from nncore import load_data
from tests import reference
from tests.strokes import written

DENSE = {"data": {"name": "mnist"}, "net": {"hidden": [8], "activation": "tanh", "init": "xavier"}}


@pytest.fixture(scope="module")
def mnist():
    x, t = load_data("mnist")
    return x.reshape(-1, 1, 28, 28), t


def extent(image):
    return [np.ptp(places) + 1 for places in np.nonzero(image > 0.3)]


@pytest.mark.parametrize("digit", range(10))
def test_a_drawing_fills_a_box_of_20_and_has_its_mass_in_the_middle(mnist, digit):
    (image,) = drawn_like(written(digit, 0.3, (0.6, 0.1)), mnist[0][:200])
    assert max(extent(image)) == pytest.approx(20, abs=1)
    mass = [np.average(places, weights=image) for places in np.indices(image.shape)]
    assert mass == pytest.approx([13.5, 13.5], abs=0.1)
    assert (image.min(), image.max()) == (0, 1)


def test_a_drawing_keeps_its_aspect_and_takes_the_datas_own_ink_and_paper(mnist):
    flat = [[(0.1, 0.1), (0.9, 0.1), (0.9, 0.4), (0.1, 0.4), (0.1, 0.1)]]
    (usual,) = drawn_like(flat, mnist[0][:200])
    assert extent(usual) == pytest.approx([9, 20], abs=1)
    on_white = np.repeat(0.9 - 0.8 * mnist[0][:200], 3, axis=1)
    assert drawn_like(flat, on_white) == pytest.approx(np.stack([0.9 - 0.8 * usual] * 3))


@pytest.mark.slow
def test_a_trained_mnist_cnn_reads_drawn_digits_of_any_size_and_place(api, client):
    run = api("start", spec=client.get("api/examples").json()["examples"]["mnist-cnn"])["run"]
    while run["step"] < 400:
        run = api("train", run=run, steps=400 - run["step"])["run"]
    for size, corner in [(1, (0, 0)), (0.25, (0.7, 0.05))]:
        read = [api("images/read", run=run, strokes=written(k, size, corner)) for k in range(10)]
        assert sum(each["guess"] == str(k) for k, each in enumerate(read)) >= 9


def test_the_wrong_images_are_those_that_a_plain_forward_pass_gets_wrong(api, mnist):
    run = api("train", run=api("start", spec=DENSE)["run"], steps=100)["run"]
    x, t = (each[5000:] for each in mnist)
    params = {name: np.array(values) for name, values in run["params"].items()}
    guesses = reference.through(reference.layers(params, "tanh"), x.reshape(1000, -1)).argmax(1)
    # The first of each class come first, then the second of each, and so on.
    wrong = sorted(np.flatnonzero(guesses != t), key=lambda row: (t[:row] == t[row]).sum())

    found = api("images/wrong", run=run)
    assert (found["split"], found["wrong"], found["rows"]) == ("test", len(wrong), 1000)
    assert found["shown"] == [
        {"row": row, "truth": str(t[row]), "guess": str(guesses[row])} for row in wrong[:40]
    ]
    read = api("images/read", run=run, row=int(wrong[0]))
    assert read["x"] == x[wrong[0]].ravel().tolist()
    assert (read["truth"], read["guess"]) == (str(t[wrong[0]]), str(guesses[wrong[0]]))


def test_a_dot_is_read_and_what_cannot_be_is_refused(api, refusal):
    run = api("start", spec={"data": {"name": "digits", "test_share": 0}})["run"]
    assert max(api("images/read", run=run, strokes=[[[0.5, 0.5]]])["x"]) > 0
    assert api("images/wrong", run=run)["split"] == "train"
    assert "at most 1,000 points" in refusal("images/read", run=run, strokes=[[[0, 0]] * 1001])
    assert "isn't images" in refusal("images/wrong", run=api("start", spec={})["run"])
