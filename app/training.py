"""Starting a run, and training it for many updates."""

import sys
from time import perf_counter

from .breakpoints import Breakpoint
from .curves import Curves, next_point
from .errors import Halt
from .head_start import HeadStart
from .jobs import CALL_SECONDS, SLICE_SECONDS, Job, Turns, finish
from .lab import Lab
from .overflow import update
from .reports import Reply, Views, report
from .run import Run
from .spec import Spec


def start(spec: Spec, views: Views | None = None) -> Job[Reply]:
    lab, views = Lab(spec), views or Views()
    curves = Curves(lab, health=views.health)
    yield from curves.visit()
    return (yield from report(lab, views, curves))


def train(
    run: Run,
    steps: int,
    views: Views | None = None,
    seconds: float = CALL_SECONDS,
    until: Breakpoint | None = None,
    head_start: HeadStart | None = None,
) -> Job[Reply]:
    """Take up to `steps` updates: fewer if `seconds` pass, the run overflows or `until` holds."""
    deadline = perf_counter() + seconds
    last, views, halt = run.step + steps, views or Views(), None
    head_start = None if until else head_start
    begun = head_start.take(run, last, views.health) if head_start else None
    curves = begun or Curves(Lab.open(run), health=views.health)
    lab = curves.lab
    try:
        yield from train_to(lab, last, deadline, curves, until)
    except Halt as raised:
        halt = raised
    reply = yield from report(lab, views, curves, halt)
    quick = lab.step - run.step >= seconds / SLICE_SECONDS
    unfinished = quick and not halt and lab.step < last
    # A user's model may be reloaded meanwhile, and work on large data can't be kept brief.
    brief = views.sample and not reply["metrics"]["sampled"] and not lab.is_own
    if head_start and unfinished and brief:
        head_start.begin(reply["run"], lab, views.health)
    return reply


def run_ahead(head_start: HeadStart) -> bool:
    """Add a little to the head start, and say whether there is more to add."""
    curves, now = head_start.curves, perf_counter()
    if not curves or now >= head_start.deadline:
        return False
    try:
        finish(train_to(curves.lab, sys.maxsize, now + SLICE_SECONDS / 2, curves, None))
    except Halt:  # The request will meet it too, and report it.
        head_start.drop()
    return True


def train_to(
    lab: Lab, last: int, deadline: float, curves: Curves, until: Breakpoint | None
) -> Job[None]:
    """It takes at least one update, however late it is."""
    per_slice, turns = 1, Turns()
    while lab.step < last:
        steps = min(per_slice, last - lab.step, next_point(lab.step) - lab.step)
        if until:
            steps = min(steps, until.updates_to_next_check(lab))
        began = perf_counter()
        yield from update(lab, steps)
        each = (perf_counter() - began) / steps
        yield from curves.visit()
        if until:
            yield from until.check(lab)
        now = perf_counter()
        if now >= deadline:
            return
        per_slice = max(1, int(min(SLICE_SECONDS, deadline - now) / each))
        yield from turns.offer()
