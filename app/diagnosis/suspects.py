"""The settings that may be at fault: how unusual each one is, and the values to try instead."""

import math
from itertools import pairwise
from typing import Any, NamedTuple

from nncore import ACTIVATIONS, BatchNormalization

from ..engine.first_weights import (
    FADING_DEPTH,
    ends_of,
    scaled_init,
    suited_init,
    unaided_activations,
)
from ..engine.open_run import OpenRun
from ..engine.rates import RATE_GRID, USUAL_BATCH, suggested_rates, to_one_digit
from ..engine.signals import response, variances
from ..spec import NetSpec, Spec, by_path
from ..spec.reshaping import with_activation, with_norm, with_shortcuts

HARMLESS_PENALTY = {"train.l2": 1e-3, "train.l1": 2e-4}
HARMLESS_DROPOUT = 0.15
# A rectifier lets through this share of a gradient's square, and tanh about as much.
USUAL_SLOPE = 0.5
RATES_TRIED = 5


class Suspect(NamedTuple):
    setting: str
    distance: float
    values: list[Any]
    """The likeliest cure first."""


def is_unusual(distance: float) -> bool:
    """About three times off."""
    return distance >= 0.45


def decades(value: float, low: float, high: float) -> float:
    """How many powers of ten it lies outside the range."""
    if low <= value <= high:
        return 0.0
    return abs(math.log10(value / (low if value < low else high))) if value else math.inf


def spelled_out(net: NetSpec, settings: dict[str, Any]) -> dict[str, Any]:
    """The keys of the spec that make a trial's change to this network."""
    match next(iter(settings.items()), None):
        case "net.activation", kind if net.layers is not None:
            return {"net.layers": with_activation(net.listed, kind)}
        case "net.layers", "residual":
            return {"net.layers": with_shortcuts(net.listed)}
        case "net.layers", kind:
            return {"net.layers": with_norm(net.listed, kind)}
    return settings


def with_settings(spec: Spec, settings: dict[str, Any]) -> Spec:
    for path, value in spelled_out(spec.net, settings).items():
        section, _, key = path.partition(".")
        changed = getattr(spec, section).model_copy(update={key: value})
        if path == "net.layers":  # Its summary is made as it is read.
            changed = NetSpec.read(dict(changed))
        spec = spec.model_copy(update={section: changed})
    return spec


def usual_rate(opened: OpenRun, settings: dict[str, Any]) -> float:
    spec = with_settings(opened.spec, settings)
    return suggested_rates(spec, opened.data)[spec.train.optimizer]


def rate_distance(opened: OpenRun) -> float:
    """A rate that would suit with the usual batch and first weights isn't blamed for those."""
    usual = {"train.batch_size": USUAL_BATCH, "net.init": scaled_init(opened.spec.net.activations)}
    rates = usual_rate(opened, {}), usual_rate(opened, usual)
    return decades(opened.rate, min(rates) / 3, max(rates))


def batch_distance(opened: OpenRun) -> float:
    """A small batch is no oddity once the rate has been lowered to suit it."""
    suited = usual_rate(opened, {})
    if opened.rate <= suited < usual_rate(opened, {"train.batch_size": USUAL_BATCH}):
        return 0.0
    return decades(opened.spec.train.batch_size, USUAL_BATCH, math.inf)


def init_distance(opened: OpenRun) -> float:
    """By how much the first weights, set against He's, scale a signal past the first layer."""
    net, ends = opened.spec.net, ends_of(opened.data)
    if net.init in ("he", "xavier", suited_init(net, ends)):
        return 0.0
    shapes = list(pairwise([*net.hidden, ends.outputs]))
    if net.takes_tokens:
        shapes.append(opened.network.chain[0].params[0].shape[::-1])
    if net.is_normalised:  # Only the last weights' scale is left.
        shapes = shapes[-1:]
    ratios = [variances(net.init, *shape)[0] / variances("he", *shape)[0] for shape in shapes]
    return sum(decades(ratio, 1, 1) / 2 for ratio in ratios)


