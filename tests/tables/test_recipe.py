"""Filling, scaling and splitting."""

import numpy as np
import pytest

from backprop_lab.data.tables.source import CACHE, load_table, prepare_table
from backprop_lab.errors import Refusal
from backprop_lab.spec.table import TableSpec
from tests.tables.files import FRUIT, HEADER, spec_of, text_of

PLAIN = text_of([HEADER, *FRUIT])


def prepared(content, test_share=0.25, seed=0, **keys):
    return prepare_table(None, spec_of(content, **keys), test_share, seed)


def test_scaling_is_learned_from_the_training_rows_alone():
    spec, data = prepared(PLAIN)
    length = spec.recipe.features[0]
    train, test = (
        split.x[:, 0] * length.scale + length.center for split in (data.train, data.test)
    )
    assert sorted([*train, *test]) == pytest.approx([row[0] for row in FRUIT])
    assert (length.center, length.scale) == pytest.approx((train.mean(), train.std()))
    spoiled = PLAIN.replace(f"\n{round(test[0], 2)},", "\n1e9,")
    assert spoiled != PLAIN
    assert prepared(spoiled)[0].recipe.features == spec.recipe.features


def test_gaps_are_filled_with_the_mean_and_the_commonest_text():
    content = "size,hue,label\n1,red,a\n3,red,b\n8,tan,a\n4,sky,b\n,,a\n"
    spec, data = prepared(content, test_share=0)
    assert (spec.recipe.features[0].fill, spec.recipe.features[1].fill) == (4, "red")
    assert data.input_names == ["size", "hue = red", "hue = sky", "hue = tan"]
    assert data.train.x[-1].tolist() == [0, 1, 0, 0]


def test_a_category_that_training_never_saw_gives_zeros():
    content = text_of([["hue", "y"], *([f"hue {i}", i / 2] for i in range(12))])
    _, data = prepared(content, roles=["feature", "target"])
    assert data.train.x.sum(axis=1).tolist() == [1] * 9
    assert not data.test.x.any()


def test_each_class_gives_its_share_of_the_test_rows():
    rows = [[i / 7, "rare" if i < 10 else "usual"] for i in range(100)]
    for seed in range(5):
        _, data = prepared(text_of(rows), test_share=0.2, seed=seed)
        assert data.test.t.sum(axis=0).tolist() == [2, 18]


def test_a_number_target_is_scaled_and_can_be_restored():
    spec, data = prepared(PLAIN, test_share=0, roles=["feature", "target", "feature", "feature"])
    target = spec.recipe.target
    assert (data.task, data.train.t.std()) == ("regression", pytest.approx(1))
    assert data.train.t[:, 0] * target.scale + target.center == pytest.approx([r[1] for r in FRUIT])


def test_pixels_share_one_scale_and_make_an_image():
    pixels = np.random.default_rng(0).integers(0, 256, (40, 64))
    pixels[:, 0] = 0
    _, data = prepared(text_of([i % 4, *row] for i, row in enumerate(pixels)), test_share=0)
    assert data.image == (8, 8)
    assert np.array_equal(data.train.x, pixels / 255)


def test_a_stored_recipe_is_kept_until_the_split_changes():
    stored = prepared(PLAIN)[0].model_dump()
    stored["recipe"]["features"][0]["center"] = 99.0
    spec = TableSpec.read(stored)
    assert load_table(spec, 0.25, 0)[0].recipe.features[0].center == 99
    assert load_table(spec, 0.25, 1)[0].recipe.features[0].center == pytest.approx(10, abs=2)


def test_a_recipe_for_other_columns_is_learned_again():
    good = prepared(PLAIN)[0]
    stored = good.model_dump()
    stored["recipe"]["features"][0]["column"] = 77
    assert load_table(TableSpec.read(stored), 0.25, 0)[0] == good


def test_a_forgotten_table_is_asked_for_and_comes_back_the_same():
    spec, data = prepared(PLAIN)
    CACHE.clear()
    with pytest.raises(Refusal) as refused:
        load_table(spec, 0.25, 0)
    assert (refused.value.code, refused.value.status) == ("table_missing", 409)
    with pytest.raises(Refusal, match="isn't the file"):
        prepare_table(PLAIN.encode() + b"\n", spec, 0.25, 0)
    prepare_table(PLAIN.encode(), spec, 0.25, 0)
    assert np.array_equal(load_table(spec, 0.25, 0)[1].train.x, data.train.x)
