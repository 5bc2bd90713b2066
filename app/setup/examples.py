"""Networks that are ready to train. Each is an ordinary spec."""

from typing import Any

Example = dict[str, dict[str, Any]]

RELU, POOL = {"kind": "relu"}, {"kind": "pool", "size": 2}
DIGIT_READER = [
    *({"kind": "conv", "filters": 8, "size": 5}, RELU, POOL),
    *({"kind": "conv", "filters": 16, "size": 5}, RELU, POOL),
]


LAYER_NORM = {"kind": "layer_norm"}


def embedding(size: int) -> dict[str, Any]:
    return {"kind": "embedding", "size": size}


def gpt(width: int, heads: int) -> list[dict[str, Any]]:
    block = {"kind": "transformer", "heads": heads, "size": 4 * width}
    return [embedding(width), {"kind": "positions"}, block, LAYER_NORM]


def on_text(data: dict[str, Any], layers: list[dict[str, Any]], **train: Any) -> Example:
    net = {"layers": layers, "init": "xavier"}
    return {"data": data, "net": net, "train": {"optimizer": "adam", "batch_size": 16} | train}


def on_names(*layers: dict[str, Any], lr: float) -> Example:
    return on_text({"name": "names"}, list(layers), lr=lr, clip=1.0)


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
    "word2vec": on_text(
        {"name": "sentences", "window": 2}, [embedding(8), {"kind": "average"}], lr=0.01
    ),
    "word2vec-sentence": on_text(
        {
            "name": "text",
            "text": "you say goodbye and i say hello .",
            "by": "words",
            "window": 1,
            "test_share": 0.0,
        },
        [embedding(5), {"kind": "average"}],
        lr=0.02,
    ),
    "names-rnn": on_names(embedding(16), {"kind": "rnn", "size": 48}, lr=0.003),
    "names-lstm": on_names(embedding(16), {"kind": "lstm", "size": 48}, lr=0.005),
    "sort-gpt": on_text({"name": "sorting"}, gpt(32, heads=2), lr=0.002, clip=1.0),
    "names-gpt": on_names(*gpt(32, heads=2), lr=0.003),
}
