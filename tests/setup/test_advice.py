"""What the sidebar changes along with the user's change."""

import pytest

TABLE = {"data.name": "table", "net.hidden": [16, 16], "train.optimizer": "adam"}
DIGITS = {"data.name": "digits", "net.hidden": [16], "net.activation": "tanh", "net.init": "he"}
WIDE = {"net.hidden": [64, 64], "net.activation": "relu"}


@pytest.mark.parametrize(
    ("before", "change", "settings", "notes"),
    [
        ({}, {"net.hidden": [5]}, {"net.hidden": [5]}, []),
        ({}, {"data.name": "digits"}, DIGITS, ["comes with", "He's"]),
        (DIGITS, {"data.name": "xor"}, {"data.name": "xor"}, ["N(0, 1) again"]),
        (
            {"net.hidden": [3]},
            {"data.name": "curve"},
            {"net.hidden": [3], "data.name": "curve"},
            [],
        ),
        ({}, WIDE, WIDE | {"net.init": "he"}, ["He's"]),
        ({"net.init": "small"}, WIDE, WIDE | {"net.init": "small"}, []),
        # 2-496-496-3 has 249,491 parameters, and with 497 it would have 250,491.
        (
            {"net.init": "xavier"},
            {"net.hidden": [512, 512]},
            {"net.init": "xavier", "net.hidden": [496, 496]},
            ["496 neurons"],
        ),
        (TABLE, {"data.name": "xor"}, {"data.name": "xor"}, []),
        (
            TABLE | {"train.lr": 0.02},
            {"data.name": "xor"},
            {"data.name": "xor", "train.lr": 0.02, "train.optimizer": "adam"},
            [],
        ),
    ],
)
def test_a_change_brings_what_the_new_run_needs(api, before, change, settings, notes):
    advice = api("advise", before=before, wanted=before | change, ends={"inputs": 4, "outputs": 2})
    assert advice["settings"] == settings
    assert all(part in note for part, note in zip(notes, advice["notes"], strict=True))


@pytest.mark.parametrize(
    ("net", "cure"),
    [
        ({}, None),
        ({"init": "zeros"}, {"net.init": "he"}),
        ({"init": "zeros", "hidden": []}, None),
        ({"hidden": [4] * 4}, {"net.activation": "tanh"}),
        ({"hidden": [64, 64], "activation": "relu"}, {"net.init": "he"}),
        ({"slip": "cut_link"}, {"net.slip": None}),
    ],
)
def test_a_network_that_is_unlikely_to_learn_is_offered_a_cure(api, net, cure):
    doubt = api("start", spec={"net": net}, views={"scene": True})["scene"]["doubt"]
    assert (doubt and doubt["cure"]) == cure
