"""Replaying a history. Runs are deterministic, so a checkpoint and the changes fix every update."""

import math
from collections.abc import Sequence
from time import perf_counter
from typing import NamedTuple

from ..engine.curves import CurveColumns, Curves
from ..engine.open_run import OpenRun
from ..engine.run import Run
from ..errors import Halt
from ..jobs import Job
from ..spec import Spec
from ..training import train_to
from .history import Change, Checkpoint, checkpoint_of, run_at


class Replayed(NamedTuple):
    """`run` is `checkpoint` with the changes of its step made."""

    run: Run
    checkpoint: Checkpoint
    curves: CurveColumns
    halt: Halt | None


def replay(
    spec: Spec,
    checkpoint: Checkpoint,
    changes: Sequence[Change],
    step: int,
    deadline: float = math.inf,
    health: bool = False,
) -> Job[Replayed]:
    """From `checkpoint` to `step`, or as far as the deadline and the numbers allow.

    `spec` is from before the changes, which are in the order of their steps.
    """
    run, halt = run_at(spec, checkpoint, changes), None
    columns: CurveColumns = {"step": []}
    while run.step < step and not halt:
        changes = [change for change in changes if change.step > run.step]
        opened = OpenRun.open(run)
        curves = Curves(opened, health=health)
        try:
            stop = min(step, changes[0].step) if changes else step
            yield from train_to(opened, stop, deadline, curves, None)
        except Halt as raised:
            halt = raised
        for name, column in curves.columns.items():
            columns.setdefault(name, []).extend(column)
        if opened.step > run.step:
            checkpoint = checkpoint_of(opened.run())
            run = run_at(run.spec, checkpoint, changes)
        if perf_counter() >= deadline:
            break
        yield
    return Replayed(run, checkpoint, columns, halt)
