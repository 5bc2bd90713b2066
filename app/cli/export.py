"""`backprop-lab export`."""

from pathlib import Path
from typing import Annotated

import typer

from nncore.messages import say

from ..errors import Refusal
from ..export import FILE_NAMES, Target


def export(
    run: Annotated[
        Path, typer.Argument(metavar="RUN.json", exists=True, dir_okay=False, help="A saved run.")
    ],
    to: Annotated[Target, typer.Option(help="A model's form, or numbers as CSV.")] = "numpy",
    out: Annotated[
        Path | None, typer.Option(dir_okay=False, help="The file to write, such as model.py.")
    ] = None,
) -> None:
    """Write a saved run's model, with its preprocessing, or its predictions or curves."""
    from ..export.writers import exported
    from ..jobs import finish
    from ..storage.saved import load_saved

    path = out or Path(FILE_NAMES[to])
    if path.exists() and (out is None or path.samefile(run)):
        raise Refusal("exists", say("commands.would_overwrite", file=path))
    saved = load_saved(run)
    content = finish(exported(saved.run, to, saved.history.curves if saved.history else {}))
    try:
        path.write_bytes(content)
    except OSError as error:
        message = say("commands.unwritable", file=path, cause=error.strerror)
        raise Refusal("unwritable", message) from None
    typer.echo(say("commands.wrote", file=path), err=True)
