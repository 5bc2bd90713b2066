"""What is sent about lessons. Their text is HTML made from Markdown, with all markup escaped."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from ..engine.curves import CurveColumns
from ..engine.run import Run
from ..storage.history import Change

Mark = Literal["right", "sign", "wrong"]


class ListedLesson(TypedDict):
    """A file with a mistake has its `problem` in place of the rest."""

    name: str
    own: bool
    """Whether the teacher added it. One that replaces a built-in lesson keeps that one's place."""
    title: NotRequired[str]
    summary: NotRequired[str]
    steps: NotRequired[int]
    problem: NotRequired[str]


class LessonPoint(TypedDict):
    update: int
    cursor: int
    """It counts the stages of one update."""


class PickedValue(TypedDict):
    kind: Literal["value"]
    layer: int
    index: int


class PickedParam(TypedDict):
    kind: Literal["param"]
    name: str
    index: list[int]


class ScriptSteps(TypedDict):
    name: str
    start: int
    goal: int
    """They count the steps of `program/step`."""


class StepWords(TypedDict):
    text: str
    question: str
    hint: str
    choices: list[str]
    numbers: list[str]


class OpenedStep(StepWords):
    lesson: str
    version: str
    """It changes when the file does."""
    titles: list[str]
    run: Run
    """At update 0."""
    curves: CurveColumns
    asked: dict[str, Any]
    changes: list[Change]
    start: LessonPoint
    goal: LessonPoint
    pick: PickedValue | PickedParam | None
    tab: str
    script: ScriptSteps | None


class CheckedClaim(TypedDict):
    says: str
    holds: bool


class CheckedStep(TypedDict):
    update: int
    choices: list[bool]
    answers: list[str]
    marks: list[Mark]
    claims: list[CheckedClaim]
    why: str
