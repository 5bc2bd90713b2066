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
        ("booked", 20240100 + RANDOM.integers(1, 29, N)),
        ("userid", RANDOM.permutation(5000)[:N]),
        ("identifier", RANDOM.permutation(5000)[:N]),
        ("subject#", np.arange(N) // 3),
        ("patient", np.arange(N) // 3),
        ("编号", range(1, N + 1)),
        ("", range(N)),
        ("no", range(2001, 2001 + N)),
        ("ref", range(1001, 1001 + N)),
        ("case", RANDOM.permutation(N) + 1),
        ("Zip code", RANDOM.integers(10_000, 10_020, N)),
        ("who", [f"guest {i}" for i in range(N)]),
        ("Surname", [f"family {i % 25}" for i in range(N)]),
        ("when", [f"{1 + i % 3}/4/2024" for i in range(N)]),
        ("seen", [f"2024-04-0{1 + i % 3} 10:30:00" for i in range(N)]),
        ("timestamp", 1_700_000_000 + RANDOM.integers(10**6, size=N)),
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
        ("paid", CODES[::-1]),
        ("student", CODES % 2),
        ("amount_paid", RANDOM.permutation(90_000)[:N]),
        ("has_phone", ["yes", "no", "no"] * (N // 3)),
        ("email", CODES % 2),
        ("store_id", np.arange(N) % 4),
        ("year", 2000 + RANDOM.integers(24, size=N)),
        ("year", range(1960, 1960 + N)),
        ("built", 1900 + np.arange(N) * 7 % N),
        ("date", ["dried", "fresh", "fresh", "stuffed"] * (N // 4)),
        ("days to date", 2000 * np.exp(C)),
        ("name", ["Ann", "Bo", "Cy", "Di"] * (N // 4)),
        ("smoker", ["Yes", *[""] * 29] * 2),
        ("income", RANDOM.permutation(90_000)[:N]),
        ("years at work", CODES[::-1]),
        ("room number", CODES[::-1]),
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
        (table({"MSSubClass": CODES, "SalePrice": A, "b": B}), ("SalePrice", "regression")),
        (table({"survived": CODES % 2, "class": CODES, "a": A}), ("survived", "classification")),
        (table({"a": A, "rings": RANDOM.integers(1, 30, N)}), ("rings", "regression")),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)
def test_the_target_is_guessed_from_names_and_values(content, expected):
    assert target_of(content) == expected


@pytest.mark.parametrize("header", [True, False])
def test_a_pictures_target_is_not_its_last_pixel(header):
    pixels = RANDOM.integers(0, 256, (64, N)) * (RANDOM.random((64, N)) < 0.5)
    pixels[-1] = [0] * (N - 2) + [255] * 2
    columns = {"shape": CODES} | {f"p{i}": column for i, column in enumerate(pixels)}
    assert each(read(table(columns, header)), "role")[0] == "target"


@pytest.mark.parametrize(
    ("names", "chosen", "guessed"),
    [
        (["a", "b", "c"], None, True),
        (["a", "b", "price"], None, True),
        (["class", "b", "survived"], None, True),
        (["a", "b", "c"], "b", False),
        (["a", "Target", "price"], None, False),
        (["label", "b", "c"], None, False),
    ],
)
def test_a_target_is_called_a_guess_unless_it_is_chosen_or_plain(names, chosen, guessed):
    assert read(table(dict(zip(names, [CODES, A, B], strict=True))), chosen)["guessed"] is guessed


@pytest.mark.parametrize(
    ("target", "copy"),
    [
        (CODES % 2, np.where(CODES % 2, "yes", "no")),
        (np.array(["ash", "elm", "oak"])[CODES - 1], 7 - CODES),
        (CODES, ["", *(f"kind {code}" for code in CODES[1:])]),
        (1000 * A, (920 * A + 5).round()),
    ],
)
def test_a_column_that_renames_the_target_is_left_out_with_the_reason(target, copy):
    report = read(table({"b": B, "again": copy, "wanted": target}), "wanted")
    assert each(report, "role") == ["feature", "ignored", "target"]
    assert report["columns"][1]["reason"] == "a copy of the target"


@pytest.mark.parametrize(
    ("target", "feature"),
    [(CODES % 2, [1 - CODES[0] % 2, *CODES[1:] % 2]), (CODES % 2, CODES), (A, A + C / 20)],
)
def test_a_column_that_only_predicts_the_target_well_is_kept(target, feature):
    report = read(table({"b": B, "good": feature, "wanted": target}), "wanted")
    assert each(report, "role") == ["feature", "feature", "target"]


def test_a_lone_feature_may_give_the_target_exactly():
    assert each(read(table({"C": A, "F": 1.8 * A + 32})), "role") == ["feature", "target"]


def test_the_preview_shows_the_foot_and_an_outlying_row_which_can_be_dropped():
    content = table({"a": [*A[:30], 500, *A[31:]], "b": B, "kind": [*CODES[:30], 9, *CODES[31:]]})
    report = read(content)
    assert report["outlying"] == [32]
    shown = dict(zip(report["row_numbers"], report["cells"], strict=True))
    assert (float(shown[32][0]), float(shown[N + 1][0])) == (500, A[-1])
    after = preview(spec_of(content, dropped=[32]))
    assert (after["rows"], after["outlying"], after["classes"]) == (N - 1, [], ["1", "2", "3"])
    assert after["columns"][0]["mean"] == pytest.approx(np.delete(A, 30).mean())
    assert 32 in after["row_numbers"]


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
