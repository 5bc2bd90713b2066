"""One update, with every stage of it recorded."""

from typing import Any

from ..errors import Halt
from ..inspect.explanations import guide
from ..jobs import Job
from .curves import Curves
from .open_run import OpenRun
from .overflow import update
from .recording import Recording, all_finite
from .reports import Reply, Views, report
from .run import Run


def trace_update(run: Run, views: Views | None = None) -> Job[Reply]:
    """If the update can't be taken, the reply has the stages that could, and the same run."""
    opened, views = OpenRun.open(run), views or Views()
    recording, curves, halt = Recording(opened), Curves(opened, health=views.health), None
    batch = recording.batch(*opened.trainer.next_batch())

    def record(x: Any, t: Any) -> None:
        recording.backpropagate(x, t)
        recording.stages += update_stage(opened, recording)

    try:
        yield from update(opened, 1, record)
        yield from curves.visit()
    except Halt as raised:
        halt = raised
    reply = yield from report(opened, views, curves, halt)
    if views.explain:
        reply["explain"] = guide(opened, recording)
    return reply | {
        "batch": batch,
        "loss": recording.loss,
        "grads": recording.grads,
        "stages": recording.stages,
    }


def update_stage(opened: OpenRun, recording: Recording) -> list[dict[str, Any]]:
    """The update that is about to be taken, or nothing if its own terms overflow.

    Each parameter becomes old − lr·direction. For SGD the direction is `grads` + `penalty_grads`,
    so it isn't repeated, unless a layer has put its gradient where the optimiser doesn't read it.
    """
    trainer, train = opened.trainer, opened.spec.train
    arrays = {}
    if train.l1 or train.l2:
        arrays["penalty_grads"] = trainer.penalty_gradient()
    if trainer.optimizer.slots or not recording.grads_arrived():
        arrays["direction"] = trainer.next_direction()
    penalty = trainer.penalty()
    if not all_finite([penalty, *arrays.values()]):
        return []
    stage = {
        "phase": "update",
        "layer": type(trainer.optimizer).__name__,
        "lr": opened.rate_in_force,
        "penalty": penalty,
    }
    return [stage | {key: opened.network.unflatten(flat) for key, flat in arrays.items()}]
