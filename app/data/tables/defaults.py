"""A network that suits a table."""

from typing import Any

from ...limits import LIMITS


def affordable_width(width: int, inputs: int, outputs: int) -> int:
    return max(1, min(width, LIMITS.width, (LIMITS.parameters - outputs) // (inputs + outputs + 1)))


def starting_settings(rows: int, inputs: int, outputs: int) -> dict[str, dict[str, Any]]:
    """A spec's `net` and `train`: small enough to read in the diagram, yet large enough to learn.

    The rate is left open, so that it is fitted to this network and follows a change of optimiser.
    """
    width = 4 if rows < 50 else 8 if rows < 2000 else 16
    width = affordable_width(32 if inputs > 50 or outputs > 8 else width, inputs, outputs)
    layers = min(LIMITS.layers, 2 if rows >= 2000 and inputs <= 50 else 1)
    net = {"hidden": [width] * layers, "activation": "tanh", "init": "xavier"}
    batch_size = 10 if rows < 500 else 32 if rows < 20_000 else 64
    return {"net": net, "train": {"optimizer": "adam", "batch_size": batch_size}}
