"""The application: its routes, behind the guard."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI

from ..data.user_source import UserSource
from ..door.scheduler import Scheduler
from ..graph.shown import ShownProgram
from ..limits import LIMITS
from ..operations.operation import Host
from . import assets, page, routes
from .guard import Guard
from .language import InLanguage
from .openapi import openapi
from .refusals import handle_refusals
from .settings import Settings


def create_app(
    settings: Settings | None = None,
    user_source: UserSource | None = None,
    program: Callable[[], ShownProgram] | None = None,
) -> FastAPI:
    # FastAPI's /docs and /redoc load their scripts from another host.
    app = FastAPI(
        title="Backprop Lab", version=version("backprop-lab"), docs_url=None, redoc_url=None
    )
    settings = settings or Settings.exported()
    app.state.host = Host(
        Path(settings.lessons) if settings.lessons else None, user_source, program
    )
    # A thread a job, so that none waits for another's unsliced work. `memory` bounds their sum.
    app.state.scheduler = Scheduler(ThreadPoolExecutor(LIMITS.jobs, "unsliced"))
    app.openapi = cache(partial(openapi, app))  # type: ignore[method-assign]
    handle_refusals(app)
    app.add_middleware(InLanguage)
    app.add_middleware(Guard, settings=settings)

    @app.get("/healthz")
    async def healthz() -> dict[str, str]:
        return {"status": "ok"}

    app.router.routes += routes.operation_routes()
    for part in (routes, page, assets):
        app.include_router(part.router)
    app.mount("/static", assets.page_files())
    return app
