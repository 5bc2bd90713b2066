"""Starting a run, and training it for many updates."""

import sys
from time import perf_counter

from .engine.breakpoints import Breakpoint
from .engine.curves import Curves, next_point
from .engine.head_start import HeadStart
from .engine.open_run import OpenRun
from .engine.overflow import update
from .engine.reports import Report, Views, report
from .engine.run import Run
from .errors import Halt
from .jobs import CALL_SECONDS, SLICE_SECONDS, Job, Turns, finish, pieces_within
from .spec import Spec


def start(spec: Spec, views: Views | None = None) -> Job[Report]:
    opened, views = OpenRun(spec), views or Views()
    curves = Curves(opened, health=views.health)
    yield from curves.visit()
    return (yield from report(opened, views, curves))


def train(
    run: Run,
    steps: int,
    views: Views | None = None,
    seconds: float = CALL_SECONDS,
    until: Breakpoint | None = None,
    head_start: HeadStart | None = None,
) -> Job[Report]:
    """Take up to `steps` updates: fewer if `seconds` pass, the run overflows or `until` holds."""
    deadline = perf_counter() + seconds
    last, views, halt = run.step + steps, views or Views(), None
    head_start = None if until else head_start
    begun = head_start.take(run, last, views.health) if head_start else None
    curves = begun or Curves(OpenRun.open(run), health=views.health)
    opened = curves.opened
    try:
        yield from train_to(opened, last, deadline, curves, until)
    except Halt as raised:
        halt = raised
    reply = yield from report(opened, views, curves, halt)
    quick = opened.step - run.step >= seconds / SLICE_SECONDS
    unfinished = quick and not halt and opened.step < last
    # A user's model may be reloaded meanwhile, and work on large data can't be kept brief.
    brief = views.sample and not reply["metrics"]["sampled"] and not opened.has_user_model
    if head_start and unfinished and brief:
        head_start.begin(reply["run"], opened, views.health)
    return reply


def run_ahead(head_start: HeadStart) -> bool:
    """Add a little to the head start, and say whether there is more to add."""
    curves, now = head_start.curves, perf_counter()
    if not curves or now >= head_start.deadline:
        return False
    try:
        finish(train_to(curves.opened, sys.maxsize, now + SLICE_SECONDS / 2, curves, None))
    except Halt:  # The request will meet it too, and report it.
        head_start.drop()
    return True


def train_to(
    opened: OpenRun, last: int, deadline: float, curves: Curves, until: Breakpoint | None
) -> Job[None]:
    """It takes at least one update, however late it is."""
    if until:
        until.check_is_ahead(opened)
    per_slice, turns = 1, Turns()
    while opened.step < last:
        steps = min(per_slice, last - opened.step, next_point(opened.step) - opened.step)
        if until:
            steps = min(steps, until.updates_to_next_check(opened))
        began = perf_counter()
        yield from update(opened, steps)
        took = perf_counter() - began
        yield from curves.visit()
        if until:
            yield from until.check(opened)
        now = perf_counter()
        if now >= deadline:
            return
        per_slice = pieces_within(min(SLICE_SECONDS, deadline - now), steps, took)
        yield from turns.offer()
