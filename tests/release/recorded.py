"""The release's files, and how today's results are compared with what it showed."""

import base64
import json
from pathlib import Path

import numpy as np
import pytest

FIXTURES = Path(__file__).with_name("format-1")
MANUAL = Path(__file__).with_name("manual")
LESSONS = FIXTURES / "lessons"
OWN_MODEL = MANUAL / "examples" / "two_layer_net.py"
# Another processor may round differently, so whatever is worked out again gets this tolerance.
DRIFT = 1e-7
RUN_KEYS = ("format", "spec", "step", "epoch", "position", "params", "optimizer")


def read(name):
    return json.loads((FIXTURES / f"{name}.json").read_bytes())


def names_in(folder):
    return sorted({path.name.split(".")[0] for path in (FIXTURES / folder).glob("*.json")})


def saved_file(name):
    return FIXTURES / "runs" / f"{name}.json"


RUNS = names_in("runs")
LINKS = names_in("links")


def unpacked(value):
    if isinstance(value, dict) and "float64" in value:
        numbers = np.frombuffer(base64.b64decode(value["float64"]), dtype="<f8")
        return numbers.reshape(value["shape"]).tolist()
    return value


def assert_matches(today, released, within=0, path="value"):
    """`today` holds all that `released` does. A later release may add keys."""
    today, released = unpacked(today), unpacked(released)
    if isinstance(released, dict):
        assert isinstance(today, dict), path
        for key, each in released.items():
            assert_matches(today.get(key), each, within, f"{path}.{key}")
    elif isinstance(released, list):
        assert isinstance(today, list), path
        assert len(today) == len(released), path
        for i, each in enumerate(released):
            assert_matches(today[i], each, within, f"{path}[{i}]")
    elif type(released) in (int, float):
        assert today == pytest.approx(released, rel=within, abs=within / 100), path
    else:
        assert today == released, path


def assert_holds_the_moment(saved, shown, link=False):
    """A saved file has the release's run exactly, with its stage and its past."""
    assert_matches(saved, shown["run"])
    assert saved["cursor"] == shown["cursor"]
    assert_matches(saved["history"]["changes"], shown["changes"])
    # A link has curves only if a replay meets its weights, which depends on the processor.
    if not link or saved["history"]["checkpoints"][0]["step"] < saved["step"]:
        assert_matches(saved["history"]["curves"], shown["curves"], DRIFT if link else 0)
