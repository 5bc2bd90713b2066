"""What the page chooses for a user who hasn't: a network for the data, and its first weights."""

from typing import NamedTuple

# The sets that the default network learns poorly, and what they bring instead.
NETWORKS: dict[str, dict[str, object]] = {
    "bumps": {"net.hidden": [8, 8], "net.activation": "tanh"},
    "curve": {"net.hidden": [8], "net.activation": "tanh"},
    "digits": {"net.hidden": [32], "net.activation": "relu"},
}


class Start(NamedTuple):
    """N(0, 1) weights multiply a signal's variance by about `gain` × the layer's inputs.

    Once the product over the layers is too great, `init` is the rule to use instead.
    """

    gain: float
    init: str


STARTS = {
    "sigmoid": Start(1 / 16, "xavier"),
    "tanh": Start(1 / 2, "xavier"),
    "sin": Start(1 / 2, "xavier"),
    "linear": Start(1, "xavier"),
}
LIKE_RELU = Start(1 / 2, "he")
