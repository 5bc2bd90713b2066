import math

import pytest


@pytest.fixture(autouse=True)
def no_clock(monkeypatch):
    """Trials are then bounded by their work alone, however busy the machine is."""
    monkeypatch.setattr("backprop_lab.diagnosis.trials.MOST_SECONDS", math.inf)
