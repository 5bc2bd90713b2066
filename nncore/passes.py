"""How training gets a batch's gradients: by a replay if there is one, or else from the layers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

import numpy as np

from .activations import ReLU
from .arrays import Array, Indices
from .batches import Batches
from .convolution import Convolution, Pooling
from .layers import Layer
from .messages import say
from .model import Model
from .programs import model_settings, pass_program
from .sequential import backward_through, forward_through, last
from .stack import Stack
from .streams import Streams, stream
from .tape.program import Program
from .tape.replay import Replay

Pass: TypeAlias = Callable[[Indices, int, int], None]
"""It fills the network's gradients, given the batch's rows, the seed and the update's number."""


class Passes(dict[int, Pass]):
    """By the size of a batch. Each is made when it is first needed."""

    def __init__(self, network: Model | Stack, batches: Batches) -> None:
        self.network, self.batches = network, batches

    def __missing__(self, size: int) -> Pass:
        network, batches = self.network, self.batches
        model = network.model if isinstance(network, Stack) else network
        x, t = (each.take(np.arange(size), 0) for each in (batches.x, batches.t))
        if program := pass_program(model, x, t):
            return self.setdefault(size, replayed(program, network, batches, x, t))
        return self.setdefault(size, by_layers(network, batches, model_settings(model) is not None))


def replayed(
    program: Program, network: Model | Stack, batches: Batches, x: Array, t: Array
) -> Pass:
    """Each batch is copied into `x` and `t`."""
    arrays = {"params": network.flat, "grads": network.flat_grads, "running": network.flat_running}
    count = len(network.flat) if isinstance(network, Stack) else None
    replay = Replay(program, arrays | {"x": x, "t": t}, count)
    take_x, take_t = batches.x.take, batches.t.take
    calls, streams = replay.calls, Streams("dropout") if program.draws else None

    def run(rows: Indices, seed: int, step: int) -> None:
        take_x(rows, 0, x, "clip")  # By default it would go through a buffer.
        take_t(rows, 0, t, "clip")
        if streams:
            replay.rng = streams.at(seed, step)
        for call in calls:
            call()

    return run


def by_layers(network: Model | Stack, batches: Batches, is_ours: bool) -> Pass:
    """Only where all the code `is_ours` can the layers be known to bear another order."""

    def run(rows: Indices, seed: int, step: int) -> None:
        x, t = batches.x[rows], batches.t[rows]
        for model in network.in_turn() if isinstance(network, Stack) else [network]:
            if model.is_random:
                model.draw_from(stream(seed, "dropout", step))
            flat = model.flat
            with no_dx_from(model.layers[:1]):
                if is_ours:
                    run_in_order(model, pooling_first(model.layers), x, t)
                else:
                    model.forward(x, t)
                    model.backward()
            if model.flat is not flat:  # The update would move weights that no layer holds.
                raise ValueError(say("core.array_replaced_in_pass"))

    return run


def run_in_order(model: Model, layers: list[Layer], x: Array, t: Array) -> None:
    model.set_training(True)
    model.loss_layer.forward(last(forward_through(layers, x), x), t)
    ds = model.loss_layer.backward()
    last(backward_through(layers, ds), ds)
    model.add_shared_gradients()


def pooling_first(layers: Sequence[Layer]) -> list[Layer]:
    """ReLU and Pooling give the same numbers in either order, and ReLU has fewer cells after it."""
    order = list(layers)
    for k in range(1, len(order)):
        if isinstance(order[k - 1], ReLU) and isinstance(order[k], Pooling):
            order[k - 1], order[k] = order[k], order[k - 1]
    return order


@contextmanager
def no_dx_from(layers: Sequence[Layer]) -> Iterator[None]:
    spared = [layer for layer in layers if type(layer) is Convolution]
    try:
        for layer in spared:
            layer.needs_dx = False
        yield
    finally:
        for layer in spared:
            layer.needs_dx = True
