"""What the page needs to explain each stage of a traced update."""

from typing import NotRequired

import numpy as np
from typing_extensions import TypedDict

from nncore.arrays import Array
from nncore.explanations import CUT_OFF, EXPLANATIONS, FROZEN, PENALTY, UNKNOWN, UNKNOWN_LOSS
from nncore.layers import Affine, Layer, MatMul
from nncore.losses import Loss
from nncore.trace import layer_kind

from ..engine.open_run import OpenRun
from ..engine.recording import TracedStage
from .formulas import ExplainedTopic, topic_reply

NEAR = 6.0
CURVE_POINTS = 121
BY_NAME = {kind.__name__.lower(): kind for kind in EXPLANATIONS if issubclass(kind, Layer | Loss)}
PARAMETER_RANKS: dict[type, list[int]] = {Affine: [2, 1], MatMul: [2]}


class ActivationCurve(TypedDict):
    reach: float
    y: list[float]


class LayerExplanation(TypedDict):
    forward: list[ExplainedTopic]
    backward: list[ExplainedTopic]
    curves: NotRequired[list[ActivationCurve]]
    own: bool
    """It is a user's layer, which may not follow the formulas that it is shown with."""
    known: bool


class Explanations(TypedDict):
    layers: list[LayerExplanation]
    """One for each layer, and then one for the loss."""
    update: ExplainedTopic
    penalty: ExplainedTopic
    frozen: ExplainedTopic


def explanations_of(opened: OpenRun, stages: list[TracedStage]) -> Explanations:
    network = opened.network
    forward = [stage["output"] for stage in stages if stage["phase"] == "forward"]
    inputs = dict(enumerate(forward, start=1))
    layers: list[Layer | Loss] = [*network.chain, network.loss_layer]
    (update,) = EXPLANATIONS[type(opened.trainer.optimizer)]["update"]
    cut_off = not opened.trainer.optimizer.slots and any("direction" in s for s in stages)
    return {
        "layers": [row_for(layer, inputs.get(index)) for index, layer in enumerate(layers)],
        "update": topic_reply(CUT_OFF if cut_off else update),
        "penalty": topic_reply(PENALTY),
        "frozen": topic_reply(FROZEN),
    }


def namesake(layer: Layer | Loss) -> type | None:
    """The class in the table that `layer` is, or that it matches by name and parameters."""
    kind = BY_NAME.get(layer_kind(layer).lower())
    ranks = [param.ndim for param in layer.params]
    if not kind or issubclass(kind, Loss) != isinstance(layer, Loss):
        return None
    return kind if ranks == PARAMETER_RANKS.get(kind, []) else None


def row_for(layer: Layer | Loss, x: Array | None) -> LayerExplanation:
    kind = namesake(layer)
    unknown = UNKNOWN_LOSS if isinstance(layer, Loss) else UNKNOWN
    explanation = EXPLANATIONS[kind] if kind else unknown
    row = LayerExplanation(
        forward=[topic_reply(topic) for topic in explanation["forward"]],
        backward=[topic_reply(topic) for topic in explanation["backward"]],
        own=type(layer) is not kind,
        known=kind is not None,
    )
    if kind and not row["own"] and explanation["forward"][0].curve:
        row["curves"] = [curve(kind(), reach) for reach in reaches(x)]
    return row


def reaches(x: Array | None) -> list[float]:
    """A close view of the bend, and a wide one if some input lies outside it."""
    furthest = 0.0 if x is None else min(float(np.abs(x).max()), 1e300)
    return [NEAR, 1.1 * furthest] if furthest > NEAR else [NEAR]


def curve(activation: Layer, reach: float) -> ActivationCurve:
    """It is only drawn, and travels with every step, so four digits do."""
    y = activation.forward(np.linspace(-reach, reach, CURVE_POINTS))
    return {"reach": reach, "y": [float(f"{each:.4g}") for each in y.tolist()]}
