"""`backprop-lab show`."""

from pathlib import Path
from typing import Annotated

import typer


def show(
    target: Annotated[
        str,
        typer.Argument(metavar="FILE.py:NAME", help="A model, or a function that returns one."),
    ],
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8000,
    browser: Annotated[bool, typer.Option(help="Open the page once it is ready.")] = True,
) -> None:
    """Open your own model in the page. Saving the file reloads it."""
    from ..api.showing import serve
    from ..user_code.watching import WatchedFile

    file, _, name = target.rpartition(":")
    if not file or not name.isidentifier():  # No name, though perhaps a Windows drive.
        file, name = target, "model"
    serve(WatchedFile(Path(file), name), port, browser)
