"""`backprop-lab show`."""

from pathlib import Path
from typing import Annotated

import typer


def show(
    target: Annotated[
        str,
        typer.Argument(
            metavar="FILE[:NAME]",
            help="A .py or .ipynb program that trains. NAME is a model in it, or makes one.",
        ),
    ],
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8000,
    browser: Annotated[bool, typer.Option(help="Open the page once it is ready.")] = True,
) -> None:
    """Step through your own program or model in the page. Saving the file runs it again."""
    from ..api.launch import serve_user_code
    from .shown_file import open_file

    file, _, name = target.rpartition(":")
    if not file or not name.isidentifier():  # No name, though perhaps a Windows drive.
        file, name = target, ""
    serve_user_code(open_file(Path(file), name), port, browser)
