"""Dividing many networks into stacks that are small enough to be quick, and to fit in memory."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

import numpy as np

from nncore import Network, Trainer
from nncore.arrays import Array
from nncore.stack import Stack

from ..data.dataset import Split
from ..engine.metrics import Score, score
from ..engine.open_run import OpenRun
from ..jobs import Job, Turns

Item = TypeVar("Item")

# Stacking saves NumPy's cost per call, which no longer matters once arrays outgrow the cache.
VALUES_PER_STACK = 100_000
# A full group and a last one, for training and for each of two splits.
MOST_STACKS = 6
# An activation or a loss costs about as much as this many multiplications of a matrix product.
PRODUCTS_PER_NEURON = 100


def products(opened: OpenRun, rows: int) -> int:
    """About how many multiplications it takes to measure one network on so many rows."""
    return rows * (opened.cost.products + PRODUCTS_PER_NEURON * opened.cost.neurons)


def groups(opened: OpenRun, items: Iterable[Item], rows: int) -> Iterator[list[Item]]:
    """As many at a time as can be stacked for `rows` samples. A user's own layers can't stack."""
    values = 1 + opened.network.flat.size + rows * opened.cost.neurons
    size = 1 if opened.has_user_model else max(1, VALUES_PER_STACK // values)
    remaining = iter(items)
    while group := list(islice(remaining, size)):
        yield group


class Stacks:
    """The stacks of one piece of work. Filling one again costs far less than binding another."""

    def __init__(self, opened: OpenRun) -> None:
        self.opened = opened
        self.stacks: dict[int, Stack] = {}
        self.trainers: dict[int, Trainer] = {}

    def over(self, flats: list[Array], running: Sequence[Array] = ()) -> Network | Stack:
        """A stack with these parameters, and this running state or else the open run's.

        For one set, it is the open run's own network, overwritten.
        """
        own, count = self.opened.network, len(flats)
        if count > 1 and count not in self.stacks:
            if len(self.stacks) == MOST_STACKS:
                self.trainers.pop(oldest := next(iter(self.stacks)), None)
                del self.stacks[oldest]
            self.stacks[count] = Stack(own, np.empty((count, own.flat.size)))
        network = self.stacks.get(count, own)
        np.concatenate(flats, out=network.flat.reshape(-1))
        if own.flat_running.size:
            np.atleast_2d(network.flat_running)[...] = running or own.flat_running
        return network

    def trainer_over(self, flats: list[Array], running: Sequence[Array]) -> Trainer:
        """For two sets or more. It is left as its last use left it."""
        stack, opened = self.over(flats, running), self.opened
        if len(flats) not in self.trainers:
            self.trainers[len(flats)] = opened.trainer_for(stack, type(opened.trainer.optimizer)())
        return self.trainers[len(flats)]

    def scores(
        self, flats: Iterable[Array], split: Split, running: Iterable[Array] = ()
    ) -> Job[Score]:
        """The loss and accuracy for each set of parameters, which are taken only as needed."""
        losses, accuracies, turns, states = [], [], Turns(), iter(running)
        for group in groups(self.opened, flats, len(split)):
            network = self.over(group, list(islice(states, len(group))))
            loss, accuracy = yield from score(self.opened, split, network)
            losses.append(loss)
            accuracies.append(accuracy)
            yield from turns.offer()
        return Score(np.hstack(losses), np.hstack(accuracies))
