"""The preview of an update, sweeps of rates, and the loss landscape."""

from typing import Annotated

from pydantic import Field, field_validator
from typing_extensions import TypedDict

from nncore.messages import say

from ..compare import landscape as landscapes
from ..compare import preview as previews
from ..compare import sweep as sweeps
from ..compare.verdicts import Outcome, SweepVerdicts, verdicts_on
from ..engine.run import Run
from ..jobs import CALL_SECONDS, Job
from ..limits import LIMITS
from ..schema import Schema
from ..spec import Rate
from ..wire import WireArray
from .operation import Host


class PreviewRequest(Schema):
    run: Run
    rates: list[Rate] = Field(min_length=1, max_length=LIMITS.previewed_rates)
    seconds: float = Field(CALL_SECONDS, gt=0, le=CALL_SECONDS)


def preview(request: PreviewRequest, host: Host) -> Job[previews.UpdatePreview]:
    """The next batch's loss after its update, at each rate. Nothing is trained."""
    return previews.preview(request.run, request.rates, request.seconds)


class SweepRequest(sweeps.Options):
    run: Run
    rates: list[Rate] = Field(json_schema_extra={"minItems": 1, "maxItems": LIMITS.rates})
    steps: int = Field(ge=0, le=LIMITS.steps)

    @field_validator("rates", mode="before")
    @classmethod
    def some_rates(cls, rates: object) -> object:
        if isinstance(rates, list) and not 1 <= len(rates) <= LIMITS.rates:
            raise ValueError(say("requests.wrong_rate_count", given=len(rates), most=LIMITS.rates))
        return rates


class Sweep(TypedDict):
    results: list[sweeps.SweepResult]


def sweep(request: SweepRequest, host: Host) -> Job[Sweep]:
    """Train at each rate from one run, on the same batches."""
    results = yield from sweeps.sweep(request.run, request.rates, request.steps, request)
    return {"results": results}


class SweepOnRequest(sweeps.Options):
    runs: list[Run] = Field(min_length=1, max_length=LIMITS.rates)
    steps: int = Field(ge=0, le=LIMITS.steps)


def sweep_on(request: SweepOnRequest, host: Host) -> Job[Sweep]:
    """Go on from the runs in a sweep's results."""
    return {"results": (yield from sweeps.sweep_on(request.runs, request.steps, request))}


class VerdictsRequest(Schema):
    run: Run
    outcomes: list[Outcome] = Field(min_length=1, max_length=LIMITS.rates)


def verdicts(request: VerdictsRequest, host: Host) -> Job[SweepVerdicts]:
    """Whether each rate crawls, learns, bounces or diverges, and which is best."""
    return verdicts_on(request.run, request.outcomes)


class LandscapeRequest(Schema):
    run: Run
    path: list[dict[str, WireArray]] = Field([], max_length=LIMITS.path_points)
    weights: list[Annotated[str, Field(max_length=32)]] | None = Field(None, max_length=2)
    aspect: float = Field(1.0, ge=0.1, le=10)


def landscape(request: LandscapeRequest, host: Host) -> Job[landscapes.Landscape]:
    """The training loss over a plane through the run's parameters."""
    return landscapes.landscape(request.run, request.path, request.weights, request.aspect)
