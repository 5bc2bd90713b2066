"""Running every step of a lesson's file, as a teacher does before a class."""

from pathlib import Path

from nncore.messages import say

from ..jobs import Job, finish
from ..schema import quoted
from .format import Mistake, mistake_at
from .library import PlannedLesson, load
from .plan import run_after
from .steps import check_step, open_step, planned_step


def problems_in(path: Path) -> list[str]:
    try:
        lesson = load(path)
    except Mistake as mistake:
        return [mistake.message]
    steps = range(1, len(lesson.steps) + 1)
    problems = [problem for step in steps for problem in finish(rehearse_step(lesson, step))]
    return list(dict.fromkeys(problems))


def rehearse_step(lesson: PlannedLesson, step: int) -> Job[list[str]]:
    planned, place = planned_step(lesson, step), f"{lesson.file}, step {step}"
    try:
        yield from open_step(lesson, step)
        run = yield from run_after(planned.run_plan, planned.goal.update)
        found = yield from check_step(lesson, step, run)
    except Mistake as mistake:
        return [mistake.message]
    problems = [
        mistake_at(
            f"{place}, claim {count}", say("lessons.claim_is_false", check=quoted(claim.check))
        ).message
        for count, (claim, result) in enumerate(
            zip(planned.step.claim, found["claims"], strict=True), 1
        )
        if not result["holds"]
    ]
    if planned.step.choices and (right := sum(found["choices"])) != 1:
        fault = say("lessons.not_one_true_choice", right=right)
        problems.append(mistake_at(f"{place}, choices", fault).message)
    return problems
