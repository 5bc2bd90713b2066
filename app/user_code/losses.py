"""The loss for a user's model: their own, fitted to the lab, or else one of ours."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from nncore import SigmoidWithLoss, SoftmaxWithLoss, SquaredError
from nncore.losses import Loss

from ..errors import Halt
from .data import Samples, Spiral, as_indices, as_one_hot
from .parts import Parts
from .wiring import Wiring
from .wrappers import UserLoss

ROWS = 7


def supplied_loss(last: Wiring, samples: Samples) -> type[Loss]:
    if (
        last.elementwise or not last.weights
    ):  # The model ends in an activation, so its outputs aren't scores.
        return SquaredError
    if samples.classified:
        return SoftmaxWithLoss
    return SigmoidWithLoss if np.isin(samples.t, (0, 1)).all() else SquaredError


def fitted_loss(parts: Parts, wiring: Wiring, samples: Samples) -> Callable[[Any], Loss]:
    """Tries the user's loss on a few made-up scores, to learn how to wrap each copy of it."""
    t = np.resize(samples.t, (ROWS, samples.t.shape[1]))
    s = np.random.default_rng(0).uniform(0.1, 0.9, t.shape)
    # The spiral's targets take whichever form the loss accepts.
    forms = [as_one_hot, as_indices] if isinstance(samples, Spiral) else [samples.in_user_form]
    wrap = None
    for form in forms:
        trial = UserLoss(parts.copy().loss, wiring, form, SquaredError(), adds_up=False)
        with suppress(Halt):
            doubled = trial.forward(np.tile(s, (2, 1)), np.tile(t, (2, 1)))
            shifted, loss = trial.forward(s + 1, t), trial.forward(s, t)
            link = link_for(trial.kind, bool(np.isclose(shifted, loss, rtol=1e-4)))
            adds_up = bool(np.isclose(doubled, 2 * loss, rtol=1e-4))
            fitted = partial(UserLoss, wiring=wiring, in_user_form=form, link=link, adds_up=adds_up)
            wrap = wrap or fitted
            trial.backward()
            return fitted
    return wrap or partial(
        UserLoss, wiring=wiring, in_user_form=forms[0], link=SquaredError(), adds_up=False
    )


def link_for(name: str, ignores_a_shift: bool) -> Loss:
    """Adding one number to every score changes nothing only under a softmax."""
    if ignores_a_shift:
        return SoftmaxWithLoss()
    squeezes = any(word in name.lower() for word in ("sigmoid", "logit"))
    return SigmoidWithLoss() if squeezes else SquaredError()
