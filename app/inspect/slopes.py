"""A layer's ∂y/∂x within one sample, for the chain rule's hops that no array of a trace holds."""

from itertools import islice

import numpy as np
from typing_extensions import TypedDict

from nncore.messages import say
from nncore.trace import trace

from ..engine.open_run import OpenRun
from ..engine.recording import all_finite
from ..engine.run import Run
from ..errors import Refusal
from ..jobs import Job
from ..wire import WireArray
from .explanations import mixes_neurons, recorded_layers


class Slopes(TypedDict):
    layers: dict[str, WireArray]
    """By place: a matrix from inputs to outputs, or a vector if each output has its own input."""


def slopes_of(run: Run, sample: int) -> Job[Slopes]:
    """Each is what `backward` gives for a gradient of 1 at this sample's outputs alone."""
    opened = OpenRun.open(run)
    network, derived = opened.network, (yield from recorded_layers(opened))
    x, t = opened.trainer.next_batch()
    sample = min(sample, len(x) - 1)
    with opened.trainer.rehearsal():
        stages = list(islice(trace(network, x, t), len(network.chain)))
    found = {}
    for place, each in derived.items():
        layer, shape = network.chain[place], stages[place].values.shape
        mixes = mixes_neurons(each.explanation, each.axes)
        columns = []
        for outputs in range(shape[1]) if mixes else [slice(None)]:
            yield
            dout = np.zeros(shape)
            dout[sample, outputs] = 1
            columns.append(layer.backward(dout)[sample].copy())
        if not all_finite(columns):
            raise Refusal("overflow", say("inspect.layer_overflows", layer=stages[place].layer))
        found[str(place)] = np.transpose(columns) if mixes else columns[0]
    return {"layers": found}
