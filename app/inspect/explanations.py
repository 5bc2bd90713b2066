"""What the page needs to explain each stage of a traced update."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NotRequired

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from nncore import Network
from nncore.arrays import Array
from nncore.explanations import (
    CLIPPED_PENALTY,
    CLIPPING,
    CUT_OFF,
    EXPLANATIONS,
    FROZEN,
    PENALTY,
    UNKNOWN_LOSS,
    Explanation,
    by_cell,
    unknown,
)
from nncore.layers import Layer
from nncore.losses import Loss
from nncore.sequential import Add, Branch
from nncore.trace import Stage, layer_kind, trace

from ..engine.description import shortcuts_by_place
from ..engine.open_run import OpenRun
from ..engine.recording import TracedStage
from ..errors import Halt
from ..jobs import Job
from .formulas import ExplainedTopic, topic_reply
from .recorded import Derived, derive
from .token_loss import layers_with_cells
from .variables import FormulaVariable, in_between_variables, shortcut_variables, traced_variables

NEAR = 6.0
CURVE_POINTS = 121
PARAMETER_AXES = {1: "j", 2: "ij"}
# A Branch or an Add means nothing without the other, so no user's class borrows their rows.
BY_NAME = {
    kind.__name__.lower(): kind
    for kind in EXPLANATIONS
    if issubclass(kind, Layer | Loss) and kind not in (Branch, Add)
}


class ActivationCurve(TypedDict):
    reach: float
    y: list[float]


class LayerExplanation(TypedDict):
    forward: list[ExplainedTopic]
    backward: list[ExplainedTopic]
    variables: dict[str, FormulaVariable]
    curves: NotRequired[list[ActivationCurve]]
    own: bool
    """It is a user's layer, which may not follow the formulas that it is shown with."""
    known: bool
    """Whether its formulas hold for all its numbers."""
    by_cell: bool
    """Its formulas say only f, and `cells` gives the working of any one number."""
    hop: str
    """∂y/∂x along a path: a variable's name, or 1. If it is empty, `slopes` measures it."""
    mixes_neurons: bool
    mixes_samples: bool


class Explanations(TypedDict):
    layers: list[LayerExplanation]
    """One for each layer, and then one for the loss."""
    update: ExplainedTopic
    penalty: ExplainedTopic
    clipping: ExplainedTopic
    frozen: ExplainedTopic
    penalised: list[str]


def explanations_of(
    opened: OpenRun, stages: list[TracedStage], derived: Mapping[int, Derived]
) -> Explanations:
    trainer = opened.trainer
    (update,) = EXPLANATIONS[type(trainer.optimizer)]["update"]
    clipped = any(stage.get("clipping", 1) < 1 for stage in stages)
    cut_off = not (trainer.optimizer.slots or clipped) and any("direction" in s for s in stages)
    strengths = [trainer.arrays[name] for name in ("l1", "l2") if name in trainer.arrays]
    named = opened.network.unflatten(strengths[0]) if strengths else {}
    return {
        "layers": rows_of(opened.network, opened.data.train.x[:0], stages, derived),
        "update": topic_reply(CUT_OFF if cut_off else update),
        "penalty": topic_reply(CLIPPED_PENALTY if clipped else PENALTY),
        "clipping": topic_reply(CLIPPING),
        "frozen": topic_reply(FROZEN),
        "penalised": [name for name, strength in named.items() if strength.any()],
    }


def places_to_record(network: Network) -> list[int]:
    """The layers with no row, less a user's: the tape can't stand in for their own arrays."""
    return [
        place
        for place, layer in enumerate(network.chain)
        if not namesake(layer) and not hasattr(layer, "wrapped")
    ]


def has_rows(network: Network, x: Array) -> NDArray[np.bool_]:
    """For each layer, whether it takes and gives one row for each sample."""
    return np.array([a.ndim == b.ndim == 2 for a, b in pairwise([x, *network.outputs(x)])])


def recorded_layers(opened: OpenRun) -> Job[dict[int, Derived]]:
    """For the next update, so it comes before that is taken."""
    places = places_to_record(opened.network)
    x, t = opened.trainer.next_batch()
    if not places or not has_rows(opened.network, x[:1])[places].any():
        return {}
    stages = []
    with suppress(Halt), opened.trainer.rehearsal():  # The step reports what stopped the pass.
        for stage in trace(opened.network, x, t):
            stages.append(stage)
    return (yield from derived_from(opened.network, x, stages))


def derived_from(network: Network, x: Array, stages: list[Stage]) -> Job[dict[int, Derived]]:
    values = [x, *(stage.values for stage in stages if stage.phase == "forward")]
    dx = {stage.index: stage.values for stage in stages if stage.phase == "backward"}
    found = {}
    for place in (each for each in places_to_record(network) if each + 1 < len(values)):
        yield
        dy = dx.get(place + 1, np.zeros_like(values[place + 1]))
        if derived := derive(network.chain[place], values[place], dy):
            found[place] = derived
    return found


