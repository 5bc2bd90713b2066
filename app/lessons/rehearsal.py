"""Running every step of a lesson's file, as a teacher does before a class."""

from pathlib import Path

from ..jobs import Job, finish
from ..schema import quoted
from .format import Mistake
from .library import Plan, load
from .plan import run_after
from .steps import check_step, leg_of, open_step


def problems_in(path: Path) -> list[str]:
    try:
        lesson = load(path)
    except Mistake as mistake:
        return [mistake.message]
    steps = range(1, len(lesson.legs) + 1)
    problems = [problem for step in steps for problem in finish(rehearse_step(lesson, step))]
    return list(dict.fromkeys(problems))


def rehearse_step(lesson: Plan, step: int) -> Job[list[str]]:
    leg, place = leg_of(lesson, step), f"{lesson.file}, step {step}"
    try:
        yield from open_step(lesson, step)
        run = yield from run_after(leg.course, leg.goal.update)
        found = yield from check_step(lesson, step, run)
    except Mistake as mistake:
        return [mistake.message]
    problems = [
        f"{place}, claim {count}: {quoted(claim.check)} is false in the run."
        for count, (claim, result) in enumerate(
            zip(leg.step.claim, found["claims"], strict=True), 1
        )
        if not result["holds"]
    ]
    if leg.step.choices and (right := sum(found["choices"])) != 1:
        problems.append(f"{place}, choices: {right} of them are true in the run. Make it one.")
    return problems
