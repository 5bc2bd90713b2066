"""The loss after the next update, for many rates, along the direction that it will really take."""

from collections.abc import Sequence
from time import perf_counter

import numpy as np

from nncore.arrays import Array

from ..jobs import CALL_SECONDS, Job, Turns
from ..lab import Lab
from ..reports import Reply
from ..run import Run
from ..sizes import PRODUCTS_PER_SLICE
from ..wire import finite_or_none
from .stacks import groups, network_over, products, scores_at

# The whole training set is measured too, but only where that costs no more than a few slices.
MOST_PRODUCTS_FOR_TRAIN_LOSSES = 4 * PRODUCTS_PER_SLICE


def preview(run: Run, rates: Sequence[float], seconds: float = CALL_SECONDS) -> Job[Reply]:
    """`losses[i]` is the batch's loss after an update at `rates[i]`, or None if it overflows.

    If `seconds` pass first, the list is shorter than `rates`. Dropout keeps the update's masks.
    """
    deadline, turns = perf_counter() + seconds, Turns()
    lab = Lab.open(run)
    trainer, here, train = lab.trainer, lab.network.flat.copy(), lab.data.train
    x, t = trainer.next_batch()
    trainer.seed_dropout()
    lab.network.backpropagate(x, t)
    direction, share = trainer.next_direction(), trainer.rate_share()

    def after(rate: float) -> Array:
        return here - rate * share * direction

    yield from turns.offer()
    (before,) = batch_losses(lab, [here], x, t)
    losses: list[float | None] = []
    for group in groups(lab, map(after, rates), len(x)):
        yield from turns.offer()
        losses += batch_losses(lab, group, x, t)
        if perf_counter() >= deadline:
            break

    train_losses = None
    cheap = len(rates) * products(lab, len(train)) <= MOST_PRODUCTS_FOR_TRAIN_LOSSES
    if cheap and len(x) < len(train):
        scores = yield from scores_at(lab, map(after, rates[: len(losses)]), train)
        train_losses = [finite_or_none(loss) for loss in scores.loss]
    return {"before": before, "losses": losses, "train_losses": train_losses, "share": share}


def batch_losses(lab: Lab, flats: list[Array], x: Array, t: Array) -> list[float | None]:
    lab.trainer.seed_dropout()
    network = network_over(lab, flats)
    losses = network.loss_layer.sample_losses(network.scores(x, training=True), t).mean(axis=-1)
    return [finite_or_none(loss) for loss in np.atleast_1d(losses).tolist()]
