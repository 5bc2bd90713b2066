"""What the diagram lights around a cell: what it sees in the layers before, and what it feeds."""

from collections.abc import Iterator

import numpy as np
from typing_extensions import TypedDict

from nncore import Network
from nncore.arrays import Array, Indices
from nncore.axes import Axes, axes_through
from nncore.embedding import Embedding
from nncore.layers import Layer
from nncore.messages import say
from nncore.tape import Tape
from nncore.tape.reach import Mask, fed_by, read_by
from nncore.tape.working import readers
from nncore.trace import has_slope

from ..engine.description import shortcuts_by_place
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

    axes = [opened.data.axes, *axes_through(network.chain, opened.data.axes, values[1:])]
    tokens = list(map(token_of_each, axes, values))
    own = tokens[array + 1][cell]
    # The tape counts what a mask hides as read, but no token sees a later one.
    sees = yield from seen(network, values, array, cell, hidden=[each > own for each in tokens])
    feeds = {
        str(place): kept
        for place, cells in fed_by_value(network, values, array, cell).items()
        if (kept := [each for each in cells if not tokens[place + 1][each] < own])
    }
    return {"sees": sees, "feeds": feeds}


def token_of_each(axes: Axes, values: Array) -> Array:
    """The latest token that each cell belongs to, or NaN where no axis counts tokens."""
    index = zip(axes, np.indices(values.shape[1:]), strict=False)
    tokens = [each for axis, each in index if axis in ("token", "query", "key")]
    return np.ravel(np.max(tokens, axis=0)) if tokens else np.full(values.size, np.nan)


def sent_by(taped: LayerTape) -> Indices:
    """The ids of what the layer puts on its shortcut."""
    ids: Indices = dict(taped.variables)["shortcut"].x.ids
    return ids


def seen(
    network: Network, values: list[Array], picked: int, cell: int, hidden: list[Mask]
) -> Job[Places]:
    """Going back, what was read from a shortcut rejoins the rest where the shortcut began."""
    sees, cells, shortcuts = Places(), np.array([cell]), shortcuts_by_place(network)
    carried: dict[int, Indices] = {}
    for place in range(picked, -1, -1):
        yield
        layer = network.chain[place]
        if not has_slope(layer):
            if not (taped := tape_of(layer, values[place])):
                break
            made = taped.ids["y"].flat[cells]
            if place in carried:
                made = np.concatenate([made, sent_by(taped).flat[carried[place]]])
            read = read_by(taped.tape, made)
            cells = np.flatnonzero(read[taped.ids["x"]])
            if place in shortcuts and (begins := shortcuts[place][0]) < place:
                carried[begins] = np.flatnonzero(read[taped.ids["shortcut"]])
            own = zip(network.layer_params[place], layer.param_names, strict=False)
            for name, its_name in own if place == picked else []:
                sees[name] = np.flatnonzero(read[taped.ids[its_name]]).tolist()
        cells = cells[~hidden[place][cells]]
        if len(cells) == values[place].size:
            break
        sees[str(place - 1)] = cells.tolist()
    return sees


def fed_by_value(
    network: Network, values: list[Array], picked: int, cell: int
) -> dict[int, list[int]]:
    """In the next layer, and at the far end of any shortcut that it begins."""
    place = picked + 1
    if place == len(network.chain) or not (taped := tape_of(network.chain[place], values[place])):
        return {}
    number = taped.ids["x"].flat[cell]
    feeds = {place: fed(taped, number)}
    _, end = shortcuts_by_place(network).get(place, (place, place))
    if end > place and (far := tape_of(network.chain[end], values[end])):
        feeds[end] = fed(far, far.ids["shortcut"][sent_by(taped) == number])
    return feeds


def fed(taped: LayerTape, numbers: int | Indices) -> list[int]:
    return np.flatnonzero(fed_by(taped.tape, np.array(numbers))[taped.ids["y"]]).tolist()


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
