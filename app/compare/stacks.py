"""Dividing many networks into stacks that are small enough to be quick, and to fit in memory."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

import numpy as np

from nncore import Network
from nncore.arrays import Array
from nncore.stack import Stack

from ..data.dataset import Split
from ..engine.metrics import Score, score
from ..engine.open_run import OpenRun
from ..engine.sizes import neurons_in
from ..jobs import Job, Turns

Item = TypeVar("Item")

# Stacking saves NumPy's cost per call, which no longer matters once arrays outgrow the cache.
VALUES_PER_STACK = 100_000
# An activation or a loss costs about as much as this many multiplications of a matrix product.
PRODUCTS_PER_NEURON = 100


def products(opened: OpenRun, rows: int) -> int:
    """About how many multiplications it takes to measure one network on so many rows."""
    return rows * (opened.network.flat.size + PRODUCTS_PER_NEURON * neurons_in(opened.network))


def groups(opened: OpenRun, items: Iterable[Item], rows: int) -> Iterator[list[Item]]:
    """As many at a time as can be stacked for `rows` samples. A user's own layers can't stack."""
    values = 1 + opened.network.flat.size + rows * neurons_in(opened.network)
    size = 1 if opened.has_user_model else max(1, VALUES_PER_STACK // values)
    remaining = iter(items)
    while group := list(islice(remaining, size)):
        yield group


def network_over(opened: OpenRun, flats: list[Array]) -> Network | Stack:
    """A stack with these parameters. For one set, it is the open run's own network, overwritten."""
    if len(flats) > 1:
        return Stack(opened.network, np.array(flats))
    opened.network.flat[...] = flats[0]
    return opened.network


def scores_at(
    opened: OpenRun, flats: Iterable[Array], split: Split, running: Iterable[Array] = ()
) -> Job[Score]:
    """The loss and accuracy for each set of parameters, which are taken only as they are needed.

    Each has its own `running` state, or else the open run's.
    """
    losses, accuracies, turns, states = [], [], Turns(), iter(running)
    for group in groups(opened, flats, len(split)):
        network = network_over(opened, group)
        if own := list(islice(states, len(group))):
            network.flat_running[...] = own
        loss, accuracy = yield from score(network, split)
        losses.append(loss)
        accuracies.append(accuracy)
        yield from turns.offer()
    return Score(np.hstack(losses), np.hstack(accuracies))
