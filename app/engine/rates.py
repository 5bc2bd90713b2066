"""The rates that are worth trying, and one that works for a spec that doesn't give one.

The constants were fitted to training runs over all the data sets and activations. Nothing here
depends on the network's seed, and of `spec.train` only the batch size counts.
"""

import math

from nncore import DATASETS, OPTIMIZERS

from ..data.dataset import Dataset
from ..spec import NetSpec, Spec
from ..spec.reshaping import Layer, every, has_width, replaced, width_of
from .outline import Ends, outline_of
from .signals import input_sizes, sensitivity

CLASSIC_RATE = 1.0
USUAL_BATCH = 10
# A token has no size of its own, so one rate serves all texts.
TOKEN_RATES = {
    "sgd": 0.3,
    "momentum": 0.05,
    "nesterov": 0.05,
    "adagrad": 0.1,
    "rmsprop": 0.003,
    "adam": 0.005,
}

# From 10⁻⁵ to 10². Each is a whole number of twentieths of a power of ten, as the slider's are.
RATE_GRID = [float(f"{10 ** (round(140 * i / 31) / 20 - 5):.3g}") for i in range(32)]


def to_one_digit(number: float) -> float:
    return float(f"{number:.0e}")


def first_rate(spec: Spec, data: Dataset) -> float:
    """The default is 1, until an optimiser or data is picked, or null asks for a suggestion."""
    picked = (spec.train.optimizer, spec.data.name) != ("sgd", "spiral")
    if picked or "lr" in spec.train.model_fields_set:
        return suggested_rates(spec, data)[spec.train.optimizer]
    return CLASSIC_RATE


def suggested_rates(spec: Spec, data: Dataset) -> dict[str, float]:
    """A rate for each optimiser, on this data and network, to one digit."""
    if data.language:
        return {name: TOKEN_RATES.get(name, each.default_lr) for name, each in OPTIMIZERS.items()}
    net = spec.net
    layers = with_inputs(net, data)
    depth = max(1, len(net.hidden))

    # These follow the gradient's size, which grows with the scores' sensitivity to the weights.
    power, offset = input_sizes(data)
    steepness = sensitivity(layers, math.prod(data.shape), net.init, power)
    if "layer_norm" in net.kinds and depth > 1:
        steepness *= 4  # A sample whose values are nearly equal is scaled far more than the mean.
    if net.loss == "squared_error":
        # Past 2 / curvature each step overshoots further, and the curvature is a part of this sum.
        plain = min(0.2, 3 / steepness)
    else:
        plain = min(1.0, 2 / math.sqrt(steepness)) / depth  # The error is at most 1.
    # Inputs far from the origin move a neuron the same way for every sample, until it saturates.
    plain = min(plain, 3 / (1 + offset))
    # A small batch's gradient is noisy. The other rules shorten their own steps when it is.
    plain *= min(1, spec.train.batch_size / USUAL_BATCH) ** 0.75

    # These move every weight by about the rate, and a neuron feels the sum over its inputs.
    sources = sum(layer.get("inputs", 0) for layer in every(layers))
    crowding = min(1.0, 40 / sources) / math.sqrt(depth)
    if spec.data.name == "table":
        crowding = min(crowding, 1 / 3)  # Real tables are noisy, and long steps never settle.

    # AdaGrad's first steps are its longest, and a filter feels them at every place.
    first_steps = 1.0 if net.takes_maps else 2.5

    fitted = {
        "sgd": CLASSIC_RATE if is_classic(spec, data) else plain,
        "momentum": 0.15 * plain,
        "nesterov": 0.15 * plain,
        "adagrad": min(1.0, first_steps / math.sqrt(sources * depth)),
        "rmsprop": 0.02 * crowding,
        "adadelta": 5.0,
        "adam": 0.03 * crowding,
    }
    return {
        name: to_one_digit(fitted.get(name, optimizer.default_lr))
        for name, optimizer in OPTIMIZERS.items()
    }


def with_inputs(net: NetSpec, data: Dataset) -> list[Layer]:
    """All the layers. One with neurons or filters says how many `inputs` each of those has."""
    outline = outline_of(net, Ends.of(data))
    counts = (
        made.layer.params[0].size // width_of(layer)
        for layer, made in zip(every(outline.listed), outline.made, strict=True)
        if has_width(layer)
    )
    return replaced(
        outline.listed, lambda each: [each | {"inputs": next(counts)} if has_width(each) else each]
    )


def is_classic(spec: Spec, data: Dataset) -> bool:
    """Sigmoids that class points of a plane, or a worked example whose numbers were typed in."""
    on_a_plane = spec.data.name in DATASETS and data.coordinates == 2
    sigmoids = set(spec.net.activations) <= {"sigmoid"}
    if spec.net.is_normalised and len(spec.net.hidden) > 1:  # Their gradients no longer fade.
        return spec.data.name == "inline"
    classic = on_a_plane and data.task == "classification" and sigmoids
    return classic or spec.data.name == "inline"
