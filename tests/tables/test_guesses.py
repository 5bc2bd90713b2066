"""The first guess at roles and task."""

import numpy as np
import pytest

from backprop_lab.data.tables.preview import preview
from backprop_lab.errors import Refusal
from tests.tables.files import each, read, spec_of, text_of

N = 60
RANDOM = np.random.default_rng(0)
A, B, C = RANDOM.normal(size=(3, N)).round(2)
CODES = RANDOM.integers(1, 4, N)


def table(columns, header=True):
    rows = list(zip(*columns.values(), strict=True))
    return text_of([list(columns)] * header + rows)


def target_of(content):
    report = read(content)
    return each(report, "name")[each(report, "role").index("target")], report["task"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("CustomerID", RANDOM.permutation(5000)[:N]),
        ("store_id", CODES),
        ("userid", RANDOM.permutation(5000)[:N]),
        ("identifier", RANDOM.permutation(5000)[:N]),
        ("subject#", np.arange(N) // 3),
        ("patient", np.arange(N) // 3),
        ("编号", range(1, N + 1)),
        ("", range(N)),
        ("case", RANDOM.permutation(N) + 1),
        ("Zip code", RANDOM.integers(10_000, 10_020, N)),
        ("who", [f"guest {i}" for i in range(N)]),
        ("Surname", [f"family {i % 25}" for i in range(N)]),
        ("when", [f"{1 + i % 3}/4/2024" for i in range(N)]),
        ("seen", [f"2024-04-0{1 + i % 3} 10:30:00" for i in range(N)]),
        ("year", 2006 + CODES),
        ("blank", [""] * N),
    ],
)
def test_ids_names_and_dates_are_not_features(name, values):
    report = read(table({"a": A, name: values, "b": B, "label": CODES}))
    assert each(report, "role") == ["feature", "ignored", "feature", "target"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("acid", C),
        ("paid", CODES),
        ("student", CODES % 2),
        ("income", RANDOM.permutation(90_000)[:N]),
        ("years at work", CODES),
        ("room number", CODES),
        ("up to date", CODES % 2),
        ("town", [f"town {i % 6}" for i in range(N)]),
    ],
)
def test_measurements_that_resemble_them_are_features(name, values):
    assert each(read(table({name: values, "a": A, "label": CODES})), "role")[0] == "feature"


def test_an_x_that_counts_is_a_feature_when_there_is_no_other():
    assert each(read(table({"x": range(N), "y": A})), "role") == ["feature", "target"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (table({"a": A, "b": B, "c": C}), ("c", "regression")),
        (table({"a": A, "Survived": CODES % 2, "port": CODES}), ("Survived", "classification")),
        (table({"x": A, "y": B, "arm": CODES}), ("arm", "classification")),
        (table({"price": A, "rooms": CODES, "b": B}), ("price", "regression")),
        (table({"k": CODES, "a": A, "b": B}, header=False), ("Column 1", "classification")),
        (table({"k": sorted(CODES), "a": A, "b": B}), ("k", "classification")),
        (table({"season": [*sorted(CODES[1:]), 1], "a": A, "b": B}), ("b", "regression")),
        (table({"a": A, "house_value": B, "zone": CODES}), ("house_value", "regression")),
        (table({"a": A, "salary": B, "bought": CODES % 2}), ("bought", "classification")),
        (
            table({"party": CODES, "a": A, "vote": "yn?" * 20}, header=False),
            ("Column 1", "classification"),
        ),
        (table({"a": A, "b": B, "id": range(N)}), ("b", "regression")),
        (table({"a": A, "rings": RANDOM.integers(1, 30, N)}), ("rings", "regression")),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)
def test_the_target_is_guessed_from_names_and_values(content, expected):
    assert target_of(content) == expected


def test_a_second_target_is_not_a_feature():
    content = table({"X1": A, "Y1": B, "Y2": C})
    assert each(read(content, "Y1"), "role") == ["feature", "target", "ignored"]


def test_a_target_is_a_name_or_else_a_position():
    content = table({"a": A, "1": B, "Sale Price": C})
    positions = [each(read(content, name), "role").index("target") for name in ("1", "3", "a")]
    assert positions == [1, 2, 0]
    assert each(read(content, "sale_price"), "role")[2] == "target"
    with pytest.raises(Refusal, match=r"no column 'd'.*'a', '1', 'Sale Price'"):
        read(content, "d")


def test_numbered_classes_are_named_without_a_point_and_in_order():
    report = read(table({"a": A, "label": [float(i % 12) for i in range(N)]}))
    assert report["classes"] == [str(k) for k in range(12)]


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"roles": ["ignored", "ignored", "target"]}, "No column is a feature"),
        ({"roles": ["feature", "target", "feature"]}, "is always 'k'"),
        ({"task": "regression"}, "holds text"),
    ],
)
def test_choices_that_cannot_be_learned_from_are_explained(choices, cause):
    content = table({"a": A, "same": "k" * N, "label": ["yes", "no"] * (N // 2)})
    report = preview(spec_of(content, **choices))
    assert report["spec"] is None
    assert cause in report["problem"]["message"]


def test_wavelengths_can_name_the_columns():
    report = read(table({400: A, 410: B, 425: C, "kind": "pq" * (N // 2)}))
    assert (report["rows"], each(report, "name")) == (N, ["400", "410", "425", "kind"])


@pytest.mark.parametrize(
    "preamble",
    [
        f"{N},3,ash,elm\n",
        "% Trees, as measured, in May\n",
        "@relation trees\n@attribute a real\n@attribute kind {1,2,3,4}\n@data\n",
    ],
)
def test_a_preamble_is_neither_a_header_nor_data(preamble):
    report = read(preamble + table({"a": A, "b": B, "c": C, "k": CODES}, header=False))
    assert (report["rows"], each(report, "missing")) == (N, [0] * 4)
    assert each(report, "name") == [f"Column {n}" for n in (1, 2, 3, 4)]
