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
    from ..api.launch import serve_user_model
    from ..user_code.watching import WatchedFile
    from .timeout import within

    file, _, name = target.rpartition(":")
    if not file or not name.isidentifier():  # No name, though perhaps a Windows drive.
        file, name = target, "model"
    serve_user_model(WatchedFile(Path(file), name, within), port, browser)
