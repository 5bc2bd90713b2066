"""A network and a length of training that suit a table."""

import math
from typing import Any

from ...limits import LIMITS

UPDATES = 1500
MOST_UPDATES = 60_000


def starting_settings(rows: int, inputs: int, outputs: int) -> dict[str, dict[str, Any]]:
    """A spec's `net` and `train`: small enough to read in the diagram, yet large enough to learn.

    The rate is left open, so that it is fitted to this network and follows a change of optimiser.
    """
    width = 4 if rows < 50 else 8 if rows < 2000 else 16
    if inputs > 50 or outputs > 8:
        width = 32
    width = max(
        1, min(width, LIMITS.width, (LIMITS.parameters - outputs) // (inputs + outputs + 1))
    )
    layers = min(LIMITS.layers, 2 if rows >= 2000 and inputs <= 50 else 1)
    return {
        "net": {"hidden": [width] * layers, "activation": "tanh", "init": "xavier"},
        "train": {
            "optimizer": "adam",
            "batch_size": 10 if rows < 500 else 32 if rows < 20_000 else 64,
        },
    }


def default_epochs(rows: int, batch_size: int) -> int:
    """Enough updates for a small table, enough epochs for a larger, and seconds for the largest."""
    per_epoch = math.ceil(rows / batch_size)
    return max(1, min(max(30, UPDATES // per_epoch), MOST_UPDATES // per_epoch))
