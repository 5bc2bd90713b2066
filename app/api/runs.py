"""Starting, stepping and training."""

from functools import partial

from fastapi import Request, Response
from pydantic import Field

from .. import training
from ..engine import stepping
from ..engine.breakpoints import Breakpoint
from ..engine.reports import Views
from ..engine.run import Run
from ..jobs import CALL_SECONDS
from ..limits import LIMITS
from ..schema import Schema
from ..spec import Spec
from ..spec.address import read_link
from .bodies import api_router
from .scheduler import compute, json_reply

router = api_router()


class StartRequest(Schema):
    spec: Spec = Field(default_factory=Spec)
    views: Views = Field(default_factory=Views)


class StepRequest(Schema):
    run: Run
    views: Views = Field(default_factory=Views)


class TrainRequest(StepRequest):
    steps: int = Field(ge=0, le=LIMITS.steps)
    seconds: float = Field(CALL_SECONDS, gt=0, le=CALL_SECONDS)
    until: Breakpoint | None = None


class LinkRequest(Schema):
    fragment: str = Field(max_length=LIMITS.link_characters)


@router.post("/start")
async def start(body: StartRequest, request: Request) -> Response:
    """A new run at step 0, with its spec filled in."""
    return await compute(request, training.start(body.spec, body.views))


@router.post("/step")
async def step(body: StepRequest, request: Request) -> Response:
    """One update, with every stage of it."""
    return await compute(request, stepping.trace_update(body.run, body.views))


@router.post("/train")
async def train(body: TrainRequest, request: Request) -> Response:
    """Many updates. With 0 steps, it measures the run as it stands."""
    ahead, worker = request.app.state.head_start, request.app.state.worker
    job = training.train(body.run, body.steps, body.views, body.seconds, body.until, ahead)
    response = await compute(request, job)
    worker.while_idle(partial(training.run_ahead, ahead))
    return response


@router.post("/link")
async def link(body: LinkRequest, request: Request) -> Response:
    """The keys of the spec that an address sets."""
    return json_reply(request, {"spec": read_link(body.fragment)})
