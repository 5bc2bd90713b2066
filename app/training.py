"""Starting a run, and training it for many updates."""

from time import perf_counter

from .engine.breakpoints import Breakpoint
from .engine.curves import Curves, next_point
from .engine.open_run import OpenRun
from .engine.overflow import update
from .engine.reports import Report, Views, report
from .engine.run import Run
from .errors import Halt
from .jobs import CALL_SECONDS, SLICE_SECONDS, Job, Turns, pieces_within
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
) -> Job[Report]:
    """Take up to `steps` updates: fewer if `seconds` pass, the run overflows or `until` holds."""
    return (yield from train_open(OpenRun.open(run), steps, views or Views(), seconds, until))


def train_open(
    opened: OpenRun, steps: int, views: Views, seconds: float, until: Breakpoint | None
) -> Job[Report]:
    curves, halt = Curves(opened, health=views.health), None
    try:
        yield from train_to(opened, opened.step + steps, perf_counter() + seconds, curves, until)
    except Halt as raised:
        halt = raised
    return (yield from report(opened, views, curves, halt))


def train_to(
    opened: OpenRun, last: int, deadline: float, curves: Curves | None, until: Breakpoint | None
) -> Job[None]:
    """It takes at least one update, however late it is."""
    if until:
        until.check_is_ahead(opened)
    turns = Turns()
    while opened.step < last:
        per_slice = pieces_within(min(SLICE_SECONDS, deadline - perf_counter()), *opened.last_slice)
        steps = min(per_slice, last - opened.step, next_point(opened.step) - opened.step)
        if until:
            steps = min(steps, until.updates_to_next_check(opened))
        began = perf_counter()
        yield from update(opened, steps)
        opened.last_slice = steps, perf_counter() - began
        if curves:
            yield from curves.visit()
        if until:
            yield from until.check(opened)
        if perf_counter() >= deadline:
            return
        yield from turns.offer()
