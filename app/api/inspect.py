"""Looking inside the next update of a run. None of these changes it."""

from typing import Annotated

from fastapi import Request, Response
from pydantic import Field

from ..engine.run import Run
from ..inspect.calls import code_that_ran
from ..inspect.check import check_all, check_one
from ..inspect.probe import probe
from ..schema import Count, Schema
from .bodies import api_router
from .scheduler import compute

router = api_router()


class CheckRequest(Schema):
    run: Run


class NudgeRequest(CheckRequest):
    name: str = Field(max_length=32)
    index: list[Count] = Field(max_length=2)


class CodeRequest(CheckRequest):
    sample: Count = 0


class ProbeRequest(CheckRequest):
    point: Annotated[list[float], Field(min_length=2, max_length=2)]


@router.post("/check")
async def check(body: CheckRequest, request: Request) -> Response:
    """Every stage's gradients, beside those found by nudging."""
    return await compute(request, check_all(body.run))


@router.post("/nudge")
async def nudge(body: NudgeRequest, request: Request) -> Response:
    """One parameter's gradient, beside the slope found by nudging it."""
    return await compute(request, check_one(body.run, body.name, body.index))


@router.post("/code")
async def code(body: CodeRequest, request: Request) -> Response:
    """The source that runs in each stage, with its variables."""
    return await compute(request, code_that_ran(body.run, body.sample))


@router.post("/probe")
async def probe_point(body: ProbeRequest, request: Request) -> Response:
    """What every layer gives at one point of the plane."""
    return await compute(request, probe(body.run, body.point))
