"""`backprop-lab export`."""

from pathlib import Path
from typing import Annotated

import typer

from nncore.messages import say

from ..errors import Refusal
from ..export import FILE_NAMES, Target
from .output import Kind, check_output, write_output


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
    from ..data.sources import load
    from ..export.writers import exported
    from ..jobs import finish
    from ..storage.saved import load_saved

    path = out or Path(FILE_NAMES[to])
    kind: Kind = "script" if to == "numpy" or to == "pytorch" else to
    if out is None and path.exists():
        raise Refusal("exists", say("commands.would_overwrite_default", file=path))
    check_output(path, kind)
    saved = load_saved(run)
    if note := load(saved.spec.data)[1].note:
        typer.echo(note, err=True)
    content = finish(exported(saved.run, to, saved.history.curves if saved.history else {}))
    write_output(path, kind, content)
    typer.echo(say("commands.wrote", file=path), err=True)
