"""Which first weights suit a network: for the sidebar's advice, and for a diagnosis's cures."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any, Literal

from typing_extensions import TypedDict

from nncore import ACTIVATIONS
from nncore.messages import say

from ..data.dataset import Dataset
from ..spec import NetSpec
from .outline import Ends
from .profiles import RECTIFIERS
from .signals import input_sizes, response

MOST_GROWTH = 48
FADING_DEPTH = 4


class Doubt(TypedDict):
    """Why a network is unlikely to learn."""

    text: str
    label: str
    cure: dict[str, Any]
    """Settings, where None means the default."""


def ends_of(data: Dataset) -> Ends:
    power, _ = input_sizes(data)
    return Ends.of(data).model_copy(update={"power": round(power)})


def scaled_init(activations: Iterable[str]) -> Literal["he", "xavier"]:
    """A rectifier silences half of its inputs, which He's larger weights make up for."""
    return "he" if set(activations) <= RECTIFIERS else "xavier"


def suited_init(net: NetSpec, ends: Ends) -> Literal["he", "xavier", "normal"]:
    """With N(0, 1) weights, each layer multiplies a signal's variance by about its width × the
    share that its activation lets through. Once that has grown too far, He's weights learn better.
    """
    if ends.predicts:
        return "xavier"
    if net.takes_maps:
        return "he"
    if net.is_normalised and len(net.hidden) > 1:
        return "he"  # Normalising undoes the weights' size, so larger ones only turn more slowly.
    growth = max(ends.inputs, ends.power)
    for activation, width in zip(net.activations, net.hidden, strict=False):
        growth *= max(1, round(response(activation, 1.0).slope, 2) * width)
    return "he" if growth > MOST_GROWTH else "normal"


def unaided_activations(net: NetSpec) -> list[str]:
    """Those that can shrink a gradient: no shortcut goes around them, and no batch norm feeds them.

    LayerNorm is no aid, as it leaves the part that differs between samples as small as it was.
    """
    outer = pairwise([None, *(layer["kind"] for layer in net.listed)])
    return [kind for before, kind in outer if kind in ACTIVATIONS and before != "batch_norm"]


def doubt_about(net: NetSpec, ends: Ends) -> Doubt | None:
    def use_he(text: str) -> Doubt:
        return Doubt(text=text, label=say("advice.use_he"), cure={"net.init": "he"})

    if net.slip:
        label = say("advice.remove_slip")
        return Doubt(text=say("advice.slip"), label=label, cure={"net.slip": None})
    if not (net.hidden or net.takes_tokens):
        return None
    if net.init == "zeros":
        return use_he(say("advice.zeros"))
    if net.init == "small" and len(net.hidden) > 1 and net.is_plain:
        return use_he(say("advice.small"))
    if unaided_activations(net).count("sigmoid") >= FADING_DEPTH:
        label = say("advice.use_tanh")
        return Doubt(text=say("advice.fading"), label=label, cure={"net.activation": "tanh"})
    if net.init == "normal" and suited_init(net, ends) != "normal" and not net.is_normalised:
        return use_he(say("advice.too_large"))
    return None
