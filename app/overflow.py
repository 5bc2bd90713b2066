"""Updates that stop at the last state whose parameters, optimiser and loss are all finite."""

import math

import numpy as np

from nncore.trainer import Pass

from .errors import Halt
from .jobs import Job
from .lab import Lab
from .metrics import score, splits_of


def surely_finite_loss(lab: Lab) -> bool:
    """A quick bound that spares ordinary runs from measuring the whole loss.

    No layer of ours multiplies the size of its input by more than about ‖parameters‖·√width, so
    the scores are below the product of those factors. Under 10¹⁵⁰, even their square is finite.
    """
    if lab.is_own:
        return False
    flat = lab.network.flat
    factor = math.log10(2 + math.sqrt(np.vdot(flat, flat))) + 2
    data = math.log10(1 + max(lab.data.train.largest, lab.data.test.largest)) + 3
    return data + (len(lab.spec.net.hidden) + 1) * factor < 150


def is_finite(lab: Lab) -> Job[bool]:
    if not all(np.isfinite(slot).all() for slot in lab.trainer.optimizer.state):
        return False
    if surely_finite_loss(lab):
        return True
    if not np.isfinite(lab.network.flat).all():
        return False
    # No bound holds for a user's model, so it is measured after every slice, and on a sample.
    for split in splits_of(lab, sample=lab.is_own):
        if len(split) and not np.isfinite((yield from score(lab.network, split)).loss):
            return False
    return True


def diverged(lab: Lab) -> Halt:
    train, rate = lab.spec.train, lab.rate
    cure = f"Lower the learning rate from {rate:g}, and go back a little or reset."
    if train.optimizer == "sgd" and 2 < rate * train.l2 < math.inf:
        cure = (
            f"The learning rate × L2 is {rate * train.l2:g}; above 2, each update overshoots zero "
            "and makes the weights larger. Lower one of them, and reset."
        )
    return Halt(
        "diverged",
        f"The numbers overflowed in update {lab.step + 1:,}, so training stopped just before it, "
        f"at the last finite state. {cure}",
    )


def update(lab: Lab, steps: int, backpropagate: Pass | None = None) -> Job[None]:
    """Take `steps` updates, or as many as stay finite and then raise `Halt`."""
    before = lab.snapshot()
    try:
        lab.trainer.train(steps, backpropagate)
        if (yield from is_finite(lab)):
            return
        halt = None
    except Halt as raised:
        halt = raised
    lab.restore(before)
    if steps == 1:
        raise halt or diverged(lab)
    # Runs are deterministic, so halving finds the very update that failed.
    for half in (steps // 2, steps - steps // 2):
        yield
        yield from update(lab, half)
