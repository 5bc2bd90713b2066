"""`backprop-lab train`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from . import table_options as options
from .data import headline, print_notes, read
from .output import check_output, write_output
from .stop_signals import stop_as_ctrl_c_does

if TYPE_CHECKING:
    from ..storage.saved import Saved


def train(
    file: Annotated[Path, typer.Argument(help="A table, or a saved run to go on with.")],
    epochs: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Passes over the training rows.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="RUN.json", help="Save the run, with its data.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Such as net.hidden=8,8 or train.lr=0.03."),
    ] = None,
    target: options.Target = None,
    task: options.Task = None,
    ignore: options.Ignore = None,
    use: options.Use = None,
    header_row: options.HeaderRow = None,
    separator: options.Separator = None,
    decimal: options.Decimal = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    as_json: options.Json = False,
) -> None:
    """Train on a table, or go on with a saved run."""
    from ..data.tables.opening import is_saved_run
    from ..spec.address import read_link
    from ..wire import to_json
    from . import fitting

    stop_as_ctrl_c_does()
    if out:
        check_output(out, "run")
    asked = read_link("&".join(settings or []))
    choices: dict[str, Any] = {"task": task, "ignore": ignore, "use": use, "sheet": sheet}
    choices |= {"header_row": header_row, "separator": separator}
    choices |= {"decimal": decimal, "encoding": encoding}
    if is_saved_run(file):
        saved = fitting.resume(file, asked, target, any(v is not None for v in choices.values()))
    else:
        report = read(file, target, **choices)
        saved = fitting.begin(report, asked)
        print_notes([headline(report), *report["notes"]])
    with progress_bar() as show:
        result = fitting.fit(saved, epochs, asked.get("train", {}), show)
    if out:
        write_output(out, "run", to_json(result.saved, packed=True))
    print(json.dumps(result.metrics) if as_json else summary(result.saved, dict(result.metrics)))
    if result.stopped:
        print_notes([result.stopped])
        raise typer.Exit(1)


@contextmanager
def progress_bar() -> Iterator[Callable[[float, int, float | None], None]]:
    if not sys.stderr.isatty():
        yield lambda done, epochs, loss: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    columns = ("Epoch {task.completed:.0f} of {task.total}", BarColumn(), "{task.description}")
    with Progress(*columns, TimeRemainingColumn(), console=Console(stderr=True)) as bar:
        task = bar.add_task("", total=None, visible=False)

        def show(done: float, epochs: int, loss: float | None) -> None:
            text = "" if loss is None else f"loss {loss:.4f}"
            bar.update(task, completed=done, total=epochs, description=text, visible=True)

        yield show


def summary(saved: "Saved", metrics: dict[str, Any]) -> str:
    weights = [array for name, array in saved.params.items() if name.startswith("W")]
    shape = "-".join(str(size) for size in [len(weights[0]), *(w.shape[1] for w in weights)])
    train = saved.spec.train
    lines = [
        f"Network {shape}, {train.optimizer} at rate {train.lr:g}: "
        f"{saved.epoch:,} epochs, {saved.step:,} updates"
    ]
    table = saved.spec.data.table
    target = table.recipe.target if table and table.recipe else None
    for split in ("train", "test"):
        loss, accuracy = metrics[f"{split}_loss"], metrics[f"{split}_accuracy"]
        if loss is None:
            continue
        line = f"{split.capitalize():5}  loss {loss:.4f}"
        if accuracy is not None:
            line += f"  accuracy {accuracy:.1%}"
        elif target and target.kind == "number" and saved.spec.net.loss == "squared_error":
            line += f"  RMS error {target.scale * (2 * loss) ** 0.5:.4g} in the target's units"
        lines.append(line)
    return "\n".join(lines)
