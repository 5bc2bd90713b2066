"""Routes for lessons. Their code is imported on first use, which keeps start-up quick."""

from pathlib import Path
from typing import TYPE_CHECKING

from fastapi import Request, Response
from fastapi.responses import FileResponse
from pydantic import Field

from ..model import Model
from ..run import Run
from .assets import folder
from .bodies import api_router
from .worker import compute, json_reply

if TYPE_CHECKING:
    from ..lessons.shelf import Shelf

router = api_router()


class OpenRequest(Model):
    lesson: str = Field(max_length=255)
    step: int = 1


class CheckRequest(OpenRequest):
    run: Run
    guesses: list[float] = Field([], max_length=8)


def shelf_of(request: Request) -> "Shelf":
    from ..lessons.shelf import Shelf

    own = request.app.state.settings.lessons
    return Shelf(folder("templates") / "lessons", Path(own) if own else None)


@router.get("/lessons")
async def list_lessons(request: Request) -> Response:
    """Every lesson's name and title, or the mistake in its file."""
    return json_reply(request, {"lessons": shelf_of(request).listing()})


@router.get("/lessons/{name}.toml")
async def lesson_file(name: str, request: Request) -> Response:
    """A lesson's file, to copy and change."""
    path = shelf_of(request).path(name)
    return FileResponse(path, media_type="application/toml", filename=path.name)


@router.post("/lessons/open")
async def open_lesson(body: OpenRequest, request: Request) -> Response:
    """A step's words and its first run. Steps count from 1."""
    from ..lessons.teaching import open_step

    lesson = shelf_of(request).lesson(body.lesson)
    return await compute(request, open_step(lesson, body.step))


@router.post("/lessons/check")
async def check_lesson(body: CheckRequest, request: Request) -> Response:
    """The step's answers and claims, worked out on the run that reached its end."""
    from ..lessons.teaching import check_step

    lesson = shelf_of(request).lesson(body.lesson)
    return await compute(request, check_step(lesson, body.step, body.run, body.guesses))
