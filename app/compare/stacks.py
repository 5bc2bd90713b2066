"""Dividing many networks into stacks that are small enough to be quick, and to fit in memory."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

import numpy as np

from nncore import Network
from nncore.arrays import Array

from ..dataset import Split
from ..jobs import Job, Turns
from ..lab import Lab
from ..metrics import Score, score
from ..sizes import neurons_in

Item = TypeVar("Item")

# Stacking saves NumPy's cost per call, which no longer matters once arrays outgrow the cache.
VALUES_PER_STACK = 100_000
# An activation or a loss costs about as much as this many multiplications of a matrix product.
PRODUCTS_PER_NEURON = 100


def products(lab: Lab, rows: int) -> int:
    """About how many multiplications it takes to measure one network on so many rows."""
    return rows * (lab.network.flat.size + PRODUCTS_PER_NEURON * neurons_in(lab.network))


def groups(lab: Lab, items: Iterable[Item], rows: int) -> Iterator[list[Item]]:
    """As many at a time as can be stacked for `rows` samples. A user's own layers can't stack."""
    values = 1 + lab.network.flat.size + rows * neurons_in(lab.network)
    size = 1 if lab.is_own else max(1, VALUES_PER_STACK // values)
    remaining = iter(items)
    while group := list(islice(remaining, size)):
        yield group


def network_over(lab: Lab, flats: list[Array]) -> Network:
    """A stack with these parameters. For one set, it is the lab's own network, overwritten."""
    if len(flats) > 1:
        return lab.network.with_params(np.array(flats))
    lab.network.flat[...] = flats[0]
    return lab.network


def scores_at(lab: Lab, flats: Iterable[Array], split: Split) -> Job[Score]:
    """The loss and accuracy for each set of parameters, which are taken only as they are needed."""
    losses, accuracies, turns = [], [], Turns()
    for group in groups(lab, flats, len(split)):
        loss, accuracy = yield from score(network_over(lab, group), split)
        losses.append(loss)
        accuracies.append(accuracy)
        yield from turns.offer()
    return Score(np.hstack(losses), np.hstack(accuracies))
