"""What the diagram lights around a cell: what it sees in the layers before, and what it feeds."""

from collections.abc import Iterator

import numpy as np
from typing_extensions import TypedDict

from nncore.arrays import Array, Indices
from nncore.embedding import Embedding
from nncore.layers import Layer
from nncore.messages import say
from nncore.tape import Tape
from nncore.tape.reach import fed_by, read_by
from nncore.tape.working import readers
from nncore.trace import has_slope

from ..engine.open_run import OpenRun
from ..errors import Refusal
from ..jobs import Job
from ..schema import quoted
from .cells import MOST_NUMBERS
from .layer_tape import CANNOT_FOLLOW, LayerTape

Places = dict[str, list[int]]
"""Cells of a flattened sample, by a layer's place; or of a parameter, by its name."""


class Reach(TypedDict):
    sees: Places
    """An array that is seen whole is left out."""
    feeds: Places
    """In the layer that reads the cell, so these are where its gradient comes from."""


def tape_of(layer: Layer, x: Array) -> LayerTape | None:
    """None for a user's layer, and for an Embedding, where the tokens decide what is read."""
    try:
        return (
            None
            if hasattr(layer, "wrapped") or isinstance(layer, Embedding)
            else LayerTape(layer, x, None, MOST_NUMBERS)
        )
    except CANNOT_FOLLOW:
        return None


def reach_of(opened: OpenRun, array: int | str, cell: int) -> Job[Reach]:
    """`array` is a layer's place, or a parameter. As in prediction, no sample sees another."""
    network, x = opened.network, opened.data.train.x[:1]
    values = [x, *network.outputs(x)]
    arrays: dict[int | str, Array] = dict(enumerate(values, start=-1))
    arrays.update(network.unflatten(network.flat).items())
    if array not in arrays or cell >= arrays[array].size:
        raise Refusal("invalid", say("inspect.no_such_cell", name=quoted(str(array)), cell=cell))
    network.set_training(False)
    if isinstance(array, str):
        return reach_of_parameter(opened, values, array, cell)

    reach, cells, after = Reach(sees={}, feeds={}), np.array([cell]), array + 1
    if after < len(network.chain) and (taped := tape_of(network.chain[after], values[after])):
        reach["feeds"][str(after)] = fed(taped, taped.ids["x"].flat[cell])
    for place in range(array, -1, -1):
        yield
        layer = network.chain[place]
        if not has_slope(layer):
            if not (taped := tape_of(layer, values[place])):
                break
            read = read_by(taped.tape, taped.ids["y"].flat[cells])
            cells = np.flatnonzero(read[taped.ids["x"]])
            own = zip(network.layer_params[place], layer.param_names, strict=False)
            for name, its_name in own if place == array else []:
                reach["sees"][name] = np.flatnonzero(read[taped.ids[its_name]]).tolist()
        if len(cells) == values[place].size:
            break
        reach["sees"][str(place - 1)] = cells.tolist()
        if opened.data.language and getattr(layer, "shortcut", None):
            break  # Further back, the two ways see different tokens.
    return reach


def fed(taped: LayerTape, number: int) -> list[int]:
    return np.flatnonzero(fed_by(taped.tape, np.array(number))[taped.ids["y"]]).tolist()


def reach_of_parameter(opened: OpenRun, values: list[Array], name: str, cell: int) -> Reach:
    """A weight sees the inputs that it multiplies."""
    place, names = next(each for each in enumerate(opened.network.layer_params) if name in each[1])
    layer = opened.network.chain[place]
    if not (taped := tape_of(layer, values[place])):
        return {"sees": {}, "feeds": {}}
    tape, number = taped.tape, int(taped.ids[layer.param_names[names.index(name)]].flat[cell])
    met = np.isin(taped.ids["x"], np.concatenate([[-1], *factors_of(tape, number)]))
    sees = {str(place - 1): np.flatnonzero(met).tolist()} if met.any() else {}
    return {"sees": sees, "feeds": {str(place): fed(taped, number)}}


def factors_of(tape: Tape, number: int) -> Iterator[Indices]:
    """The numbers that this one was multiplied by."""
    for operation in (
        each for each in tape.operations if each.function in (np.matmul, np.multiply)
    ):
        for side, ids in enumerate(operation.operands):
            if (read := np.atleast_1d(ids == number)).any():
                yield readers(tape, operation, side, np.nonzero(read))[1].ids
