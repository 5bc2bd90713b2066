"""The sets that the default network learns poorly, and what the page gives them instead."""

NETWORKS: dict[str, dict[str, object]] = {
    "bumps": {"net.hidden": [8], "net.activation": "tanh"},
    "curve": {"net.hidden": [8], "net.activation": "tanh"},
    "iris": {"net.hidden": [8]},
    "digits": {"net.hidden": [16], "net.activation": "tanh"},
}
