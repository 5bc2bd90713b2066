"""One update, with every stage of it recorded."""

from typing import Any

from .curves import Curves
from .errors import Halt
from .inspect.guide import guide
from .jobs import Job
from .lab import Lab
from .overflow import update
from .recording import Recording, all_finite
from .reports import Reply, Views, report
from .run import Run


def trace_update(run: Run, views: Views | None = None) -> Job[Reply]:
    """If the update can't be taken, the reply has the stages that could, and the same run."""
    lab, views = Lab.open(run), views or Views()
    recording, curves, halt = Recording(lab), Curves(lab, health=views.health), None
    batch = recording.batch(*lab.trainer.next_batch())

    def record(x: Any, t: Any) -> None:
        recording.backpropagate(x, t)
        recording.stages += update_stage(lab, recording)

    try:
        yield from update(lab, 1, record)
        yield from curves.visit()
    except Halt as raised:
        halt = raised
    reply = yield from report(lab, views, curves, halt)
    if views.explain:
        reply["explain"] = guide(lab, recording)
    return reply | {
        "batch": batch,
        "loss": recording.loss,
        "grads": recording.grads,
        "stages": recording.stages,
    }


def update_stage(lab: Lab, recording: Recording) -> list[dict[str, Any]]:
    """The update that is about to be taken, or nothing if its own terms overflow.

    Each parameter becomes old − lr·direction. For SGD the direction is `grads` + `penalty_grads`,
    so it isn't repeated, unless a layer has put its gradient where the optimiser doesn't read it.
    """
    trainer, train = lab.trainer, lab.spec.train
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
        "lr": lab.rate_in_force,
        "penalty": penalty,
    }
    return [stage | {key: lab.network.unflatten(flat) for key, flat in arrays.items()}]
