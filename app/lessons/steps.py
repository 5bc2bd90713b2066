"""Opening a step, and judging its question and its claims on the run that the learner reached."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nncore import Network
from nncore.trace import layer_names
from nncore.trainer import mask

from ..engine.curves import Curves
from ..engine.open_run import OpenRun
from ..engine.reports import Reply
from ..engine.run import Run
from ..errors import Refusal
from ..jobs import Job, finish
from ..schema import quoted
from ..spec import by_path
from ..wire import to_json
from .expressions import FUNCTIONS, as_html, holds, number, written
from .figures import Figures, figures_of, symbols
from .format import Mistake, Step, blaming
from .library import Plan, load
from .plan import Leg, Point, first_run, replay

TOLERANCE = 0.02


def leg_of(lesson: Plan, step: int) -> Leg:
    if not 1 <= step <= len(lesson.legs):
        message = f"{lesson.file} has no step {step}. Ask for one from 1 to {len(lesson.legs)}."
        raise Refusal("not_found", message, 404)
    return lesson.legs[step - 1]


def open_step(lesson: Plan, step: int) -> Job[Reply]:
    """The step's words, and what the page needs to set the lab up: a run and its changes."""
    leg = leg_of(lesson, step)
    named = yield from earlier_figures(lesson, step)
    with blaming(f"{lesson.file}, step {step}"):
        opened = OpenRun.open(first_run(leg.course))
        curves = Curves(opened, health=True)
        yield from curves.visit()
        start = yield from replay(leg.course, leg.start.update)
        network = OpenRun.open(start).network
        figures = yield from figures_of(start)
        check_name(leg.step, figures)
        return {
            "lesson": lesson.title,
            "titles": [each.step.title for each in lesson.legs],
            "run": opened.run(),
            "curves": curves.columns,
            "asked": by_path(leg.course.setup),
            "changes": [
                {"step": update, "settings": by_path(change)}
                for update, change in leg.course.changes
            ],
            **stretch(leg, network),
            "pick": leg.step.pick and picked(leg.step.pick, network, figures),
            "tab": leg.step.tab,
            **asking(leg.step, figures | named | {"before": figures}),
        }


def check_step(lesson: Plan, step: int, run: Run, guesses: Sequence[float] = ()) -> Job[Reply]:
    """What `run` shows at the end of the step. `guesses` are the numbers that the learner typed."""
    leg = leg_of(lesson, step)
    named = yield from earlier_figures(lesson, step)
    with blaming(f"{lesson.file}, step {step}"):
        start = yield from replay(leg.course, leg.start.update)
    if to_json(run.spec) != to_json(start.spec) or not start.step <= run.step <= leg.goal.update:
        raise Refusal("invalid", "This run isn't the step's. Set the step up again.")
    with blaming(f"{lesson.file}, step {step}"):
        before = yield from figures_of(start)
        figures = (yield from figures_of(run)) | named | {"before": before}
        return {"update": run.step} | findings(leg.step, figures, guesses)


def earlier_figures(lesson: Plan, step: int) -> Job[dict[str, Figures]]:
    named = {}
    for earlier, leg in enumerate(lesson.legs[: step - 1], 1):
        if leg.step.name:
            with blaming(f"{lesson.file}, step {earlier}"):
                run = yield from replay(leg.course, leg.goal.update)
                named[leg.step.name] = yield from figures_of(run)
    return named


def check_name(step: Step, figures: Figures) -> None:
    if step.name in {"before", *figures, *FUNCTIONS}:
        raise ValueError(f"The name {quoted(step.name)} already has a meaning. Choose another.")


def stretch(leg: Leg, network: Network) -> Reply:
    """Where the step starts and ends. A cursor counts the stages of one update."""
    layers = layer_names(network)
    forward = [f"Forward through {layer}" for layer in layers]
    backward = [f"Backward through {layer}" for layer in reversed(layers)]
    stages = ["Batch", *forward, *backward, "Update"]

    def place(point: Point) -> tuple[int, int]:
        if point.stage not in stages:
            known = ", ".join(stages)
            raise ValueError(f"There is no stage {quoted(point.stage)}. Use one of {known}.")
        return point.update, stages.index(point.stage)

    start, goal = place(leg.start), place(leg.goal)
    if goal < start:
        raise ValueError(f"to_stage comes before {leg.start.stage}. Set from_stage, or to_update.")
    keys = ("update", "cursor")
    return {
        "start": dict(zip(keys, start, strict=True)),
        "goal": dict(zip(keys, goal, strict=True)),
    }


def picked(pick: str, network: Network, figures: Figures) -> Reply:
    """`h.0` is the first hidden value, and `W1.0.2` is row 0, column 2 of W1."""
    name, *index = pick.split(".")
    layer = symbols(network).get(name)
    if layer is not None and index in [[str(i)] for i in range(len(figures[name]))]:
        return {"kind": "value", "layer": layer, "index": int(index[0])}
    whole = all(map(str.isdecimal, index)) and 0 < len(index) == len(network.shapes.get(name, ()))
    if not whole:
        raise ValueError(f"pick is {quoted(pick)}. Name one value or weight, like h.0 or W1.0.2.")
    mask(network, [pick])
    return {"kind": "param", "name": name, "index": [int(i) for i in index]}


def asking(step: Step, figures: Figures) -> Reply:
    reply: Reply = {}
    for key in ("text", "question", "hint"):
        with blaming(key):
            reply[key] = as_html(getattr(step, key), figures, inline=key != "text")
    for key in ("choices", "numbers"):
        with blaming(key):
            reply[key] = [as_html(label, figures, inline=True) for label in getattr(step, key)]
    return reply


def findings(step: Step, figures: Figures, guesses: Sequence[float]) -> Reply:
    with blaming("choices"):
        choices = [holds(condition, figures) for condition in step.choices.values()]
    with blaming("numbers"):
        answers = [number(source, figures) for source in step.numbers.values()]
    marks = [
        mark(guess, answer, step.within) for guess, answer in zip(guesses, answers, strict=False)
    ]
    claims = []
    for count, claim in enumerate(step.claim, 1):
        with blaming(f"claim {count}"):
            claims.append(
                {"says": as_html(claim.says, figures), "holds": holds(claim.check, figures)}
            )
    with blaming("why"):
        why = as_html(step.why, figures)
    answered = {"choices": choices, "answers": list(map(written, answers)), "marks": marks}
    return answered | {"claims": claims, "why": why}


def mark(guess: float, answer: float, within: float | None) -> str:
    """Right, wrong, or right but for its sign. Rounding on the way is allowed for."""
    allowed = max(TOLERANCE * abs(answer), 1e-12) if within is None else within
    if math.isclose(guess, answer, abs_tol=allowed):
        return "right"
    return "sign" if math.isclose(-guess, answer, abs_tol=allowed) else "wrong"


def rehearse(path: str | Path) -> list[str]:
    """Run every step of a lesson's file. It lists what is wrong: nothing, for a good one."""
    try:
        lesson = load(Path(path))
    except Mistake as mistake:
        return [mistake.message]
    steps = range(1, len(lesson.legs) + 1)
    problems = [problem for step in steps for problem in finish(rehearse_step(lesson, step))]
    return list(dict.fromkeys(problems))


def rehearse_step(lesson: Plan, step: int) -> Job[list[str]]:
    leg, place = leg_of(lesson, step), f"{lesson.file}, step {step}"
    try:
        yield from open_step(lesson, step)
        run = yield from replay(leg.course, leg.goal.update)
        found: dict[str, Any] = yield from check_step(lesson, step, run)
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
