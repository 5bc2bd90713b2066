"""The scripts that the Your code page offers each have the mistake that it promises."""

from pathlib import Path

import pytest

from backprop_lab.cli.timeout import within
from backprop_lab.user_code.checking import check_file

EXAMPLES = Path(__file__).parents[2] / "static/editor/examples"


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("sine", "dz = da * a * (1 + a)"),
        ("softmax", "db2 = ds.mean(axis=0)"),
        ("rnn", "dh = dz @ Wh"),
    ],
)
def test_an_example_has_one_wrong_line(name, line):
    report = check_file(EXAMPLES / f"{name}.py", within)
    assert [finding["code"] for finding in report["findings"]] == [line]