def activation_distance(net: NetSpec) -> float:
    """By how much they shrink a gradient past the first layer. With no bend, depth is wasted."""
    if net.kinds & ACTIVATIONS.keys() <= {"linear"}:
        return 1.0
    slopes = [response(name, 1.0).slope for name in unaided_activations(net)[1:]]
    return sum(decades(slope, USUAL_SLOPE, math.inf) / 3 for slope in slopes)


def distances(opened: OpenRun) -> dict[str, float]:
    """For each setting that applies, about how many powers of ten it is from its usual value."""
    net, now = opened.spec.net, by_path(opened.spec)
    found = {"train.lr": rate_distance(opened)}
    found |= {
        path: decades(now[path], 0, most) for path, most in HARMLESS_PENALTY.items() if now[path]
    }
    if opened.spec.train.batch_size < len(opened.data.train):
        found["train.batch_size"] = batch_distance(opened)
    if net.frozen:
        found["net.frozen"] = 0.5
    if opened.has_user_model:
        return found
    if net.slip:
        found["net.slip"] = math.inf
    if net.hidden or net.takes_tokens:
        found["net.init"] = init_distance(opened)
    if net.hidden:
        found["net.activation"] = activation_distance(net)
        if len(unaided_activations(net)) >= FADING_DEPTH and is_unusual(found["net.activation"]):
            # Another activation is the smaller change, so it is tried first.
            found["net.layers"] = found["net.activation"]
        if net.dropout:
            found["net.dropout"] = 2 * decades(net.dropout, 0, HARMLESS_DROPOUT)
    return found


def rates_to_try(opened: OpenRun) -> list[float]:
    """The usual rate, then those of the grid around it. None is further off than the present."""
    usual = usual_rate(opened, {})
    around = [to_one_digit(rate) for rate in RATE_GRID[::2]]
    rates = sorted({usual, *around}, key=lambda rate: (decades(rate, usual, usual), rate))
    rates = [rate for rate in rates if rate == usual or decades(rate, usual / 1.9, usual * 1.9)]
    if opened.rate > 2 * usual:
        rates = [rate for rate in rates if rate <= min(opened.rate / 2, usual)]
    elif opened.rate < usual / 2:
        rates = [rate for rate in rates if rate >= opened.rate * 2]
    else:
        rates.remove(usual)
    return rates[:RATES_TRIED]


def layers_to_try(opened: OpenRun) -> list[str]:
    """The kinds that can be put in every hidden layer."""
    layers = opened.spec.net.listed
    fits = {
        "residual": with_shortcuts(layers) != layers,
        "batch_norm": opened.trainer.batches.size >= BatchNormalization.least_batch,
    }
    return [kind for kind in fits if fits[kind]]


def suspects_of(opened: OpenRun) -> list[Suspect]:
    """The furthest from its usual value first."""
    net, now = opened.spec.net, by_path(opened.spec)
    values: dict[str, list[Any]] = {
        "train.lr": rates_to_try(opened),
        "train.l1": [0.0],
        "train.l2": [0.0],
        "train.batch_size": [size for size in (USUAL_BATCH, 32) if size > now["train.batch_size"]],
        "net.init": list(dict.fromkeys([scaled_init(net.activations), "he", "xavier", "normal"])),
        "net.activation": [
            kind for kind in ("tanh", "leaky_relu", "elu") if {kind} != set(net.activations)
        ],
        "net.layers": layers_to_try(opened),
        "net.dropout": [0.0],
        "net.frozen": [[]],
        "net.slip": [None],
    }
    found = [
        Suspect(path, distance, [value for value in values[path] if value != now[path]])
        for path, distance in distances(opened).items()
    ]
    return sorted(found, key=lambda suspect: -suspect.distance)


def missing_penalty(opened: OpenRun, noise: float) -> Suspect:
    """A penalty is a prior, so it counts for more the fewer the rows and the noisier they are."""
    prior = 2 if opened.data.task == "regression" else 0.9
    strength = max(prior * noise / len(opened.data.train), 3 * opened.spec.train.l2)
    strengths = [to_one_digit(min(strength, 1) * factor) for factor in (1, 3, 1 / 3)]
    return Suspect("train.l2", math.inf, [l2 for l2 in strengths if l2 > opened.spec.train.l2])