def rows_of(
    network: Network,
    x: Array,
    stages: list[TracedStage],
    derived: Mapping[int, Derived],
    predicting: bool = False,
) -> list[LayerExplanation]:
    forward = [stage["output"] for stage in stages if stage["phase"] == "forward"]
    inputs = dict(enumerate([x, *forward]))
    layers: list[Layer | Loss] = [*layers_with_cells(network), network.loss_layer]
    del layers[len(network.chain) + 1 :]
    params = [*network.layer_params, []]
    rows = [
        row_for(
            layer,
            inputs.get(place),
            inputs.get(place + 1),
            place,
            params[place],
            derived.get(place),
            predicting,
        )
        for place, layer in enumerate(layers)
    ]
    for place, ends in shortcuts_by_place(network).items():
        if not rows[place]["by_cell"]:
            rows[place]["variables"] |= shortcut_variables(*ends)
    return rows


def namesake(layer: Layer | Loss) -> type | None:
    """The class in the table that `layer` is, or that has its name and formulas that fit it."""
    if type(layer) in EXPLANATIONS:
        return type(layer)
    kind = BY_NAME.get(layer_kind(layer).lower())
    if not kind or issubclass(kind, Loss) != isinstance(layer, Loss):
        return None
    axes = EXPLANATIONS[kind]["forward"][0].axes
    needed = [len(each) for name, each in axes.items() if name != "x"]
    turned = any(not param.flags.c_contiguous for param in layer.params)  # Tied to a transpose.
    return kind if [param.ndim for param in layer.params] == needed and not turned else None


def row_for(
    layer: Layer | Loss,
    x: Array | None,
    y: Array | None = None,
    place: int = 0,
    params: Sequence[str] = (),
    derived: Derived | None = None,
    predicting: bool = False,
) -> LayerExplanation:
    """`params` are the network's names for the layer's parameters."""
    kind = namesake(layer)
    if kind and layer.params and x is not None and x.ndim > 2:
        kind = None  # The table's sums run along rows of neurons.
    from_tape = isinstance(layer, Layer) and not (kind or derived or hasattr(layer, "wrapped"))
    same_cells = x is None or y is None or math.prod(x.shape[1:]) == math.prod(y.shape[1:])
    axes: Mapping[str, str]
    if derived:
        explanation, axes = derived.explanation, derived.axes
    elif kind:
        explanation = EXPLANATIONS[kind]
        axes = explanation["forward"][0].axes
    elif from_tape and isinstance(layer, Layer):
        explanation = by_cell(layer, predicting)
        axes = {"x": "nj" if same_cells else "ni", **dict.fromkeys(layer.param_names, "p")}
    else:
        axes = {f"p{k}": PARAMETER_AXES.get(each.ndim, "p") for k, each in enumerate(layer.params)}
        explanation = UNKNOWN_LOSS if isinstance(layer, Loss) else unknown(list(axes))
        axes = {"x": "nj" if same_cells and "ij" not in axes.values() else "ni", **axes}
    names = dict(zip((name for name in axes if name != "x"), params, strict=False))
    variables = traced_variables(place, axes, names)
    row = LayerExplanation(
        forward=[topic_reply(topic) for topic in explanation["forward"]],
        backward=[topic_reply(topic) for topic in explanation["backward"]],
        variables=variables | in_between_variables(derived.in_between if derived else {}),
        own=not (derived or from_tape) and type(layer) is not kind,
        known=bool(kind or derived),
        by_cell=from_tape,
        hop=explanation["forward"][0].hop,
        mixes_neurons=mixes_neurons(explanation, axes),
        mixes_samples=sums_over("n", explanation),
    )
    if kind and not row["own"] and explanation["forward"][0].curve:
        row["curves"] = [curve(kind(), reach) for reach in reaches(x)]
    return row


def sums_over(axis: str, explanation: Explanation) -> bool:
    """Whether the layer's output needs such a sum."""
    output = explanation["forward"][0]
    return any(f"sum_{axis}(" in formula for formula in (*output.steps, *output.formulas))


def mixes_neurons(explanation: Explanation, axes: Mapping[str, str]) -> bool:
    return "i" in axes.get("x", "") or sums_over("j", explanation)


def reaches(x: Array | None) -> list[float]:
    """A close view of the bend, and a wide one if some input lies outside it."""
    furthest = 0.0 if x is None else min(float(np.abs(x).max(initial=0)), 1e300)
    return [NEAR, 1.1 * furthest] if furthest > NEAR else [NEAR]


def curve(activation: Layer, reach: float) -> ActivationCurve:
    """It is only drawn, and travels with every step, so four digits do."""
    y = activation.forward(np.linspace(-reach, reach, CURVE_POINTS))
    return {"reach": reach, "y": [float(f"{each:.4g}") for each in y.tolist()]}
