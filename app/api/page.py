"""The page, in each language."""

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse

from nncore.messages import ENGLISH, languages

from ..page import render
from .assets import plotly_address

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
async def page(request: Request) -> Response:
    return await page_in(ENGLISH, request)


@router.get("/languages/{language}.html")
async def page_in(language: str, request: Request) -> Response:
    if language not in languages():
        raise HTTPException(404)
    host = request.app.state.host
    shown = {"own": host.user_source is not None, "program": host.program is not None}
    return HTMLResponse(render(language, plotly=plotly_address(), **shown))
