"""Whether a run looks ill, and what can be seen of that. A symptom never names a cause."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nncore.arrays import Array, rows
from nncore.messages import paragraph, say
from nncore.sequential import backward_through, last

from ..engine.description import (
    activation_places,
    hidden_layer_number,
    shortcuts_by_place,
    weights_by_place,
)
from ..engine.health import size_of
from ..engine.learning import beats_guessing
from ..engine.rates import to_one_digit
from .measurements import Measurements
from .suspects import distances, is_unusual

FEWEST_UPDATES = 100
# With usual settings, most runs have left the plateau at a guess's loss by now.
LONGEST_PLATEAU = 500


class Symptom(NamedTuple):
    fault: str
    evidence: str


Check = Callable[[Measurements], Symptom | None]


def symptom_of(measured: Measurements) -> Symptom | None:
    if measured.overflows:
        return Symptom("diverged", say("diagnosis.seen_overflow", step=measured.opened.step + 1))
    plain: list[Check] = [] if measured.learned else [diverged, identical, dead_layer, bouncing]
    for check in (*plain, overfitting):
        if symptom := check(measured):
            return symptom
    if measured.learned or not slow(measured):
        return None
    loss, guessing = f"{measured.loss:.3g}", f"{measured.guessing:.3g}"
    evidence = say("diagnosis.seen_stuck", loss=loss, guessing=guessing)
    return (
        dead(measured)
        or saturated(measured)
        or vanishing(measured)
        or Symptom("crawling", evidence)
    )


def slow(measured: Measurements) -> bool:
    """With usual settings, a middling loss may be all that the data and the network allow."""
    if measured.opened.step < FEWEST_UPDATES:
        return False
    overdue = measured.opened.step >= LONGEST_PLATEAU or measured.changed
    if overdue and not beats_guessing(measured.level, measured.guessing):
        return True
    return bool(measured.past.showing) or any(map(is_unusual, distances(measured.opened).values()))


def diverged(measured: Measurements) -> Symptom | None:
    """The loss stays at twice its start, and twice guessing's."""
    if len(measured.curve.step) <= 5:
        return None
    start = measured.curve.train[0]
    if measured.level < measured.bar(2, 1.5) * max(start, measured.guessing):
        return None
    evidence = say("diagnosis.seen_diverged", start=f"{start:.3g}", loss=f"{measured.level:.3g}")
    return Symptom("diverged", evidence)


def bouncing(measured: Measurements) -> Symptom | None:
    """From one point to the next, the loss typically jumps by a tenth of guessing's or more."""
    recent = measured.curve.since(measured.changed + measured.age / 3).last(20)
    if len(recent.step) < 8 or measured.age < FEWEST_UPDATES:
        return None
    moves = np.diff(recent.train)
    rises = np.count_nonzero(moves > 0) / len(moves)
    jump = measured.bar(0.1, 0.05) * max(measured.guessing, float(np.median(recent.train)))
    if rises < measured.bar(0.25, 0.15) or np.median(np.abs(moves)) < jump:
        return None
    low, high = f"{recent.train.min():.3g}", f"{recent.train.max():.3g}"
    evidence = say("diagnosis.seen_bouncing", step=int(recent.step[0]), low=low, high=high)
    return Symptom("bouncing", evidence)


def overfitting(measured: Measurements) -> Symptom | None:
    """The test loss has climbed from its best while the training loss fell.

    For classes, test accuracy must lag too. Growing sure of a few mistakes also raises the test
    loss, but it changes no answer.
    """
    curve, metrics = measured.curve, measured.metrics
    if len(curve.step) < 20 or metrics["test_loss"] is None or not curve.test.any():
        return None
    smooth, best = measured.smooth_test, measured.best_point
    lowest, now = smooth.min(), measured.bar(min(smooth[-1], metrics["test_loss"]), smooth[-1])
    rise = measured.bar(1, 0.5) * max(0.3 * lowest, 0.05 * measured.guessing)
    if now - lowest < rise or now < measured.bar(3, 2) * measured.loss:
        return None
    if np.median(curve.last(5).train) > measured.bar(0.8, 1) * curve.train[best]:
        return None
    evidence = say(
        "diagnosis.seen_overfitting",
        step=int(curve.step[best]),
        best=f"{curve.test[best]:.3g}",
        test=f"{metrics['test_loss']:.3g}",
        train=f"{measured.loss:.2g}",
    )
    seen, unseen = metrics["train_accuracy"], metrics["test_accuracy"]
    if seen is not None and unseen is not None:
        if seen - unseen < measured.bar(0.1 if seen == 1 else 0.16, 0.07):
            return None
        accuracy = say("diagnosis.seen_accuracy", train=f"{seen:.0%}", test=f"{unseen:.0%}")
        evidence = paragraph(evidence, accuracy)
    return Symptom("overfitting", evidence)


