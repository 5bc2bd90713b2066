"""Playing and stepping a run by its name, so that it needn't travel with every picture."""

from time import perf_counter
from typing import NotRequired, Self, cast

from pydantic import Field, model_validator

from nncore.messages import say

from .. import training
from ..engine.breakpoints import Breakpoint
from ..engine.open_run import OpenRun
from ..engine.pictures import Rounded, drawn_params
from ..engine.reports import Sight, Views
from ..engine.run import Run
from ..engine.run_cache import RunCache, Trail
from ..jobs import CALL_SECONDS, Job
from ..limits import LIMITS
from ..schema import Count, Schema
from ..wire import WireArray
from .operation import Host
from .runs import Trace, traced

# A run of so few bytes is no more to send than its picture, so it comes whole with every one.
SMALL_RUN_BYTES = 64_000


class NamedRequest(Schema):
    name: str | None = Field(None, max_length=64)
    """A checkpoint, as an earlier reply named it."""
    run: Run | None = None
    """The checkpoint itself, where it has no name yet or this worker has forgotten it."""
    step: Count
    """The update to go on from."""
    views: Views = Field(default_factory=Views)

    @model_validator(mode="after")
    def has_a_checkpoint(self) -> Self:
        if (self.name is None) == (self.run is None):
            raise ValueError(say("runs.name_or_run"))
        return self

    def trail(self, cache: RunCache) -> Trail:
        return Trail.begin(self.run) if self.run else cache.find(self.name or "", self.step)


class PlayRequest(NamedRequest):
    steps: int = Field(ge=0, le=LIMITS.steps)
    seconds: float = Field(CALL_SECONDS, gt=0, le=CALL_SECONDS)
    until: Breakpoint | None = None
    whole: bool = False
    """Send the whole run, as a new checkpoint."""
    queue: str | None = Field(None, max_length=64)
    """Requests that share one are answered in order, so each finds the run where it needs it."""


class Played(Sight):
    name: str
    """That of `run` if there is one, and otherwise that of the request's checkpoint."""
    step: int
    epoch: int
    replayed: int
    """The updates that had to be taken again, to get to the request's `step`."""
    run: NotRequired[Run]
    """It comes if it was asked for, is small, or has stopped."""
    params: NotRequired[dict[str, WireArray | Rounded]]
    """In place of `run`: the parameters, as exactly as they are drawn."""


def play(request: PlayRequest, host: Host) -> Job[Played]:
    """Many updates, from a checkpoint and a count. A forgotten name gets `run_missing`."""
    cache = host.runs
    trail = request.trail(cache)
    nearest = trail.nearest(request.step)
    opened = cache.take(trail.name, nearest)
    deadline = perf_counter() + CALL_SECONDS
    yield from training.train_to(opened, request.step, deadline, None, None)
    behind, replayed = opened.step < request.step, opened.step - nearest.step
    steps, until = (0, None) if behind else (request.steps, request.until)
    seconds = min(request.seconds, deadline - perf_counter())
    reply = yield from training.train_open(opened, steps, request.views, seconds, until)

    run = reply["run"]
    whole = request.whole or behind or reply["stopped"] or trail.run_bytes <= SMALL_RUN_BYTES
    name = keep(cache, cache.move_on(trail, run) if whole else trail.with_run(run), opened)
    progress = {"step": run.step, "epoch": run.epoch, "replayed": replayed}
    played = cast(Played, {**reply, **progress, "name": name})
    if not whole:
        del played["run"]
        played["params"] = drawn_params(run.params)
    return played


class NamedTrace(Trace):
    name: str
    """That of `run`."""


def step(request: NamedRequest, host: Host) -> Job[NamedTrace]:
    """One update from a checkpoint at `step`, with every stage of it."""
    cache = host.runs
    trail = request.trail(cache)
    opened = cache.take(trail.name, trail.at(request.step))
    trace = yield from traced(opened, request.views)
    name = keep(cache, cache.move_on(trail, trace["run"]), opened)
    return cast(NamedTrace, {**trace, "name": name})


def keep(cache: RunCache, trail: Trail, opened: OpenRun) -> str:
    cache.keep(trail)
    cache.leave(trail.name, opened)
    return trail.name
