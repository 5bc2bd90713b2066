"""The preview of an update, sweeps of rates, and the loss landscape."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from pydantic import Field, field_validator

from ..compare.landscape import landscape
from ..compare.preview import preview
from ..compare.sweep import Options, sweep, sweep_on
from ..compare.verdicts import Outcome, verdicts_on
from ..engine.reports import Reply
from ..engine.run import Run
from ..jobs import CALL_SECONDS, Job
from ..limits import LIMITS
from ..schema import Schema
from ..spec import Rate
from ..wire import WireArray, to_json
from .bodies import api_router
from .scheduler import compute

router = api_router()

CHUNK_BYTES = 256_000


class PreviewRequest(Schema):
    run: Run
    rates: list[Rate] = Field(min_length=1, max_length=LIMITS.previewed_rates)
    seconds: float = Field(CALL_SECONDS, gt=0, le=CALL_SECONDS)


class SweepRequest(Options):
    run: Run
    rates: list[Rate] = Field(json_schema_extra={"minItems": 1, "maxItems": LIMITS.rates})
    steps: int = Field(ge=0, le=LIMITS.steps)

    @field_validator("rates", mode="before")
    @classmethod
    def some_rates(cls, rates: object) -> object:
        if isinstance(rates, list) and not 1 <= len(rates) <= LIMITS.rates:
            raise ValueError(f"There are {len(rates):,}. Give from 1 to {LIMITS.rates} rates.")
        return rates


class SweepOnRequest(Options):
    runs: list[Run] = Field(min_length=1, max_length=LIMITS.rates)
    steps: int = Field(ge=0, le=LIMITS.steps)


class VerdictsRequest(Schema):
    run: Run
    outcomes: list[Outcome] = Field(min_length=1, max_length=LIMITS.rates)


class LandscapeRequest(Schema):
    run: Run
    path: list[dict[str, WireArray]] = Field([], max_length=LIMITS.path_points)
    weights: list[Annotated[str, Field(max_length=32)]] | None = Field(None, max_length=2)
    aspect: float = Field(1.0, ge=0.1, le=10)


async def stream_results(request: Request, job: Job[list[Reply]]) -> Response:
    """`{"results": […]}`, written a member at a time: as text, large runs would fill memory."""
    results = await request.app.state.worker.run(job, request)
    packed = "packed" in request.query_params

    async def chunks() -> AsyncIterator[bytes]:
        chunk = b'{"results":['
        for number, result in enumerate(results):
            chunk += (b"," if number else b"") + to_json(result, packed=packed)
            if len(chunk) >= CHUNK_BYTES:
                yield chunk
                chunk = b""
                await asyncio.sleep(0)
        yield chunk + b"]}"

    return StreamingResponse(chunks(), media_type="application/json")


@router.post("/preview")
async def preview_update(body: PreviewRequest, request: Request) -> Response:
    """The next batch's loss after its update, at each rate. Nothing is trained."""
    return await compute(request, preview(body.run, body.rates, body.seconds))


@router.post("/sweep")
async def sweep_rates(body: SweepRequest, request: Request) -> Response:
    """Train at each rate from one run, on the same batches."""
    return await stream_results(request, sweep(body.run, body.rates, body.steps, body))


@router.post("/sweep/on")
async def sweep_further(body: SweepOnRequest, request: Request) -> Response:
    """Go on from the runs in a sweep's results."""
    return await stream_results(request, sweep_on(body.runs, body.steps, body))


@router.post("/sweep/verdicts")
async def sweep_verdicts(body: VerdictsRequest, request: Request) -> Response:
    """Whether each rate crawls, learns, bounces or diverges, and which is best."""
    return await compute(request, verdicts_on(body.run, body.outcomes))


@router.post("/landscape")
async def loss_landscape(body: LandscapeRequest, request: Request) -> Response:
    """The training loss over a plane through the run's parameters."""
    return await compute(request, landscape(body.run, body.path, body.weights, body.aspect))
