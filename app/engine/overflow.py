"""Updates that stop at the last state whose parameters, optimiser and loss are all finite."""

import math

import numpy as np

from nncore.messages import say

from ..errors import Halt
from ..jobs import Job
from .digits import beside
from .metrics import score, splits_of
from .open_run import OpenRun


def surely_finite_loss(opened: OpenRun) -> bool:
    """A quick bound that spares ordinary runs from measuring the whole loss.

    No layer of ours multiplies the size of its input by more than about 300 × the size of its
    numbers, or 2 if it has none. So the scores are below the product of those factors, and under
    10¹⁵⁰ even their square is finite.
    """
    if opened.has_user_model:
        return False
    network = opened.network
    flat, running = network.flat, network.flat_running
    factor = math.log10(2 + math.sqrt(np.vdot(flat, flat) + np.vdot(running, running))) + 2.5
    data = math.log10(1 + max(opened.data.train.largest, opened.data.test.largest)) + 3
    return data + sum(factor if layer.params else 0.3 for layer in network.chain) < 150


def is_finite(opened: OpenRun) -> Job[bool]:
    network = opened.network
    if not all(np.isfinite(slot).all() for slot in opened.trainer.slots):
        return False
    if surely_finite_loss(opened):
        return True
    if not all(np.isfinite(each).all() for each in (network.flat, network.flat_running)):
        return False
    # No bound holds for a user's model, so it is measured after every slice, and on a sample.
    for split in splits_of(opened, sample=opened.has_user_model):
        if len(split) and not np.isfinite((yield from score(opened, split)).loss):
            return False
    return True


def diverged(opened: OpenRun) -> Halt:
    train, rate = opened.spec.train, opened.rate
    cure = say("runs.lower_the_rate", rate=f"{rate:g}")
    if train.optimizer == "sgd" and 2 < rate * train.l2 < math.inf:
        cure = say("runs.penalty_overshoots", product=beside(rate * train.l2, 2))
    return Halt(
        "diverged",
        say("runs.overflowed", update=opened.step + 1, cure=cure),
    )


def update(opened: OpenRun, steps: int) -> Job[None]:
    """Take `steps` updates, or as many as stay finite and then raise `Halt`."""
    before = opened.snapshot()
    try:
        opened.trainer.train(steps)
        if (yield from is_finite(opened)):
            return
        halt = None
    except Halt as raised:
        halt = raised
    opened.restore(before)
    if steps == 1:
        raise halt or diverged(opened)
    # Runs are deterministic, so halving finds the very update that failed.
    for half in (steps // 2, steps - steps // 2):
        yield
        yield from update(opened, half)
