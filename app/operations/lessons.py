"""Lessons. Their code needs Jinja and Markdown, so it is imported on first use."""

from typing import TYPE_CHECKING

from pydantic import Field
from typing_extensions import TypedDict

from nncore.messages import say

from ..engine.run import Run
from ..errors import Refusal
from ..folders import folder
from ..jobs import Job
from ..lessons.replies import CheckedStep, ListedLesson, OpenedStep
from ..schema import Schema
from .files import NamedFile
from .operation import EmptyRequest, Host

if TYPE_CHECKING:
    from ..lessons.library import Library


def library_of(host: Host) -> "Library":
    from ..lessons.library import Library

    return Library(folder("templates") / "lessons", host.lessons)


class LessonList(TypedDict):
    lessons: list[ListedLesson]


def listing(request: EmptyRequest, host: Host) -> LessonList:
    """Every lesson's name and title, or the mistake in its file."""
    return {"lessons": library_of(host).listing()}


class LessonRequest(Schema):
    lesson: str = Field(max_length=255)


def source(request: LessonRequest, host: Host) -> NamedFile:
    """A lesson's file, to copy and change."""
    path = library_of(host).path(request.lesson)
    return {"name": path.name, "file": path.read_bytes()}


class LessonStepRequest(LessonRequest):
    step: int = 1


def open_step(request: LessonStepRequest, host: Host) -> Job[OpenedStep]:
    """A step's words and its first run. Steps count from 1."""
    from ..lessons import steps

    return steps.open_step(library_of(host).lesson(request.lesson), request.step)


class AnswerRequest(LessonStepRequest):
    run: Run
    guesses: list[float] = Field([], max_length=8)
    version: str | None = Field(None, max_length=64)
    """The one that the learner has open."""


def check_step(request: AnswerRequest, host: Host) -> Job[CheckedStep]:
    """The step's answers and claims, worked out on the run that reached its end."""
    from ..lessons import steps

    lesson = library_of(host).lesson(request.lesson)
    if request.version not in (None, lesson.version):
        raise Refusal("lesson_changed", say("lessons.changed"))
    return steps.check_step(lesson, request.step, request.run, request.guesses)
