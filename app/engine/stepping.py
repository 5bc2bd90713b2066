"""One update, with every stage of it recorded."""

import numpy as np

from ..errors import Halt
from ..jobs import Job, Turns
from ..wire import WireArray
from .curves import Curves
from .open_run import OpenRun
from .overflow import update
from .recording import Pass, Recording, TracedStage, all_finite
from .reports import Report, Views, report


class TracedUpdate(Report, Pass):
    """Its `run` is the one after the update."""

    grads: dict[str, WireArray]


def trace_update(opened: OpenRun, views: Views) -> Job[TracedUpdate]:
    """If the update can't be taken, the reply has the stages that could, and the same run."""
    recording = Recording(opened)
    curves, halt = Curves(opened, health=views.health), None
    batch = recording.batch(*opened.trainer.next_batch())

    turns = Turns()
    try:
        recording.backpropagate(*opened.trainer.next_batch())
        recording.stages += update_stage(opened, recording)
        yield from turns.offer()
        # The update itself takes the path that training takes, so that it gives the same bits.
        yield from update(opened, 1)
        yield from curves.visit()
    except Halt as raised:
        halt = raised
    reply = yield from report(opened, views, curves, halt)
    return {
        **reply,
        "batch": batch,
        "loss": recording.loss,
        "grads": recording.grads,
        "stages": recording.stages,
    }


def update_stage(opened: OpenRun, recording: Recording) -> list[TracedStage]:
    """The update that is about to be taken, or nothing if its own terms overflow.

    Each parameter becomes old − lr·direction. For SGD the direction is `grads` + `penalty_grads`,
    so it isn't repeated, unless it is clipped, or a layer has put its gradient where the optimiser
    doesn't read it.
    """
    trainer, train = opened.trainer, opened.spec.train
    named = opened.network.unflatten
    stage = TracedStage(
        phase="update",
        layer=type(trainer.optimizer).__name__,
        lr=opened.rate_in_force,
        penalty=trainer.penalty(),
    )
    if train.l1 or train.l2:
        stage["penalty_grads"] = named(trainer.penalty_gradient())
    if train.clip:
        stage["clipping"] = float(np.squeeze(trainer.clipping()))
    if trainer.optimizer.slots or stage.get("clipping", 1) < 1 or not recording.grads_arrived():
        stage["direction"] = named(trainer.next_direction())
    arrays = [*stage.get("penalty_grads", {}).values(), *stage.get("direction", {}).values()]
    return [stage] if all_finite([stage["penalty"], *arrays]) else []
