"""`backprop-lab serve`."""

from pathlib import Path
from typing import Annotated

import typer


def serve(
    host: Annotated[str, typer.Option(help="Listen here; 0.0.0.0 serves a class.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Processes; one a core.")] = 1,
    browser: Annotated[bool, typer.Option(help="Open the page once it is ready.")] = True,
    allow_host: Annotated[
        list[str] | None, typer.Option(help="Another name that the server answers to.")
    ] = None,
    allow_frame: Annotated[
        list[str] | None, typer.Option(help="A site that may embed the page, as https://name.")
    ] = None,
    lessons: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="A folder of your lessons.")
    ] = None,
) -> None:
    """Serve the page. A bare `backprop-lab` does the same."""
    from ..api.launch import launch
    from ..api.settings import Settings

    folder = str(lessons.resolve()) if lessons else None
    settings = Settings(host, allow_host or [], allow_frame or [], lessons=folder)
    launch(settings, port, workers, browser)
