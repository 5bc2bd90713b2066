"""The run that a step follows. Runs are deterministic, so the file fixes every update of it."""

from dataclasses import dataclass, replace

from nncore.arrays import Array

from ..engine.open_run import OpenRun
from ..engine.run import Run
from ..engine.stages import FIRST_STAGE
from ..jobs import Job
from ..schema import quoted
from ..spec import Spec, by_path
from ..storage.history import Change, checkpoint_of
from ..storage.replay import replay
from ..wire import to_json
from .format import Lesson, Sections, Step, blaming

LIVE_KEYS = ("net.frozen", "net.dropout")
MOST_REPLAYS_KEPT = 64

# A whole class asks for the same few moments.
replays: dict[bytes, Run] = {}


@dataclass(frozen=True)
class Course:
    """A set-up, its given weights, and the settings that change on the way, by update."""

    setup: Sections
    weights: dict[str, Array]
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class Point:
    update: int = 0
    stage: str = FIRST_STAGE


@dataclass(frozen=True)
class Leg:
    """A step, and the stretch of a course that it covers."""

    step: Step
    course: Course
    start: Point
    goal: Point


def merged(under: Sections, over: Sections) -> Sections:
    return {name: under.get(name, {}) | over.get(name, {}) for name in under | over}


def plan(lesson: Lesson) -> list[Leg]:
    """A step with its own set-up or weights starts a run. Any other goes on from the last."""
    with blaming("setup"):
        Spec.read(lesson.setup)
    legs, course, point = [], Course(lesson.setup, lesson.weights), Point()
    for number, step in enumerate(lesson.step, 1):
        with blaming(f"step {number}"):
            if step.starts_afresh:
                weights = lesson.weights | (step.weights or {})
                course, point = Course(merged(lesson.setup, step.setup or {}), weights), Point()
                Spec.read(course.setup)
            if step.change:
                course = changed(course, point.update, step.change)
            start = Point(point.update, step.from_stage or point.stage)
            point = goal_of(step, start)
        legs.append(Leg(step, course, start, point))
    return legs


def changed(course: Course, update: int, change: Sections) -> Course:
    for path in by_path(change):
        if not path.startswith("train.") and path not in LIVE_KEYS:
            raise ValueError(f"{quoted(path)} can't change during a run. Put it in setup.")
    Spec.read(merged(course.setup, change))
    return replace(course, changes=(*course.changes, Change(step=update, settings=by_path(change))))


def goal_of(step: Step, start: Point) -> Point:
    if step.to_update in (None, start.update):
        return Point(start.update, step.to_stage or start.stage)
    if step.to_update is None or step.to_update < start.update:
        raise ValueError(
            f"to_update is {step.to_update}, but the run is already at update {start.update}. "
            "Raise it, or start a new run with setup = {}."
        )
    return Point(step.to_update, step.to_stage or FIRST_STAGE)


def first_run(course: Course) -> Run:
    opened = OpenRun(Spec.read(course.setup))
    views = opened.network.unflatten(opened.network.flat)
    for name, given in course.weights.items():
        if name not in views:
            raise ValueError(f"There are no weights {quoted(name)}. Use {', '.join(views)}.")
        if given.shape != views[name].shape:
            raise ValueError(
                f"weights.{name} has shape {given.shape}. Give it shape {views[name].shape}."
            )
        views[name][...] = given
    return opened.run()


def run_after(course: Course, update: int) -> Job[Run]:
    """The run after so many updates, or just before the one that overflows."""
    key = to_json([course.setup, course.weights, course.changes, update])
    if key in replays:
        return replays[key]
    first = first_run(course)
    run = (yield from replay(first.spec, checkpoint_of(first), course.changes, update)).run
    replays[key] = run
    if len(replays) > MOST_REPLAYS_KEPT:
        del replays[next(iter(replays))]
    return run
