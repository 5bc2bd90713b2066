"""The loss after the next update, for many rates, along the direction that it will really take."""

from collections.abc import Sequence
from time import perf_counter

from typing_extensions import TypedDict

from nncore.arrays import Array

from ..engine.open_run import OpenRun
from ..engine.run import Run
from ..engine.sizes import PRODUCTS_PER_SLICE
from ..jobs import CALL_SECONDS, Job, Turns
from ..wire import finite_or_none
from .stacks import Stacks, groups, products

# The whole training set is measured too, but only where that costs no more than a few slices.
MOST_PRODUCTS_FOR_TRAIN_LOSSES = 4 * PRODUCTS_PER_SLICE


class UpdatePreview(TypedDict):
    before: float | None
    losses: list[float | None]
    train_losses: list[float | None] | None
    share: float
    """What the schedule leaves of each rate."""


def preview(run: Run, rates: Sequence[float], seconds: float = CALL_SECONDS) -> Job[UpdatePreview]:
    """`losses[i]` is the batch's loss after an update at `rates[i]`, or None if it overflows.

    If `seconds` pass first, the list is shorter than `rates`. Dropout keeps the update's masks.
    """
    deadline, turns = perf_counter() + seconds, Turns()
    opened = OpenRun.open(run)
    stacks = Stacks(opened)
    trainer, here, train = opened.trainer, opened.network.flat.copy(), opened.data.train
    x, t = trainer.next_batch()
    trainer.rehearse(x, t)
    direction, share = trainer.next_direction(), trainer.rate_share()

    def after(rate: float) -> Array:
        return here - rate * share * direction

    yield from turns.offer()
    (before,) = batch_losses(stacks, [here], x, t)
    losses: list[float | None] = []
    for group in groups(opened, map(after, rates), len(x)):
        yield from turns.offer()
        losses += batch_losses(stacks, group, x, t)
        if perf_counter() >= deadline:
            break

    train_losses = None
    cheap = len(rates) * products(opened, len(train)) <= MOST_PRODUCTS_FOR_TRAIN_LOSSES
    if cheap and len(x) < len(train):
        opened.network.flat[...] = here
        opened.network.evaluate(x, t, trainer.draws())  # The update moves any running state too.
        scores = yield from stacks.scores(map(after, rates[: len(losses)]), train)
        train_losses = [finite_or_none(loss) for loss in scores.loss]
    return {"before": before, "losses": losses, "train_losses": train_losses, "share": share}


def batch_losses(stacks: Stacks, flats: list[Array], x: Array, t: Array) -> list[float | None]:
    trainer = stacks.opened.trainer
    with trainer.rehearsal():
        _, losses = stacks.over(flats).evaluate(x, t, trainer.draws())
    means = losses.reshape(len(flats), -1).sum(axis=1) / trainer.model.loss_layer.count(t)
    return [finite_or_none(loss) for loss in means.tolist()]
