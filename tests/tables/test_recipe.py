"""Filling, scaling and splitting."""

import numpy as np
import pytest

from backprop_lab.data.tables.source import CACHE, load_table, prepare_table
from backprop_lab.errors import Refusal
from backprop_lab.spec.table import TableSpec, are_among, pack_rows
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


def test_a_missing_number_is_the_mean_and_a_missing_text_is_a_category():
    content = "size,hue,label\n1,red,a\n3,red,b\n8,tan,a\n4,sky,b\n,,a\n"
    spec, data = prepared(content, test_share=0)
    assert spec.recipe.features[0].fill == 4
    assert data.input_names == ["size", "hue = red", "hue = sky", "hue = tan", "hue is missing"]
    assert data.train.x[-1].tolist() == [0, 0, 0, 0, 1]


@pytest.mark.parametrize("numbered", [False, True])
def test_copies_of_a_row_stay_on_one_side_even_under_other_ids(numbered):
    random = np.random.default_rng(0)
    rows = [[*random.normal(size=3).round(2), "ab"[i % 2]] for i in range(50)]
    rows[0][0] = ""
    copies = [[n] * numbered + rows[i] for n, i in enumerate(random.permutation(200) % 50)]
    _, data = prepared(text_of(copies), test_share=0.2, held_out_share=0.1)
    parts = [set(map(bytes, split.x)) for split in (data.train, data.held_out, data.test)]
    assert list(map(len, parts)) == [36, 4, 10]
    assert len(set.union(*parts)) == 50


def test_rows_of_a_few_common_values_are_not_taken_for_copies():
    rows = [["lo" if i % 2 else "hi", "abc"[i % 3], int(i % 6 < 2)] for i in range(120)]
    _, data = prepared(text_of([["level", "group", "y"], *rows]))
    assert len(data.test) == 30
    assert set(map(bytes, data.test.x)) <= set(map(bytes, data.train.x))


def test_a_run_keeps_the_rows_that_it_stored():
    spec, _ = prepared(PLAIN, dropped=[4])
    stored = spec.model_dump()
    stored["recipe"] |= {"test_rows": pack_rows(np.array([2, 25]))}
    data = load_table(TableSpec.read(stored), 0.25, 0)[1]
    assert data.test.file_rows.tolist() == [2, 25]
    assert data.train.file_rows.tolist() == [3, *range(5, 25)]
    stored["recipe"] |= {"test_rows": "AAAA"}
    with pytest.raises(Refusal, match="test rows is damaged"):
        load_table(TableSpec.read(stored), 0.25, 0)


def test_a_million_rows_are_stored_in_under_a_bit_each_before_base64():
    tested = np.random.default_rng(0).random(10**6) < 0.2
    packed = pack_rows(np.flatnonzero(tested))
    assert len(packed) * 6 < 0.85 * 10**6
    assert np.array_equal(are_among(np.arange(10**6), packed), tested)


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
    assert data.image == (1, 8, 8)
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
