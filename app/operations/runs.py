"""Starting, stepping, training and replaying."""

from time import perf_counter
from typing import NotRequired, Self, cast

from pydantic import Field, model_validator

from .. import training
from ..engine.breakpoints import Breakpoint
from ..engine.curves import Curves
from ..engine.open_run import OpenRun
from ..engine.reports import Report, Views, report
from ..engine.run import Run, shapes_of
from ..engine.run_cache import digest
from ..engine.stepping import TracedUpdate, trace_update
from ..inspect.explanations import Explanations, explanations_of, recorded_layers
from ..jobs import CALL_SECONDS, Job
from ..limits import LIMITS
from ..schema import Count, Schema
from ..spec import Spec
from ..storage import replay as replaying
from ..storage.history import Change, Checkpoint, check_changes
from .operation import Host


class StartRequest(Schema):
    spec: Spec = Field(default_factory=Spec)
    views: Views = Field(default_factory=Views)


def start(request: StartRequest, host: Host) -> Job[Report]:
    """A new run at step 0, with its spec filled in."""
    return training.start(request.spec, request.views)


class StepRequest(Schema):
    run: Run
    views: Views = Field(default_factory=Views)


class Trace(TracedUpdate):
    explain: NotRequired[Explanations]


def step(request: StepRequest, host: Host) -> Job[Trace]:
    """One update, with every stage of it."""
    return traced(OpenRun.open(request.run), request.views)


def traced(opened: OpenRun, views: Views) -> Job[Trace]:
    derived = (yield from recorded_layers(opened)) if views.explain else {}
    trace = cast(Trace, (yield from trace_update(opened, views)))
    if views.explain:
        trace["explain"] = explanations_of(opened, trace["stages"], derived)
    return trace


class TrainRequest(StepRequest):
    steps: int = Field(ge=0, le=LIMITS.steps)
    seconds: float = Field(CALL_SECONDS, gt=0, le=CALL_SECONDS)
    until: Breakpoint | None = None


def train(request: TrainRequest, host: Host) -> Job[Report]:
    """Many updates. With 0 steps, it measures the run as it stands."""
    opened = host.runs.take(digest(request.run).name, request.run)
    reply = yield from training.train_open(
        opened, request.steps, request.views, request.seconds, request.until
    )
    host.runs.leave(digest(reply["run"]).name, opened)
    return reply


class ReplayRequest(Schema):
    spec: Spec
    """From before the changes."""
    checkpoint: Checkpoint
    changes: list[Change] = Field([], max_length=LIMITS.history_changes)
    step: Count
    seconds: float = Field(CALL_SECONDS, gt=0, le=CALL_SECONDS)
    views: Views = Field(default_factory=Views)

    @model_validator(mode="after")
    def changes_fit(self) -> Self:
        check_changes(self.changes, shapes_of(self.checkpoint.params))
        return self


class Replay(Report):
    checkpoint: NotRequired[Checkpoint]
    """The run from before the edits of its step, if there are any."""


def replay(request: ReplayRequest, host: Host) -> Job[Replay]:
    """The run that a history has at `step`, or at an earlier one if `seconds` pass first."""
    deadline, views = perf_counter() + request.seconds, request.views
    run, checkpoint, curves, halt = yield from replaying.replay(
        request.spec, request.checkpoint, request.changes, request.step, deadline, views.health
    )
    opened = OpenRun.open(run)
    reply = cast(Replay, (yield from report(opened, views, Curves(opened), halt)))
    # Opening a run tidies it, and a saved file needs the very run that its history leads to.
    is_filled_in = None not in (run.spec.net.loss, run.spec.train.lr)
    reply["run"], reply["curves"] = run if is_filled_in else opened.run(), curves
    if any(change.edit and change.step == run.step for change in request.changes):
        reply["checkpoint"] = checkpoint
    return reply
