"""Training for a number of epochs in one go, as the `train` command does."""

import math
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from .. import training
from ..data.tables.defaults import default_epochs
from ..data.tables.opening import spec_for
from ..data.tables.replies import TablePreview
from ..data.tables.roles import find_column
from ..data.tables.source import columns_of, file_of
from ..engine.curves import Curves
from ..engine.metrics import Metrics, measure
from ..engine.open_run import OpenRun
from ..engine.reports import Views
from ..errors import Halt, Refusal
from ..jobs import finish
from ..spec import TrainSpec
from ..storage.saved import Saved, load_saved, saved_after, saved_at_start

Sections = dict[str, dict[str, Any]]
SECONDS_BETWEEN_REPORTS = 0.1


class Fitted(NamedTuple):
    saved: Saved
    metrics: Metrics
    stopped: str | None


def begin(report: TablePreview, asked: Sections) -> Saved:
    """A new run on a previewed table."""
    reply = finish(training.start(spec_for(report, asked), Views(health=True, sample=True)))
    return saved_at_start(reply["run"], reply["curves"], file_of(report["table"]))


def resume(path: Path, asked: Sections, target: str | None, reads_anew: bool) -> Saved:
    """A saved run, if nothing is asked for that would need a new one."""
    saved = load_saved(path)
    table = saved.spec.data.table
    if table and table.recipe and target is not None:
        same = find_column(columns_of(table).columns, target) == table.recipe.target.column
        target = None if same else target
    if reads_anew or target is not None or set(asked) - {"train"}:
        raise Refusal(
            "invalid",
            "A saved run keeps its data and its network, so only train.* can be set. "
            "To change the rest, train on the table again.",
        )
    return saved


def updates_in(opened: OpenRun, epochs: int) -> int:
    return epochs * math.ceil(len(opened.data.train) / opened.spec.train.batch_size)


def fit(
    saved: Saved,
    epochs: int | None,
    changes: dict[str, Any],
    show: Callable[[float, int, float | None], None],
) -> Fitted:
    """Train on. An overflow or Ctrl-C ends it early, with the last good state kept."""
    run = saved.run
    train = TrainSpec.read(run.spec.train.model_dump() | changes)
    run.spec = run.spec.model_copy(update={"train": train})
    opened = OpenRun.open(run)
    if epochs is None:
        epochs = default_epochs(len(opened.data.train), train.batch_size)
    first, last = opened.step, opened.step + updates_in(opened, epochs)
    curves, stopped, before = Curves(opened, health=True), None, opened.snapshot()
    try:
        while opened.step < last:
            before = opened.snapshot()
            deadline = perf_counter() + SECONDS_BETWEEN_REPORTS
            finish(training.train_to(opened, last, deadline, curves, None))
            losses = curves.columns["train_loss"] or [None]
            show(epochs * (opened.step - first) / (last - first), epochs, losses[-1])
    except Halt as halt:
        stopped = halt.message
    except KeyboardInterrupt:  # It may have come in the middle of an update.
        opened.restore(before)
        stopped = f"Stopped by Ctrl-C after {opened.step:,} updates."
    kept = sum(step <= opened.step for step in curves.columns["step"])
    columns = {name: column[:kept] for name, column in curves.columns.items()}
    return Fitted(saved_after(saved, opened.run(), columns), finish(measure(opened)), stopped)
