"""Tables whose columns are named as pixels, as the page writes a folder of pictures."""

import csv
import io
from itertools import product

import numpy as np
import pytest

from backprop_lab.data.tables.preview import preview
from backprop_lab.data.tables.source import add_file, prepare_table
from backprop_lab.spec.table import TableSpec


def table_of(classes, levels, splits):
    _, channels, height, width = levels.shape
    names = ["red", "green", "blue"] if channels == 3 else ["ink"]
    places = product(names, range(1, height + 1), range(1, width + 1))
    text = io.StringIO()
    rows = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    rows.writerow(["class", "file", "split", *("{}_{}_{}".format(*each) for each in places)])
    for i, (name, split) in enumerate(zip(classes, splits, strict=True)):
        rows.writerow([name, f"{name}/{i}.png", split, *levels[i].ravel().tolist()])
    return TableSpec(hash=add_file(text.getvalue().encode("utf-8-sig")))


def noise(count, channels=1):
    return np.random.default_rng(0).integers(20, 200, (count, channels, 4, 6))


def test_colour_keeps_its_layout_and_one_scale_and_the_given_test_rows_are_kept():
    levels = noise(12, channels=3)
    levels[:, 0, 0, 0] = [0, 255] * 6  # This pixel gives the class away, and is a pixel still.
    levels[11] = levels[1]
    read = preview(table_of("ab" * 6, levels, ["train"] * 8 + ["test"] * 4))
    assert not read["guessed"]
    assert read["images"]["pixels"][0].tolist() == levels[0].tolist()
    assert read["spec"]["net"]["layers"][0]["kind"] == "conv"

    data = prepare_table(None, read["table"], 0.5, 0)[1].as_maps
    assert data.test.x == pytest.approx(levels[8:11] / 255)  # The copy joined its original.
    assert len(data.train) == 9


@pytest.mark.parametrize(
    "names",
    [
        ["猫", "a, b", '="x"'],
        ["01", "02", "10"],
        ["0.5", "1.5", "2.25"],
        ["1", "2", "many"],
        ["NA", "null", "-", "?"],
        ["2024-01-01", "2024-06-01"],
        ["A", "a", "B", "b"],
        ["1", "1.0", "$1"],
        ["# one", "Total", "mean"],
    ],
    ids=" ".join,
)
def test_every_folders_name_is_a_class_as_it_is_written(names):
    classes = [name for name in names for _ in range(6)]
    read = preview(table_of(classes, noise(len(classes)), ["train"] * len(classes)))
    assert sorted(read["classes"] or []) == sorted(names)
    assert read["class_counts"] == [6] * len(names)
