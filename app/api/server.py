"""The application: its routes, behind the guard."""

from importlib.metadata import version

from fastapi import FastAPI

from ..engine.head_start import HeadStart
from . import assets, compare, diagnosis, files, inspect, lessons, own, page, runs, tables
from .guard import Guard
from .refusals import handle_refusals
from .scheduler import Scheduler
from .settings import Settings


def create_app(settings: Settings | None = None) -> FastAPI:
    # FastAPI's /docs and /redoc load their scripts from another host.
    app = FastAPI(
        title="Backprop Lab", version=version("backprop-lab"), docs_url=None, redoc_url=None
    )
    app.state.settings = settings = settings or Settings.exported()
    app.state.worker = Scheduler()
    app.state.head_start = HeadStart()
    handle_refusals(app)
    app.add_middleware(Guard, settings=settings)

    @app.get("/healthz")
    async def healthz() -> dict[str, str]:
        return {"status": "ok"}

    for part in (runs, inspect, diagnosis, compare, tables, files, lessons, own, page, assets):
        app.include_router(part.router)
    app.mount("/static", assets.PageFiles())
    return app
