"""Routes for lessons. Their code is imported on first use, which keeps start-up quick."""

from pathlib import Path
from typing import TYPE_CHECKING

from fastapi import Request, Response
from fastapi.responses import FileResponse
from pydantic import Field

from ..engine.run import Run
from ..schema import Schema
from .assets import folder
from .bodies import api_router
from .scheduler import compute, json_reply

if TYPE_CHECKING:
    pass

if TYPE_CHECKING:
    from ..lessons.library import Library

router = api_router()


class OpenRequest(Schema):
    lesson: str = Field(max_length=255)
    step: int = 1


class CheckRequest(OpenRequest):
    run: Run
    guesses: list[float] = Field([], max_length=8)


def library_of(request: Request) -> "Library":
    from ..lessons.library import Library

    own = request.app.state.settings.lessons
    return Library(folder("templates") / "lessons", Path(own) if own else None)


@router.get("/lessons")
async def list_lessons(request: Request) -> Response:
    """Every lesson's name and title, or the mistake in its file."""
    return json_reply(request, {"lessons": library_of(request).listing()})


@router.get("/lessons/{name}.toml")
async def lesson_file(name: str, request: Request) -> Response:
    """A lesson's file, to copy and change."""
    path = library_of(request).path(name)
    return FileResponse(path, media_type="application/toml", filename=path.name)


@router.post("/lessons/open")
async def open_lesson(body: OpenRequest, request: Request) -> Response:
    """A step's words and its first run. Steps count from 1."""
    from ..lessons.steps import open_step

    lesson = library_of(request).lesson(body.lesson)
    return await compute(request, open_step(lesson, body.step))


@router.post("/lessons/check")
async def check_lesson(body: CheckRequest, request: Request) -> Response:
    """The step's answers and claims, worked out on the run that reached its end."""
    from ..lessons.steps import check_step

    lesson = library_of(request).lesson(body.lesson)
    return await compute(request, check_step(lesson, body.step, body.run, body.guesses))
