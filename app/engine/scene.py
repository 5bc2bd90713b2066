"""What the page needs once for a set-up: the layers, the names and the points to draw."""

from typing import Any

import numpy as np

from nncore.arrays import Array
from nncore.trace import layer_kind, layer_names

from ..data.dataset import Dataset, Split
from .open_run import OpenRun
from .rates import suggested_rates

POINTS_DRAWN = {"train": 2000, "test": 500}


def scene(opened: OpenRun) -> dict[str, Any]:
    data, plane = opened.data, opened.data.plane
    return {
        "layers": layers(opened),
        "loss": layer_kind(opened.network.loss_layer),
        "task": data.task,
        "input_names": data.input_names,
        "output_names": data.output_names,
        "image": data.image,
        "plane": {
            "kind": plane.kind,
            "names": plane.names,
            "extent": plane.extent,
            "captured": plane.captured,
        },
        "target_scale": target_scale(data),
        "train": drawn(data, data.train, POINTS_DRAWN["train"]),
        "test": drawn(data, data.test, POINTS_DRAWN["test"]),
        "rates": suggested_rates(opened.spec, data),
    }


def layers(opened: OpenRun) -> list[dict[str, Any]]:
    network = opened.network
    outputs = network.outputs(opened.data.train.x[:2])
    return [
        {"name": name, "kind": layer_kind(layer), "params": params, "width": output.shape[-1]}
        for name, layer, params, output in zip(
            layer_names(network), network.layers, network.layer_params, outputs, strict=False
        )
    ]


def target_scale(data: Dataset) -> float:
    """The value that is drawn in full colour."""
    return float(abs(data.train.sample(POINTS_DRAWN["train"]).t[:, 0]).max()) or 1.0


def points_of(data: Dataset, x: Array, t: Array) -> Array:
    return data.plane.project(x, t[:, 0] if data.task == "regression" else None)


def drawn(data: Dataset, split: Split, most: int) -> dict[str, Any]:
    """`labels` holds each point's class, or the first of its targets."""
    some = split.sample(most)
    labels = some.t.argmax(axis=1) if data.task == "classification" else some.t[:, 0]
    # Seven digits place a point well enough, and halve the reply.
    points = np.clip(points_of(data, some.x, some.t), -1e38, 1e38).astype(np.float32)
    return {"rows": len(split), "points": points, "labels": labels}
