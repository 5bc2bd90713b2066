"""Opening a step, and judging its question and its claims on the run that the learner reached."""

import math
import operator
from collections.abc import Sequence

import numpy as np

from nncore import Network
from nncore.messages import ENGLISH, say, speaking
from nncore.updater import mask

from ..engine.curves import Curves
from ..engine.open_run import OpenRun
from ..engine.run import Run
from ..engine.stages import stages_of
from ..errors import Refusal
from ..jobs import Job
from ..schema import quoted
from ..spec import by_path
from ..wire import to_json
from .expressions import FUNCTIONS, as_html, holds, number, written
from .figures import Figures, figures_of, symbols
from .format import Step, located
from .library import PlannedLesson
from .plan import PlannedStep, Point, first_run, run_after
from .replies import (
    CheckedClaim,
    CheckedStep,
    LessonPoint,
    Mark,
    OpenedStep,
    PickedParam,
    PickedValue,
    StepWords,
)
from .scripts import script_figures, steps_of

TOLERANCE = 0.02


def planned_step(lesson: PlannedLesson, step: int) -> PlannedStep:
    if not 1 <= step <= len(lesson.steps):
        message = say("lessons.unknown_step", file=lesson.file, step=step, last=len(lesson.steps))
        raise Refusal("not_found", message, 404)
    return lesson.steps[step - 1]


def open_step(lesson: PlannedLesson, step: int) -> Job[OpenedStep]:
    """The step's words, and what the page needs to set the lab up: a run and its changes."""
    planned = planned_step(lesson, step)
    named = yield from earlier_figures(lesson, step)
    with located(f"{lesson.file}, step {step}"):
        opened = OpenRun.open(first_run(planned.run_plan))
        curves = Curves(opened, health=True)
        yield from curves.visit()
        start = yield from run_after(planned.run_plan, planned.start.update)
        network = OpenRun.open(start).network
        figures = yield from figures_at(planned, start)
        check_name(planned.step, figures)
        first, goal = start_and_goal(planned, network)
        return {
            "lesson": lesson.title,
            "version": lesson.version,
            "titles": [each.step.title for each in lesson.steps],
            "run": opened.run(),
            "curves": curves.columns,
            "asked": by_path(planned.run_plan.setup),
            "changes": list(planned.run_plan.changes),
            "start": first,
            "goal": goal,
            "pick": picked(planned.step.pick, network, figures) if planned.step.pick else None,
            "tab": planned.step.tab,
            "script": steps_of(planned.script) if planned.script else None,
            **words_of(planned.step, figures | named | {"before": figures}),
        }


def check_step(
    lesson: PlannedLesson, step: int, run: Run, guesses: Sequence[float] = ()
) -> Job[CheckedStep]:
    """What `run` shows at the end of the step. `guesses` are the numbers that the learner typed."""
    planned = planned_step(lesson, step)
    named = yield from earlier_figures(lesson, step)
    with located(f"{lesson.file}, step {step}"):
        start = yield from run_after(planned.run_plan, planned.start.update)
    if (
        to_json(run.spec) != to_json(start.spec)
        or not start.step <= run.step <= planned.goal.update
    ):
        raise Refusal("invalid", say("lessons.other_run"))
    with located(f"{lesson.file}, step {step}"):
        before = yield from figures_at(planned, start)
        figures = (yield from figures_at(planned, run)) | named | {"before": before}
        return findings(planned.step, run.step, figures, guesses)


def figures_at(planned: PlannedStep, run: Run) -> Job[Figures]:
    return script_figures(planned.script) if planned.script else (yield from figures_of(run))


def earlier_figures(lesson: PlannedLesson, step: int) -> Job[dict[str, Figures]]:
    named = {}
    for earlier, planned in enumerate(lesson.steps[: step - 1], 1):
        if planned.step.name:
            with located(f"{lesson.file}, step {earlier}"):
                run = yield from run_after(planned.run_plan, planned.goal.update)
                named[planned.step.name] = yield from figures_at(planned, run)
    return named


def check_name(step: Step, figures: Figures) -> None:
    if step.name in {"before", *figures, *FUNCTIONS}:
        raise ValueError(say("lessons.name_taken", name=quoted(step.name)))


