"""One point of the plane, or one whole input, sent forward through the network as it predicts."""

import math
from contextlib import suppress

import numpy as np
from typing_extensions import TypedDict

from nncore.arrays import Array
from nncore.layers import Dropout
from nncore.messages import say
from nncore.targets import as_tokens
from nncore.trace import Stage, has_slope, layer_names

from ..engine.open_run import OpenRun
from ..engine.recording import Inputs, Recording, TracedStage, all_finite
from ..engine.run import Run
from ..errors import Halt, Refusal
from ..jobs import Job
from .explanations import LayerExplanation, derived_from, rows_of


class Probe(TypedDict):
    """A pass with no target, and so with no loss and no backward stages."""

    batch: Inputs
    loss: None
    stages: list[TracedStage]
    layers: list[LayerExplanation]
    """How each works in prediction."""


def probed_input(opened: OpenRun, point: list[float] | None, x: list[float] | None) -> Array:
    """A batch of one: what lies at a point of the plane, or else `x`, which is flattened."""
    shape = opened.data.train.x[:1].shape
    if point and not opened.data.language:
        return opened.data.plane.lift(np.array([point])).reshape(shape)
    if x is None or len(x) != math.prod(shape):
        raise Refusal("invalid", say("inspect.probe_needs_inputs", count=math.prod(shape)))
    if opened.data.language:
        try:
            as_tokens(x, opened.data.outputs)
        except ValueError as error:
            raise Refusal("invalid", str(error)) from None
    return np.reshape(x, shape)


def probe_at(run: Run, point: list[float] | None, inputs: list[float] | None = None) -> Job[Probe]:
    opened = OpenRun.open(run)
    x = probed_input(opened, point, inputs)
    points = np.array([point]) if point else np.empty((0, 2))
    yield
    stages = forward_stages(opened, x)
    if not all_finite([x, *(each for stage in stages for each in (stage.values, stage.slope))]):
        message = say("inspect.probe_overflows")
        raise Refusal("overflow", message)
    shown = [Recording(opened).shown(stage) for stage in stages]
    derived = yield from derived_from(opened.network, x, stages)
    return {
        "batch": {"x": x, "size": 1, "points": points},
        "loss": None,
        "stages": shown,
        "layers": rows_of(opened.network, x, shown, derived, predicting=True),
    }


def forward_stages(opened: OpenRun, x: Array) -> list[Stage]:
    network, names = opened.network, layer_names(opened.network)
    network.set_training(False)
    stages = []
    for index, layer in enumerate(network.chain):
        x = np.array(layer.forward(x.copy()))
        slope = None
        if isinstance(layer, Dropout):
            slope = np.ones_like(x)  # Prediction drops nothing.
        elif has_slope(layer):
            with suppress(Halt):  # A user's `backward` may fail where its `forward` works.
                slope = layer.backward(np.ones_like(x))
        stages.append(Stage("forward", index, names[index], x, slope=slope))
    return [*stages, Stage("forward", len(stages), names[-1], network.loss_layer.predict(x))]