def distinct_columns(weights: Array) -> int:
    """How many differ by more than rounding. One huge column must not make the rest look alike."""
    _, exponents = np.frexp(np.abs(weights).max(axis=0))
    scaled = np.vstack([np.ldexp(weights, -exponents), exponents])
    rounded = np.round(scaled, 9) + 0.0  # −0 becomes 0.
    return len({column.tobytes() for column in rounded.T})


def identical(measured: Measurements) -> Symptom | None:
    """At most half of a layer's neurons, or filters, differ in the weights into and out of them."""
    network = measured.opened.network
    weighted = [network.chain[place] for place in weights_by_place(network)]
    for number, (layer, after) in enumerate(pairwise(weighted), start=1):
        # Filters lie along W's first axis, and the channels that they take along its second.
        into = [param.T if layer.window else param for param in layer.params]
        out = after.params[0].swapaxes(0, 1) if after.window else after.params[0]
        width = into[0].shape[-1]
        takes_all = len(out) % width == 0 if layer.window else out.shape[:-1] == (width,)
        if not takes_all or any(param.shape[-1] != width for param in into):
            continue
        distinct = distinct_columns(np.vstack([*map(rows, into), out.reshape(width, -1).T]))
        if distinct <= width / 2:
            seen = (
                "diagnosis.seen_identical_filters" if layer.window else "diagnosis.seen_identical"
            )
            return Symptom("identical", say(seen, width=width, layer=number, count=distinct))
    return None


def dead(measured: Measurements, share: float = 0.5) -> Symptom | None:
    for layer in measured.hidden:
        number = hidden_layer_number(measured.opened.network, layer.place)
        if number and layer.dead >= share:
            count = round(layer.dead * layer.width)
            seen = "diagnosis.seen_dead_maps" if layer.unit == "channel" else "diagnosis.seen_dead"
            evidence = say(seen, count=count, width=layer.width, layer=number)
            return Symptom("dead", evidence)
    return None


def dead_layer(measured: Measurements) -> Symptom | None:
    """Nothing gets past such a layer, unless a shortcut goes around it."""
    return None if shortcuts_by_place(measured.opened.network) else dead(measured, share=1)


def saturated(measured: Measurements) -> Symptom | None:
    for layer in measured.hidden:
        number = hidden_layer_number(measured.opened.network, layer.place)
        if number and layer.saturated >= measured.bar(0.8, 0.7):
            evidence = say("diagnosis.seen_saturated", share=f"{layer.saturated:.0%}", layer=number)
            return Symptom("saturated", evidence)
    return None


def surviving_share(measured: Measurements, place: int) -> float:
    """The size of the gradient that goes into layer `place`, over its size at the scores."""
    network = measured.opened.network
    with measured.opened.trainer.rehearsal():
        network.forward(measured.rows.x, measured.rows.t)
    at_scores = network.loss_layer.backward()
    dout = last(backward_through(network.chain[place:], at_scores), at_scores)
    # A filter's gradient adds up those of all its places, so spreading over them is no fading.
    places = math.prod(dout.shape[2:])
    return math.sqrt(places) * size_of(dout) / (size_of(at_scores) or np.inf)


def vanishing(measured: Measurements) -> Symptom | None:
    places = activation_places(measured.opened.network)
    share = surviving_share(measured, places[0]) if len(places) > 1 else 1
    if not 0 < share < measured.bar(0.005, 0.015):
        return None
    if share < 1e-6:
        return Symptom("vanishing", say("diagnosis.seen_vanished"))
    return Symptom(
        "vanishing", say("diagnosis.seen_vanishing", factor=int(to_one_digit(1 / share)))
    )
