"""Paths from a parameter to the loss through any of our layers, from one tape of them all."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from typing_extensions import TypedDict

from nncore.arrays import Array, Indices
from nncore.messages import say
from nncore.sequential import forward_through
from nncore.tape import NoRule, Tape
from nncore.tape.paths import PathFinder

from ..engine.open_run import OpenRun
from ..engine.recording import all_finite
from ..errors import Refusal
from ..jobs import Job, Turns
from ..memory import reserve
from .cells import BYTES_PER_NUMBER, MOST_NUMBERS
from .check import position_of
from .layer_tape import CANNOT_FOLLOW

MOST_PATHS = 6


class Hop(TypedDict):
    """It arrives at a cell of a layer's flattened output. One layer past the last is the loss."""

    layer: int
    index: int
    slope: float


class Paths(TypedDict):
    paths: list[list[Hop]]
    """Some of those that carry the most gradient within the sample, the strongest first."""
    share: float
    """The sum of all the paths that begin in the sample."""
    total: float
    """The parameter's gradient, from the whole batch."""


def paths_of(opened: OpenRun, name: str, index: Sequence[int], sample: int) -> Job[Paths]:
    network, place = opened.network, position_of(opened.network, name, index)
    if opened.has_user_model:
        raise Refusal("invalid", say("inspect.paths_not_followed"))
    x, t = opened.trainer.next_batch()
    opened.trainer.rehearse(x, t)
    total, ds = float(network.flat_grads[place]), network.loss_layer.backward()
    sample = min(sample, len(x) - 1)
    # A sample is run alone unless it meets the others, or needs its part of the batch's draws.
    if not network.is_random and all(layer.least_batch == 1 for layer in network.chain):
        x, ds, sample = x[[sample]], ds[[sample]], 0
    try:
        finder, outputs = yield from recorded(opened, x, ds, sample)
    except CANNOT_FOLLOW as error:
        large = isinstance(error, NoRule) and error.args == ("size",)
        why = "inspect.paths_too_large" if large else "inspect.paths_not_followed"
        raise Refusal("invalid", say(why)) from None
    share = finder.total_from(place)
    if not all_finite([total, share, finder.gradients]):
        raise Refusal("overflow", say("inspect.paths_overflow"))
    found = yield from finder.strong_paths(place, MOST_PATHS)
    outputs.append(np.array([finder.end]))
    paths = [
        [hop_to(stop, slope, outputs) for stop, slope in zip(stops[1:], slopes, strict=True)]
        for stops, slopes, _ in found
    ]
    return {"paths": paths, "share": share, "total": total}


def recorded(
    opened: OpenRun, x: Array, ds: Array, sample: int
) -> Job[tuple[PathFinder, list[Indices]]]:
    """The ids of the sample's outputs come with it. A parameter's id is its place in `flat`."""
    network, tape, turns = opened.network, Tape(MOST_NUMBERS), Turns()
    flats: Any = {"params": tape.input(network.flat), "running": tape.input(network.flat_running)}
    twin = network.copy_over(**flats)
    twin.set_training(True)
    twin.draw_from(opened.trainer.draws())
    outputs = []
    for y in forward_through(twin.chain, x):
        outputs.append(tape.recorded(y).ids.copy())
        reserve("tape", BYTES_PER_NUMBER * tape.size)
        yield from turns.offer()
    loss: Any = np.sum(tape.recorded(y) * ds)  # It has the true loss's gradient.
    stops, wanted = np.zeros((2, tape.size), bool)
    for ids in outputs:
        stops[ids] = wanted[ids[sample]] = True
    return PathFinder(loss, stops, wanted), [ids[sample].ravel() for ids in outputs]


def hop_to(stop: int, slope: float, outputs: list[Indices]) -> Hop:
    """A number that layers only move about is named by the first of them."""
    layer = next(k for k, ids in enumerate(outputs) if stop in ids)
    return {"layer": layer, "index": int(np.argmax(outputs[layer] == stop)), "slope": slope}
