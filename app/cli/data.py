"""`backprop-lab data`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Final

import typer

from . import table_options as options

if TYPE_CHECKING:
    from ..data.tables.replies import ColumnSummary, TablePreview

MOST_COLUMNS_SHOWN = 60


def data(
    file: Annotated[Path, typer.Argument(help="A CSV, TSV, space-separated or xlsx file.")],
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
    """Say how a table is read."""
    report = read(
        file,
        target,
        task=task,
        ignore=ignore,
        use=use,
        header_row=header_row,
        separator=separator,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
    )
    if as_json:
        keys: Final = ("name", "role", "missing", "mean")
        columns = [{key: column[key] for key in keys} for column in report["columns"]]
        summary = {"rows": report["rows"], "task": report["task"], "classes": report["classes"]}
        print(json.dumps({**summary, "columns": columns}, indent=2))
    else:
        print_report(report)
    print_notes(report["notes"])
    if report["problem"]:
        print_notes([report["problem"]["message"]])


def read(file: Path, target: str | None, **choices: Any) -> "TablePreview":
    """The table's preview. A terminal shows a spinner meanwhile."""
    from ..data.tables.opening import preview_file

    if not sys.stderr.isatty():
        return preview_file(file, target, **choices)
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(Text(f"Reading {file.name}")):
        return preview_file(file, target, **choices)


def print_notes(notes: list[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


def headline(report: "TablePreview") -> str:
    target = next(column["name"] for column in report["columns"] if column["role"] == "target")
    line = f"{report['table'].name}: {report['rows']:,} rows, {report['task']} of {target}"
    if classes := report["classes"]:
        counts = zip(classes[:12], report["class_counts"], strict=False)
        line += ": " + ", ".join(f"{name} ({count:,})" for name, count in counts)
        line += f" and {len(classes) - 12} more" if len(classes) > 12 else ""
    return line


def how_read(report: "TablePreview") -> str:
    reading = report["table"].reading
    parts = [f"sheet {reading.sheet}"] if reading.sheet else [reading.encoding, reading.separator]
    parts.append(f"header in row {reading.header_row}" if reading.header_row else "no header")
    parts.append("decimal comma" if reading.decimal == "," else "decimal point")
    return "Read as: " + ", ".join(filter(None, parts))


def print_report(report: "TablePreview") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    numbers = [Column(heading, justify="right") for heading in ("#", "Missing", "Mean")]
    table = Table(numbers[0], "Column", "Role", "Holds", *numbers[1:], box=box.SIMPLE_HEAD)
    styles = {"target": "bold", "ignored": "dim", "feature": None}
    columns = report["columns"]
    for position, column in enumerate(columns, 1):
        if position <= MOST_COLUMNS_SHOWN or column["role"] == "target":
            table.add_row(*column_line(position, column), style=styles[column["role"]])
    if len(columns) > MOST_COLUMNS_SHOWN:
        table.caption = f"--json lists all {len(columns):,} columns."
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(headline(report), how_read(report), table, sep="\n")


def column_line(position: int, column: "ColumnSummary") -> list[str]:
    holds = {"number": "numbers", "date": "dates", "empty": "nothing"}
    return [
        str(position),
        column["name"],
        column["role"] + (f": {column['reason']}" if column["reason"] else ""),
        holds.get(column["kind"], f"{column['distinct']:,} texts"),
        f"{column['missing']:,}",
        "" if column["mean"] is None else f"{column['mean']:.6g}",
    ]
