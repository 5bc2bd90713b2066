"""`backprop-lab train`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nncore.messages import say

from ..errors import Refusal
from . import table_options as options
from .data import headline, left_out, notes_on, print_notes, read
from .output import check_output, write_output
from .stop_signals import stop_as_ctrl_c_does

if TYPE_CHECKING:
    from .fitting import Fitted


def train(
    file: Annotated[
        Path,
        typer.Argument(help="A table, a saved run to go on with, or an example such as mnist-cnn."),
    ],
    epochs: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="Passes over the training rows. Without it, the best weights are kept.",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="RUN.json", help="Save the run, with its data.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Such as net.hidden=8,8 or train.lr=0.03."),
    ] = None,
    text: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own text, for an example such as names-gpt."),
    ] = None,
    target: options.Target = None,
    task: options.Task = None,
    ignore: options.Ignore = None,
    use: options.Use = None,
    drop: options.Drop = None,
    header_row: options.HeaderRow = None,
    separator: options.Separator = None,
    decimal: options.Decimal = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    as_json: options.Json = False,
) -> None:
    """Train on a table, go on with a saved run, or train an example."""
    from ..data.tables.opening import is_saved_run
    from ..setup.examples import EXAMPLES
    from ..spec.address import read_link
    from ..wire import to_json
    from . import fitting

    stop_as_ctrl_c_does()
    if out:
        check_output(out, "run")
    asked = read_link("&".join(settings or []))
    choices: dict[str, Any] = {"task": task, "ignore": ignore, "use": use, "sheet": sheet}
    choices |= {"header_row": header_row, "separator": separator, "dropped": drop}
    choices |= {"decimal": decimal, "encoding": encoding}
    reads_anew = any(choice is not None for choice in choices.values())
    is_example = str(file) in EXAMPLES and not file.is_file()
    if not (is_example or file.suffix or file.exists()):
        for closest in get_close_matches(str(file), EXAMPLES, n=1):
            message = say("table_commands.no_such_example", name=file, closest=closest)
            raise Refusal("no_file", message)
    if text:
        asked["data"] = fitting.text_for(
            str(file) if is_example else "", text, encoding
        ) | asked.get("data", {})
        reads_anew = any(each is not None for key, each in choices.items() if key != "encoding")
    if is_example:
        spec = fitting.example_spec(str(file), asked, reads_anew or target is not None)
        work = partial(fitting.fit, fitting.begin(spec), epochs, {})
    elif is_saved_run(file):
        saved = fitting.resume(file, asked, target, reads_anew)
        work = partial(fitting.fit, saved, epochs, asked.get("train", {}))
    else:
        report = read(file, target, **choices)
        specs = fitting.specs_for(report, asked, search=epochs is None)
        print_notes([headline(report), *left_out(report), *notes_on(report)])
        work = partial(fitting.fit_table, specs, epochs)
    with progress_bar() as show:
        result = work(show)
    if out:
        write_output(out, "run", to_json(result.saved, packed=True))
    print_notes(result.notes)
    print(
        json.dumps({**result.metrics, "guessing": result.guessing}) if as_json else summary(result)
    )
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

    columns = ("{task.fields[epoch]}", BarColumn(), "{task.description}")
    with Progress(*columns, TimeRemainingColumn(), console=Console(stderr=True)) as bar:
        task = bar.add_task("", total=None, visible=False, epoch="")

        def show(done: float, epochs: int, loss: float | None) -> None:
            text = "" if loss is None else say("table_commands.loss", loss=f"{loss:.4f}")
            epoch = say("table_commands.epoch", epoch=round(done), epochs=epochs)
            bar.update(
                task, completed=done, total=epochs, description=text, visible=True, epoch=epoch
            )

        yield show


def in_a_line(layers: list[dict[str, Any]]) -> str:
    """Such as `affine 8, residual (affine 8, relu)`."""
    return ", ".join(
        f"{layer['kind']} ({in_a_line(layer['layers'])})"
        if "layers" in layer
        else " ".join(
            f"{key}={value}" if len(layer) > 2 and key != "kind" else str(value)
            for key, value in layer.items()
        )
        for layer in layers
    )


def summary(result: "Fitted") -> str:
    from ..engine.sizes import shape_of

    saved, train = result.saved, result.saved.spec.train
    shape = shape_of(saved.params.items())
    setup = {"shape": shape, "optimizer": train.optimizer, "rate": f"{train.lr:g}", "l2": train.l2}
    network = "table_commands.network_with_l2" if train.l2 else "table_commands.network"
    lines = [say(network, **setup, count=saved.epoch, updates=saved.step)]
    if saved.spec.net.layers is not None:
        lines.append(say("table_commands.layers", layers=in_a_line(saved.spec.net.listed)))
    ours: dict[str, Any] = dict(result.metrics)
    guessed: dict[str, Any] = dict(result.guessing)
    for split in ("train", "test"):
        figures = [
            say(
                f"table_commands.figure_{figure}",
                ours=format(ours[key], form),
                guessed=format(guessed[key], form),
            )
            for figure, form in (("loss", ".4f"), ("accuracy", ".1%"), ("error", ",.5g"))
            if ours[key := f"{split}_{figure}"] is not None and guessed[key] is not None
        ]
        lines += (
            [say(f"table_commands.figures_{split}", figures="  ".join(figures))] if figures else []
        )
    return "\n".join(lines)
