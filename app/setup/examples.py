"""Networks that are ready to train. Each is an ordinary spec."""

from typing import Any

Example = dict[str, dict[str, Any]]

RELU, POOL = {"kind": "relu"}, {"kind": "pool", "size": 2}
DIGIT_READER = [
    *({"kind": "conv", "filters": 8, "size": 5}, RELU, POOL),
    *({"kind": "conv", "filters": 16, "size": 5}, RELU, POOL),
]


def tanh(*hidden: int) -> dict[str, Any]:
    return {"hidden": list(hidden), "activation": "tanh"}


def on(data: str, net: dict[str, Any] | None = None, **train: Any) -> Example:
    sections = {"data": {"name": data}, "net": net or {}, "train": train}
    return {name: keys for name, keys in sections.items() if keys}


EXAMPLES: dict[str, Example] = {
    **{name: on(name) for name in ("spiral", "circle", "gaussians", "moons", "plane")},
    "xor": on("xor", tanh(8)),
    "bumps": on("bumps", tanh(8)),
    "curve": on("curve", tanh(8)),
    "iris": on("iris", {"hidden": [8], "init": "he"}),
    "digits": on("digits", tanh(16) | {"init": "he"}),
    "digits-cnn": on(
        "digits",
        {"layers": [{"kind": "conv", "filters": 8, "size": 3, "pad": 1}, RELU, POOL], "init": "he"},
        optimizer="adam",
        lr=0.01,
    ),
    "mnist": on(
        "mnist",
        {"hidden": [32], "activation": "relu", "init": "he"},
        optimizer="adam",
        lr=0.002,
        batch_size=20,
    ),
    # At a constant rate, its test accuracy wanders by a point or two from one moment to the next.
    "mnist-cnn": on(
        "mnist",
        {"layers": DIGIT_READER, "init": "he"},
        optimizer="adam",
        lr=0.005,
        batch_size=20,
        schedule="step",
        period=400,
    ),
}
