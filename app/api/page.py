"""The page itself."""

from functools import cache

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from nncore.messages import page_sentences, say

from ..folders import folder
from ..jobs import finish
from ..setup.choices import choices
from ..spec import Spec
from ..training import start
from ..wire import from_json, to_json
from .assets import plotly_address

router = APIRouter(include_in_schema=False)
templates = Environment(
    loader=FileSystemLoader(folder("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@cache
def context() -> dict[str, object]:
    first_loss = finish(start(Spec()))["metrics"]["train_loss"]
    return {
        "choices": from_json(to_json(choices())),
        "plotly": plotly_address(),
        "first_loss": first_loss,
        "messages": page_sentences(),
        "say": say,
    }


@router.api_route("/", methods=["GET", "HEAD"])
async def page(request: Request) -> Response:
    host = request.app.state.host
    shown = {"own": host.user_source is not None, "program": host.program is not None}
    return HTMLResponse(templates.get_template("index.html").render(context(), **shown))
