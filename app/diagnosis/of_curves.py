"""Faults that show in the loss curves."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from . import cures
from .findings import Finding
from .measurements import Measurements


def diverged(measured: Measurements) -> Finding | None:
    """The numbers overflow, or the loss stays at twice its start, and twice guessing's."""
    recent = measured.curve.last(
        5 if measured.opened.step < 500 else 2
    )  # Later points lie further apart.
    if measured.overflows:
        evidence = f"The numbers overflow in update {measured.opened.step + 1:,}."
    elif len(measured.curve.step) > 5:
        start = measured.curve.train[0]
        losses = [measured.loss, *recent.since(measured.past.changed + 1).train]
        level = measured.bar(min(measured.loss, *recent.train), max(losses))
        if level < measured.bar(2, 1.5) * max(start, measured.guessing):
            return None
        evidence = (
            f"The loss began at {start:.3g}, and has lately been near {np.median(losses):.3g}."
        )
    else:
        return None
    meaning = "Each update overshoots so far that the next must be larger still."
    return Finding("diverged", "Training has diverged", evidence, meaning, cures.retreat(measured))


def bouncing(measured: Measurements) -> Finding | None:
    """From one point to the next, the loss typically jumps by a large share of guessing's."""
    changed, rate = measured.past.changed, measured.opened.rate
    recent = measured.curve.since(changed + (measured.opened.step - changed) / 3).last(20)
    # At an ordinary rate, a rough start usually calms down by itself, so more is tolerated.
    patience, share = (50, 0.1) if measured.hasty else (500, 0.2)
    if len(recent.step) < 8 or measured.opened.step - changed < patience or measured.learned:
        return None
    moves = np.diff(recent.train)
    rises = np.count_nonzero(moves > 0) / len(moves)
    jump = share * max(measured.guessing, float(np.median(recent.train)))
    if rises < measured.bar(0.25, 0.15) or np.median(np.abs(moves)) < measured.bar(1, 0.4) * jump:
        return None
    evidence = (
        f"Since update {recent.step[0]:,.0f} it has jumped about between "
        f"{recent.train.min():.3g} and {recent.train.max():.3g}."
    )
    meaning = "The updates are too large to settle in the valley that they cross."
    wrecked = any(layer.dead >= 0.5 or layer.saturated >= 0.75 for layer in measured.hidden)
    cure = (
        cures.retreat(measured)
        if wrecked
        else cures.set_rate(cures.gentler(measured, rate), "Lower")
    )
    return Finding("bouncing", "The loss is bouncing", evidence, meaning, cure)


def crawling(measured: Measurements) -> Finding | None:
    """The loss falls slowly, at a rate far under the usual one. A plateau alone is no fault."""
    rate, usual = measured.opened.rate, measured.usual_rate
    trend = measured.trend(measured.past.changed)
    if not trend or measured.learned or rate > usual / 20:
        return None
    fall = 1 - trend.after / trend.before if trend.before else 0
    if fall / trend.updates > measured.bar(0.0003, 0.001):
        return None
    moved = f"fell by {100 * fall:.2g}%" if fall > 1e-6 else "didn't fall"
    evidence = f"At rate {rate:g}, the loss {moved} in about {trend.updates:,} updates."
    meaning = f"The updates are tiny: a network like this one takes a rate near {usual:g}."
    cure = cures.set_rate(usual, "Raise")
    return Finding("crawling", "Training is crawling", evidence, meaning, cure)


def overfitting(measured: Measurements) -> Finding | None:
    """The test loss has climbed from its best while the training loss fell.

    For classes, test accuracy must lag too. Growing sure of a few mistakes also raises the test
    loss, but it changes no answer.
    """
    curve, metrics = measured.curve, measured.metrics
    if len(curve.step) < 20 or metrics["test_loss"] is None or not curve.test.any():
        return None
    smooth = np.median(sliding_window_view(curve.test, 5), axis=1)
    best = int(smooth.argmin()) + 2
    lowest, now = smooth.min(), measured.bar(min(smooth[-1], metrics["test_loss"]), smooth[-1])
    rise = measured.bar(1, 0.5) * max(0.3 * lowest, 0.05 * measured.guessing)
    if now - lowest < rise or now < measured.bar(3, 2) * measured.loss:
        return None
    if np.median(curve.last(5).train) > measured.bar(0.8, 1) * curve.train[best]:
        return None
    evidence = (
        f"Since update {curve.step[best]:,.0f} the test loss has gone from {curve.test[best]:.3g} "
        f"to {metrics['test_loss']:.3g}, while the training loss fell to {measured.loss:.2g}."
    )
    seen, unseen = metrics["train_accuracy"], metrics["test_accuracy"]
    if seen is not None and unseen is not None:
        if seen - unseen < measured.bar(0.1 if seen == 1 else 0.16, 0.07):
            return None
        evidence += f" Accuracy is {seen:.0%} in training, but {unseen:.0%} in test."
    meaning = "It is learning the noise in its training points."
    cure = cures.regularise(measured, int(curve.step[best]))
    return Finding("overfitting", "The network is overfitting", evidence, meaning, cure)
