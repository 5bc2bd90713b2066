import re
from pathlib import Path

import numpy as np
import pytest

from backprop_lab.setup.choices import choices
from backprop_lab.spec import Spec

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "setup.md").read_text(encoding="utf-8")
MENUS = ["datasets", "activations", "losses", "inits", "optimizers", "schedules"]


def entry(menu, name):
    return next(each for each in choices()[menu] if each["name"] == name)


@pytest.mark.parametrize("menu", MENUS)
def test_every_choice_explains_itself_and_is_in_the_manual(menu):
    for choice in choices()[menu]:
        assert choice["about"].endswith(".")
        assert f"`{choice['name']}`" in MANUAL


def test_the_manual_has_every_key_of_the_spec():
    for section, keys in Spec().model_dump().items():
        assert [key for key in keys if f"`{section}.{key}`" not in MANUAL] == []


def test_the_manual_has_every_part_that_can_be_embedded():
    source = (ROOT / "static" / "setup" / "parts.js").read_text(encoding="utf-8")
    names = re.findall(r'part\("([a-z-]+)"', source)
    manual = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    assert len(names) > 20
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_real_data_carries_its_credit():
    assert "Fisher" in entry("datasets", "iris")["about"]
    assert "Alpaydin" in entry("datasets", "digits")["about"]


def test_the_xor_thumbnail_has_one_class_at_the_top_right_and_bottom_left():
    thumbnail = entry("datasets", "xor")["thumbnail"]
    across, down, label = thumbnail["points"].T
    middle = thumbnail["levels"] / 2
    assert np.mean(((across > middle) == (down > middle)) == label) > 0.95
