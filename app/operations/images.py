"""Showing images to a run's network. Neither of these changes the run."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from nncore.messages import say

from ..engine.open_run import OpenRun
from ..engine.run import Run
from ..engine.views.images import ReadImage, WrongImages, read_image, wrong_images
from ..jobs import Job
from ..limits import LIMITS
from ..schema import Count, Schema
from .operation import Host

Point = Annotated[list[Annotated[float, Field(ge=0, le=1)]], Field(min_length=2, max_length=2)]


class WrongRequest(Schema):
    run: Run


def wrong(request: WrongRequest, host: Host) -> Job[WrongImages]:
    """The test images that the network gets wrong."""
    return wrong_images(OpenRun.open(request.run))


class ReadRequest(WrongRequest):
    strokes: list[Annotated[list[Point], Field(min_length=1)]] = Field([])
    """A drawing. Each point is a share of the way across, and of the way down."""
    row: Count = 0
    """Without a drawing: which test image."""

    @model_validator(mode="after")
    def few_enough_points(self) -> Self:
        if sum(map(len, self.strokes)) > LIMITS.drawn_points:
            raise ValueError(say("data.drawing_too_long", most=LIMITS.drawn_points))
        return self


def read(request: ReadRequest, host: Host) -> Job[ReadImage]:
    """What the network makes of a drawing, once that is centred and scaled as the data is."""
    return read_image(OpenRun.open(request.run), request.strokes, request.row)
