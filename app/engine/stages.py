"""The stages of one update. Each has an id, and its title is only for reading."""

from typing import Literal

from typing_extensions import TypedDict

from nncore import Network
from nncore.messages import say
from nncore.trace import layer_names

FIRST_STAGE = "batch"


class Stage(TypedDict):
    id: str
    """Such as `forward.affine_1`. It stays the same when dropout adds stages around it."""
    phase: Literal["batch", "forward", "backward", "update"]
    layer: int
    """Its place among the layers. The loss comes one past the last, and −1 is none."""
    label: str
    title: str


def stages_of(network: Network) -> list[Stage]:
    names = layer_names(network)

    def whole(phase: Literal["batch", "update"]) -> Stage:
        title = say(f"stages.whole_{phase}")
        return {"id": phase, "phase": phase, "layer": -1, "label": title, "title": title}

    def through(phase: Literal["forward", "backward"], layer: int) -> Stage:
        label = names[layer]
        key = label.lower().replace(" ", "_") if layer < len(network.chain) else "loss"
        return {
            "id": f"{phase}.{key}",
            "phase": phase,
            "layer": layer,
            "label": label,
            "title": say(f"stages.through_{phase}", layer=label),
        }

    layers = range(len(names))
    return [
        whole("batch"),
        *(through("forward", layer) for layer in layers),
        *(through("backward", layer) for layer in reversed(layers)),
        whole("update"),
    ]
