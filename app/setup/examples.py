"""Networks that are ready to train. Each is an ordinary spec."""

from typing import Any

Example = dict[str, dict[str, Any]]

RELU, POOL = {"kind": "relu"}, {"kind": "pool", "size": 2}
ADAM = {"optimizer": "adam", "batch_size": 20}


def conv(filters: int, size: int, **options: int) -> dict[str, Any]:
    return {"kind": "conv", "filters": filters, "size": size, **options}


EXAMPLES: dict[str, Example] = {
    "spiral": {"data": {"name": "spiral"}},
    "mnist-cnn": {
        "data": {"name": "mnist"},
        "net": {"layers": [conv(8, 5), RELU, POOL, conv(16, 5), RELU, POOL], "init": "he"},
        "train": ADAM | {"lr": 0.004},
    },
}
