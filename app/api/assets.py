"""The page's own files, and Plotly's script from its Python package."""

import gzip
import mimetypes
import threading
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from fastapi import APIRouter, Request, Response
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

router = APIRouter(include_in_schema=False)
compressing = threading.Lock()


def folder(name: str) -> Path:
    """`static` or `templates`: inside the package once installed, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


def static_files() -> ASGIApp:
    # Windows takes these from its registry, and a wrong one blanks the page.
    for kind, suffix in (
        ("text/javascript", ".js"),
        ("text/css", ".css"),
        ("image/svg+xml", ".svg"),
    ):
        mimetypes.add_type(kind, suffix)
    return GZipMiddleware(StaticFiles(directory=folder("static")), minimum_size=200)


def plotly_address() -> str:
    return f"plotly.js?v={version('plotly')}"


@cache
def plotly_script(compressed: bool) -> bytes:
    script = files("plotly").joinpath("package_data", "plotly.min.js").read_bytes()
    return gzip.compress(script, compresslevel=6) if compressed else script


@router.get("/plotly.js")
def plotly(request: Request) -> Response:
    """Compressed once for everyone. The address holds the version, so browsers may keep it."""
    compressed = "gzip" in request.headers.get("accept-encoding", "")
    with compressing:
        script = plotly_script(compressed)
    headers = {"cache-control": "max-age=31536000, immutable", "vary": "accept-encoding"}
    if compressed:
        headers["content-encoding"] = "gzip"
    return Response(script, headers=headers, media_type="text/javascript")