def start_and_goal(planned: PlannedStep, network: Network) -> tuple[LessonPoint, LessonPoint]:
    """Where the step starts and ends. A file names a stage by its id or by its English title."""
    with speaking(ENGLISH):
        stages = stages_of(network)
    cursors = {name: i for i, stage in enumerate(stages) for name in (stage["id"], stage["title"])}

    def place(point: Point) -> tuple[int, int]:
        if point.stage not in cursors:
            known = ", ".join(f"{stage['id']} ({stage['title']})" for stage in stages)
            raise ValueError(say("lessons.unknown_stage", stage=quoted(point.stage), known=known))
        return point.update, cursors[point.stage]

    start, goal = place(planned.start), place(planned.goal)
    if goal < start:
        title = stages[start[1]]["title"]
        raise ValueError(say("lessons.stage_is_past", stage=title))
    return {"update": start[0], "cursor": start[1]}, {"update": goal[0], "cursor": goal[1]}


def picked(pick: str, network: Network, figures: Figures) -> PickedValue | PickedParam:
    """`h.0` is the first hidden value, `out.2.0` the third layer's, and `W1.0.2` is in W1."""
    name, *index = pick.split(".")
    values = {symbol: (layer, figures[symbol]) for symbol, layer in symbols(network).items()}
    values |= {f"out.{layer}": (layer, each) for layer, each in enumerate(figures["out"])}
    if name == "out" and index:
        name = f"out.{index.pop(0)}"
    shape = np.shape(values[name][1]) if name in values else network.shapes.get(name, ())
    whole = all(map(str.isdecimal, index)) and 0 < len(index) == len(shape)
    if not whole or (name in values and any(map(operator.ge, map(int, index), shape))):
        raise ValueError(say("lessons.bad_pick", pick=quoted(pick)))
    if name in values:
        place = np.ravel_multi_index(tuple(map(int, index)), shape)
        return {"kind": "value", "layer": values[name][0], "index": int(place)}
    mask(network, [pick])
    return {"kind": "param", "name": name, "index": [int(i) for i in index]}


def words_of(step: Step, figures: Figures) -> StepWords:
    def written_out(key: str, source: str) -> str:
        with located(key):
            return as_html(source, figures, inline=key != "text")

    return {
        "text": written_out("text", step.text),
        "question": written_out("question", step.question),
        "hint": written_out("hint", step.hint),
        "choices": [written_out("choices", label) for label in step.choices],
        "numbers": [written_out("numbers", label) for label in step.numbers],
    }


def findings(step: Step, update: int, figures: Figures, guesses: Sequence[float]) -> CheckedStep:
    with located("choices"):
        choices = [holds(condition, figures) for condition in step.choices.values()]
    with located("numbers"):
        answers = [number(source, figures) for source in step.numbers.values()]
    marks = [
        mark(guess, answer, step.within, answers)
        for guess, answer in zip(guesses, answers, strict=False)
    ]
    claims: list[CheckedClaim] = []
    for count, claim in enumerate(step.claim, 1):
        with located(f"claim {count}"):
            claims.append(
                {"says": as_html(claim.says, figures), "holds": holds(claim.check, figures)}
            )
    with located("why"):
        why = as_html(step.why, figures)
    return {
        "update": update,
        "choices": choices,
        "answers": list(map(written, answers)),
        "marks": marks,
        "claims": claims,
        "why": why,
    }


def mark(guess: float, answer: float, within: float | None, answers: Sequence[float]) -> Mark:
    """Right, wrong, or right but for its sign. `answers` are those of all the step's fields."""

    def fits(value: float) -> bool:
        if within is not None:
            return math.isclose(value, answer, abs_tol=within)
        if value == float(f"{answer:.3g}"):
            return True
        # Rounding on the way is allowed for, but one field's answer mustn't pass for another's.
        error = abs(value - answer)
        nearest = min(abs(value - each) for each in answers)
        return error <= min(TOLERANCE * abs(answer), nearest) + 1e-12

    if fits(guess):
        return "right"
    return "sign" if fits(-guess) else "wrong"
