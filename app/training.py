"""Starting a run, and training it for many updates."""

from time import perf_counter

from .breakpoints import Breakpoint
from .curves import Curves, next_point
from .errors import Halt
from .jobs import CALL_SECONDS, SLICE_SECONDS, Job, Turns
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
) -> Job[Reply]:
    """Take up to `steps` updates: fewer if `seconds` pass, the run overflows or `until` holds."""
    deadline = perf_counter() + seconds
    lab, views = Lab.open(run), views or Views()
    curves, halt = Curves(lab, health=views.health), None
    try:
        yield from train_to(lab, lab.step + steps, deadline, curves, until)
    except Halt as raised:
        halt = raised
    return (yield from report(lab, views, curves, halt))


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
