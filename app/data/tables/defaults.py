"""A network that suits a table."""

from typing import Any

from ...limits import LIMITS


def affordable_width(width: int, inputs: int, outputs: int) -> int:
    return max(1, min(width, LIMITS.width, (LIMITS.parameters - outputs) // (inputs + outputs + 1)))


def convolutions(side: int, outputs: int) -> list[dict[str, Any]]:
    """Blocks that halve the maps, until they are small and the last Affine is affordable."""
    layers: list[dict[str, Any]] = []
    filters = 8
    while side > 1 and (side > 7 or not layers or 32 * side**2 * outputs > LIMITS.parameters):
        conv = {"kind": "conv", "filters": filters, "size": 3, "pad": 1}
        layers += conv, {"kind": "relu"}, {"kind": "pool", "size": 2}
        side, filters = side // 2, 16
    return layers


def starting_settings(
    rows: int, inputs: int, outputs: int, image: tuple[int, int, int] | None = None
) -> dict[str, dict[str, Any]]:
    """A spec's `net` and `train`: small enough to read in the diagram, yet large enough to learn.

    The rate is left open, so that it is fitted to this network and follows a change of optimiser.
    """
    width = 4 if rows < 50 else 8 if rows < 2000 else 16
    width = affordable_width(32 if inputs > 50 or outputs > 8 else width, inputs, outputs)
    layers = min(LIMITS.layers, 2 if rows >= 2000 and inputs <= 50 else 1)
    net = {"hidden": [width] * layers, "activation": "tanh", "init": "xavier"}
    if image:
        net = {"layers": convolutions(min(image[1:]), outputs), "init": "he"}
    batch_size = 10 if rows < 500 else 32 if rows < 20_000 else 64
    return {"net": net, "train": {"optimizer": "adam", "batch_size": batch_size}}
