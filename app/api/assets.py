"""The page's own files, and Plotly's script from its Python package. Each is compressed once."""

import mimetypes
import re
import threading
from functools import cache, lru_cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from .compression import best_encoding, compress, encoded_reply

# Windows takes these from its registry, and a wrong one blanks the page.
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
JSDOC = re.compile(rb"/\*\* .*?\*/|/\*\*\r?\n.*?\*/", re.DOTALL)
INDENT = re.compile(rb"^ +", re.MULTILINE)

router = APIRouter(include_in_schema=False)
compressing = threading.Lock()


def folder(name: str) -> Path:
    """`static` or `templates`: inside the package once installed, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


def lean(script: bytes) -> bytes:
    """A script less its JSDoc and indents, which are a quarter of its compressed size.

    Every line keeps its number, so that an error in the browser points at the source.
    """
    return INDENT.sub(b"", JSDOC.sub(lambda found: b"\n" * found[0].count(b"\n"), script))


@lru_cache(maxsize=1024)
def compressed_file(path: Path, etag: str, encoding: str) -> bytes:
    content = path.read_bytes()
    return compress(lean(content) if path.suffix == ".js" else content, encoding, 11)


class PageFiles(StaticFiles):
    def __init__(self) -> None:
        for suffix, kind in TYPES.items():
            mimetypes.add_type(kind, suffix)
        super().__init__(directory=folder("static"))

    async def get_response(self, path: str, scope: Scope) -> Response:
        found = await super().get_response(path, scope)
        encoding = best_encoding(Headers(scope=scope))
        if not isinstance(found, FileResponse) or encoding == "identity":
            return found
        etag = found.headers["etag"]
        body = await run_in_threadpool(compressed_file, Path(found.path), etag, encoding)
        return encoded_reply(body, encoding, found.media_type, {"etag": etag})


def plotly_address() -> str:
    return f"plotly.js?v={version('plotly')}"


@cache
def plotly_script(encoding: str) -> bytes:
    script = files("plotly").joinpath("package_data", "plotly.min.js").read_bytes()
    return compress(script, encoding, 5)


@router.get("/plotly.js")
def plotly(request: Request) -> Response:
    """The address holds the version, so browsers may keep it."""
    encoding = best_encoding(request.headers)
    with compressing:
        script = plotly_script(encoding)
    kept = {"cache-control": "max-age=31536000, immutable"}
    return encoded_reply(script, encoding, TYPES[".js"], kept)
