"""The run that a step follows. Runs are deterministic, so the file fixes every update of it."""

from dataclasses import dataclass, replace

from nncore.arrays import Array
from nncore.messages import say

from ..engine.open_run import OpenRun
from ..engine.run import Run
from ..engine.stages import FIRST_STAGE
from ..jobs import Job
from ..schema import quoted
from ..spec import Spec, by_path
from ..storage.history import Change, checkpoint_of
from ..storage.replay import replay
from ..wire import to_json
from .format import Lesson, Sections, Step, located
from .scripts import ScriptPlan

LIVE_KEYS = ("net.frozen", "net.dropout")
MOST_REPLAYS_KEPT = 64

# A whole class asks for the same few moments.
replays: dict[bytes, Run] = {}


@dataclass(frozen=True)
class RunPlan:
    """A set-up, its given weights, and the settings that change on the way, by update."""

    setup: Sections
    weights: dict[str, Array]
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class Point:
    update: int = 0
    stage: str = FIRST_STAGE


@dataclass(frozen=True)
class PlannedStep:
    """A step, and the part of its run that it covers."""

    step: Step
    run_plan: RunPlan
    start: Point
    goal: Point
    script: ScriptPlan | None


def merged(under: Sections, over: Sections) -> Sections:
    return {name: under.get(name, {}) | over.get(name, {}) for name in under | over}


def plan(lesson: Lesson) -> list[PlannedStep]:
    """A step with its own set-up or weights starts a run. Any other goes on from the last."""
    with located("setup"):
        Spec.read(lesson.setup)
    steps: list[PlannedStep] = []
    run_plan, point = RunPlan(lesson.setup, lesson.weights), Point()
    for number, step in enumerate(lesson.step, 1):
        with located(f"step {number}"):
            if step.starts_afresh:
                weights = lesson.weights | (step.weights or {})
                run_plan, point = RunPlan(merged(lesson.setup, step.setup or {}), weights), Point()
                Spec.read(run_plan.setup)
            if step.change:
                run_plan = changed(run_plan, point.update, step.change)
            start = Point(point.update, step.from_stage or point.stage)
            point = goal_of(step, start)
        script = script_plan(step, steps[-1].script if steps else None)
        steps.append(PlannedStep(step, run_plan, start, point, script))
    return steps


def script_plan(step: Step, before: ScriptPlan | None) -> ScriptPlan | None:
    if step.script is None:
        return None
    reached = (
        (before.to_line or before.from_line) if before and before.name == step.script else None
    )
    return ScriptPlan(step.script, step.from_line or reached, step.to_line)


def changed(run_plan: RunPlan, update: int, change: Sections) -> RunPlan:
    for path in by_path(change):
        if not path.startswith("train.") and path not in LIVE_KEYS:
            raise ValueError(say("lessons.cannot_change", key=quoted(path)))
    Spec.read(merged(run_plan.setup, change))
    return replace(
        run_plan, changes=(*run_plan.changes, Change(step=update, settings=by_path(change)))
    )


def goal_of(step: Step, start: Point) -> Point:
    if step.to_update in (None, start.update):
        return Point(start.update, step.to_stage or start.stage)
    if step.to_update is None or step.to_update < start.update:
        raise ValueError(say("lessons.update_is_past", asked=step.to_update, update=start.update))
    return Point(step.to_update, step.to_stage or FIRST_STAGE)


def first_run(run_plan: RunPlan) -> Run:
    opened = OpenRun(Spec.read(run_plan.setup))
    views = opened.network.unflatten(opened.network.flat)
    for name, given in run_plan.weights.items():
        if name not in views:
            raise ValueError(
                say("lessons.unknown_weights", name=quoted(name), known=", ".join(views))
            )
        if given.shape != views[name].shape:
            raise ValueError(
                say("lessons.weights_shape", name=name, shape=given.shape, needed=views[name].shape)
            )
        views[name][...] = given
    return opened.run()


def run_after(run_plan: RunPlan, update: int) -> Job[Run]:
    """The run after so many updates, or just before the one that overflows."""
    key = to_json([run_plan.setup, run_plan.weights, run_plan.changes, update])
    if key in replays:
        return replays[key]
    first = first_run(run_plan)
    run = (yield from replay(first.spec, checkpoint_of(first), run_plan.changes, update)).run
    replays[key] = run
    if len(replays) > MOST_REPLAYS_KEPT:
        del replays[next(iter(replays))]
    return run
