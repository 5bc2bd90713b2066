"""Faults that show inside the network. Most count only while they keep it from learning."""

from itertools import pairwise

import numpy as np

from nncore.arrays import Array

from ..engine.health import activation_places, size_of
from ..engine.rates import to_one_digit
from . import cures
from .findings import Finding
from .measurements import Measurements


def distinct_columns(weights: Array) -> int:
    """How many differ by more than rounding."""
    rounded = np.round(weights / (np.abs(weights).max() or 1), 9) + 0.0  # −0 becomes 0.
    return len({column.tobytes() for column in rounded.T})


def identical(measured: Measurements) -> Finding | None:
    """At most half of a layer's neurons differ in the weights into and out of them."""
    if not measured.hampered and measured.opened.spec.net.init != "zeros":
        return None
    dense = [layer.params for layer in measured.opened.network.layers if layer.params]
    for number, (into, out) in enumerate(pairwise(dense), start=1):
        width = into[0].shape[-1]
        if out[0].ndim != 2 or any(p.shape[-1] != width for p in (*into, out[0].T)):
            continue
        distinct = distinct_columns(np.vstack([*into, out[0].T]))
        if distinct <= width / 2:
            which = f"{width} neurons of hidden layer {number}"
            evidence = f"The {which} have only {distinct} different sets of weights."
            if distinct == 1:
                evidence = f"All {which} have the same weights."
            meaning = "Equal neurons get equal gradients, so they never part, and act as one."
            title = "Neurons are identical"
            return Finding("identical", title, evidence, meaning, cures.afresh(measured))
    return None


def dead(measured: Measurements) -> Finding | None:
    """A layer is all dead, or the run is stuck with most of one dead and few neurons left."""
    if not measured.hampered:
        return None
    for number, layer in enumerate(measured.hidden, start=1):
        count = round(layer.dead * layer.width)
        most = 0.5 if layer.width - count <= 4 else 0.75
        if count == layer.width or (
            layer.dead >= measured.bar(most, most - 0.15) and measured.stuck
        ):
            evidence = (
                f"{count} of the {layer.width} neurons of hidden layer {number} are off for every "
                f"one of {len(measured.x)} training points. {measured.stuck_at()}"
            )
            meaning = "A neuron that is always off gets next to no gradient, so it stays off."
            cure = cures.revive(measured)
            return Finding("dead", "Neurons have died", evidence, meaning, cure)
    return None


def saturated(measured: Measurements) -> Finding | None:
    """The run is stuck, with most of a layer's values on the flat ends of its activation."""
    # A high rate saturates neurons too. It is the likelier cause, until its curve can be judged.
    too_soon = measured.hasty and len(
        measured.curve.since(measured.past.changed).step
    ) < measured.bar(14, 0)
    if too_soon or not measured.stuck:
        return None
    for number, layer in enumerate(measured.hidden, start=1):
        if layer.saturated >= measured.bar(0.8, 0.7):
            evidence = (
                f"{layer.saturated:.0%} of hidden layer {number}'s values lie on the flat ends of "
                f"its activation. {measured.stuck_at()}"
            )
            meaning = "The slope there is nearly 0, so little gradient gets through."
            title = "Neurons are saturated"
            return Finding("saturated", title, evidence, meaning, cures.afresh(measured))
    return None


def surviving_share(measured: Measurements, place: int) -> float:
    """The size of the gradient that goes into layer `place`, over its size at the scores."""
    network, rows = measured.opened.network, measured.opened.data.train.sample(len(measured.x))
    measured.opened.trainer.seed_dropout()
    network.forward(rows.x, rows.t)
    dout = at_scores = network.loss_layer.backward()
    for layer in reversed(network.layers[place:]):
        dout = layer.backward(dout)
    return size_of(dout) / (size_of(at_scores) or np.inf)


def vanishing(measured: Measurements) -> Finding | None:
    """A deep network has learned next to nothing, and its first layer hardly gets a gradient."""
    places = activation_places(measured.opened.network)
    if (
        len(places) < 2
        or not measured.stuck
        or measured.loss < measured.bar(0.85, 0.7) * measured.guessing
    ):
        return None
    share = surviving_share(measured, places[0])
    if not 0 < share < measured.bar(0.005, 0.015):
        return None
    factor = f"about {to_one_digit(1 / share):,.0f}" if share > 1e-6 else "over a million"
    evidence = (
        f"The gradient is {factor} times smaller at hidden layer 1 than at the scores. "
        f"{measured.stuck_at()}"
    )
    meaning = "Each layer shrinks it on the way back, so the first layers barely learn."
    cure = cures.afresh(measured, "tanh")
    return Finding("vanishing", "Gradients are vanishing", evidence, meaning, cure)
