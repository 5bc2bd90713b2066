"""The prediction, and each neuron's value, over the plane, as bytes for the page to colour."""

from typing import NotRequired

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from nncore import Network
from nncore.arrays import Array

from ..jobs import Job
from ..memory import reserve
from ..wire import PACKED_FROM, ByteArray, WireArray
from .description import weights_by_place
from .open_run import OpenRun
from .scene import target_scale
from .sizes import BYTES_PER_VALUE, PRODUCTS_PER_SLICE

# Each is one more than a multiple of 6, so that every 2nd, 3rd or 6th point spans the plane.
GRID_SIZES = (97, 73, 49, 37, 25, 19, 13)
PRODUCTS_PER_PICTURE = 200_000_000
BYTES_PER_LAYER = 24_000
MOST_CLASSES_DRAWN = 12


class Picture(TypedDict):
    regions: ByteArray
    """(outputs, size, size): each class's probability, or the value over `target_scale`."""
    neurons: NotRequired[dict[str, ByteArray]]
    """Heat maps, by a layer's index, or −1 for the inputs."""
    curve: NotRequired[WireArray]
    """With one input, the predicted value along it."""


class Rounded(TypedDict):
    """An array as exactly as colour shows it."""

    levels: ByteArray
    scale: float
    """The size of its largest number."""


def signed_bytes(values: Array, scale: Array | float) -> NDArray[np.uint8]:
    """128 stands for 0, and 1 and 255 for −scale and scale. An overflow is drawn as 0."""
    levels = np.minimum(np.maximum(values * (127 / scale), -127), 127) + 128.5
    levels[np.isnan(levels)] = 128
    return levels.astype(np.uint8)


def drawn_params(params: dict[str, Array]) -> dict[str, Array | Rounded]:
    """A large array is drawn as an image, and a small one may be shown in digits."""
    return {
        name: rounded(array) if array.size >= PACKED_FROM else array
        for name, array in params.items()
    }


def rounded(array: Array) -> Rounded:
    scale = float(max(array.max(), -array.min())) or 1.0
    return {"levels": (array / scale * 127 + 128.5).astype(np.uint8), "scale": scale}


def column_ends(network: Network) -> list[int]:
    """The last layer of each column of the diagram, where a layer with weights begins one."""
    starts = weights_by_place(network)
    return [*(start - 1 for start in starts if start), len(network.chain) - 1]


def heat_maps(values: Array, size: int) -> NDArray[np.uint8]:
    """A map for each neuron, coarser in a wide layer. Full colour is ±1, or its largest value."""
    width = values.shape[1]
    spanning = [k for k in (2, 3, 4, 6, 12) if (size - 1) % k == 0]
    fitting = (k for k in spanning if width * (size // k + 1) ** 2 <= BYTES_PER_LAYER)
    skip = next(fitting, spanning[-1])
    maps = np.ascontiguousarray(
        values.reshape(size, size, width)[::skip, ::skip].transpose(2, 0, 1)
    )
    return signed_bytes(maps, np.maximum(np.abs(maps).max(axis=(1, 2), keepdims=True), 1))


def picture(opened: OpenRun, most: int, *, neurons: bool = True) -> Job[Picture]:
    """The network over a grid of at most `most` points a side."""
    network, data = opened.network, opened.data
    # Every input and neuron is held for the whole grid, which bounds it where parameters are few.
    values = data.train.x.shape[1] + opened.cost.neurons
    cost = max(network.flat.size + 200 * len(data.output_names), 40 * values)
    affordable = (n for n in GRID_SIZES if n <= most and n * n * cost <= PRODUCTS_PER_PICTURE)
    size = next(affordable, GRID_SIZES[-1])
    reserve("picture", BYTES_PER_VALUE * size * size * values)
    x, ends = data.plane.grid(size), column_ends(network)
    rows = max(size, PRODUCTS_PER_SLICE // cost)
    blocks = []
    for start in range(0, len(x), rows):
        if start:
            yield
        outputs = network.outputs(x[start : start + rows])
        blocks.append([outputs[end] for end in ends])
    columns = dict(zip(ends, map(np.concatenate, zip(*blocks, strict=True)), strict=True))

    y = network.loss_layer.predict(columns[ends[-1]])
    classified = data.task == "classification"
    result: Picture = {"regions": regions(y, size, 1 if classified else target_scale(data))}
    if data.plane.kind == "line" and not classified:
        result["curve"] = np.nan_to_num(y[:size, 0])
    if neurons:
        shown = columns if data.image else {-1: x, **columns}
        result["neurons"] = {str(end): heat_maps(values, size) for end, values in shown.items()}
    return result


def regions(y: Array, size: int, scale: float) -> NDArray[np.uint8]:
    """Class colours repeat after 12, so later classes are folded onto the first 12."""
    folded = y[:, :MOST_CLASSES_DRAWN].copy()
    for start in range(MOST_CLASSES_DRAWN, y.shape[1], MOST_CLASSES_DRAWN):
        more = y[:, start : start + MOST_CLASSES_DRAWN]
        folded[:, : more.shape[1]] = np.maximum(folded[:, : more.shape[1]], more)
    return signed_bytes(folded.T.reshape(-1, size, size), scale)
