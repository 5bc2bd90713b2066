"""The diagnosis of a run."""

from fastapi import Request, Response
from pydantic import Field

from .. import diagnosis
from ..diagnosis.past import Past
from ..engine.run import Run
from ..schema import Schema
from .bodies import api_router
from .scheduler import compute

router = api_router()


class DiagnoseRequest(Schema):
    run: Run
    past: Past = Field(default_factory=Past)


@router.post("/diagnose")
async def diagnose(body: DiagnoseRequest, request: Request) -> Response:
    """What is wrong with a run, causes first. A healthy one has no findings."""
    return await compute(request, diagnosis.diagnose(body.run, body.past))
