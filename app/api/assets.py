"""The page's own files, as they are written, and Plotly's script from its Python package."""

import mimetypes
from importlib.metadata import version
from importlib.resources import files

from fastapi import APIRouter
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles

from ..folders import folder

# Windows takes these from its registry, and a wrong one blanks the page.
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

router = APIRouter(include_in_schema=False)


def page_files() -> StaticFiles:
    for suffix, kind in TYPES.items():
        mimetypes.add_type(kind, suffix)
    return StaticFiles(directory=folder("static"))


def plotly_address() -> str:
    return f"plotly.js?v={version('plotly')}"


@router.get("/plotly.js")
def plotly() -> FileResponse:
    """The address holds the version, so browsers may keep it."""
    script = files("plotly").joinpath("package_data", "plotly.min.js")
    return FileResponse(str(script), headers={"cache-control": "max-age=31536000, immutable"})
