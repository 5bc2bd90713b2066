"""`backprop-lab data`."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Final, TextIO

import typer

from nncore.messages import listed, paragraph, say

from . import table_options as options

if TYPE_CHECKING:
    from rich.table import Table

    from ..data.tables.replies import ColumnSummary, TablePreview

MOST_COLUMNS_SHOWN = 60
MOST_NAMES = 12
CELLS_SHOWN = 7


def data(
    file: Annotated[Path, typer.Argument(help="A CSV, TSV, space-separated or xlsx file.")],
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
    """Say how a table is read."""
    report = read(
        file,
        target,
        task=task,
        ignore=ignore,
        use=use,
        dropped=drop,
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
        print_notes([headline(report)] if report["guessed"] else [])
    else:
        print_report(report)
    print_notes(notes_on(report))
    if report["problem"]:
        print_notes([report["problem"]["message"]])


def read(file: Path, target: str | None, **choices: Any) -> "TablePreview":
    """The table's preview. A terminal shows a spinner meanwhile."""
    from ..data.tables.opening import preview_file

    with only_our_errors() as errors:
        if not errors.isatty():
            return preview_file(file, target, **choices)
        from rich.console import Console
        from rich.text import Text

        with Console(file=errors).status(Text(say("table_commands.reading", name=file.name))):
            return preview_file(file, target, **choices)


@contextmanager
def only_our_errors() -> Iterator[TextIO]:
    """Standard error, closed to libraries. Rust prints a panic there before we refuse its cause."""
    with os.fdopen(os.dup(2), "w", encoding=sys.stderr.encoding, errors="replace") as errors:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        try:
            yield errors
        finally:
            os.dup2(errors.fileno(), 2)


def print_notes(notes: list[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


def notes_on(report: "TablePreview") -> list[str]:
    rows = report["outlying"]
    outlying = say("table_commands.outlying", count=len(rows), rows=listed(rows))
    return report["notes"] + ([outlying] if rows else [])


def headline(report: "TablePreview") -> str:
    """The first line: what is predicted, and how to choose otherwise if that is a guess."""
    table, classes = report["table"], report["classes"] or []
    counts = zip(classes, report.get("class_counts", []), strict=False)
    names = listed([f"{name} ({count:,})" for name, count in counts], MOST_NAMES)
    target = report["columns"][table.target]["name"]
    values = {"name": table.name, "count": report["rows"], "target": target}
    line = say(f"table_commands.headline_{report['task']}", **values, classes=names)
    return paragraph(
        line, say("table_commands.guessed", target=target) if report["guessed"] else None
    )


def left_out(report: "TablePreview") -> list[str]:
    """A sentence that names the ignored columns, if there are any."""
    ignored = [column for column in report["columns"] if column["role"] == "ignored"]
    names = [f"{c['name']} ({c['reason']})" if c["reason"] else c["name"] for c in ignored]
    shown = listed(names, MOST_COLUMNS_SHOWN)
    return [say("table_commands.left_out", count=len(names), columns=shown)] if names else []


def how_read(report: "TablePreview") -> str:
    reading = report["table"].reading
    sheet, row = reading.sheet, reading.header_row
    parts = [say("table_commands.sheet", name=sheet)] if sheet else []
    parts += [] if sheet else [reading.encoding or "", reading.separator or ""]
    parts.append(say("table_commands.header", row=row) if row else say("table_commands.no_header"))
    comma = reading.decimal == ","
    parts.append(say("table_commands.decimal_comma" if comma else "table_commands.decimal_point"))
    return say("table_commands.read_as", choices=listed([part for part in parts if part]))


def print_report(report: "TablePreview") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(Column("#", justify="right"), box=box.SIMPLE_HEAD)
    for key in ("column", "role", "holds", "missing", "mean"):
        is_number = key in ("missing", "mean")
        table.add_column(
            say(f"table_commands.heading_{key}"), justify="right" if is_number else "left"
        )
    styles = {"target": "bold", "ignored": "dim", "feature": None}
    columns = report["columns"]
    for position, column in enumerate(columns, 1):
        if position <= MOST_COLUMNS_SHOWN or column["role"] == "target":
            table.add_row(*column_line(position, column), style=styles[column["role"]])
    if len(columns) > MOST_COLUMNS_SHOWN:
        table.caption = say("table_commands.more_columns", columns=len(columns))
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(headline(report), soft_wrap=True)
    console.print(how_read(report), table, some_rows(report), sep="\n")


def some_rows(report: "TablePreview") -> "Table":
    """The first, last and outlying rows. Of a wide table, the first columns and the target."""
    from rich import box
    from rich.table import Table

    columns, dropped = report["columns"], report["table"].dropped or []
    places = sorted({*range(len(columns))[: CELLS_SHOWN - 1], report["table"].target})
    names = [columns[place]["name"] for place in places]
    table = Table(say("table_commands.heading_row"), *names, box=box.SIMPLE_HEAD)
    for row, cells in zip(report["row_numbers"], report["cells"], strict=True):
        if row not in dropped:
            style = "bold" if row in report["outlying"] else None
            table.add_row(str(row), *(cells[place] for place in places), style=style)
    return table


def column_line(position: int, column: "ColumnSummary") -> list[str]:
    return [
        str(position),
        column["name"],
        say("table_commands.ignored_as", reason=column["reason"])
        if column["reason"]
        else say(f"table_commands.role_{column['role']}"),
        say(f"table_commands.holds_{column['kind']}", count=column["distinct"]),
        f"{column['missing']:,}",
        "" if column["mean"] is None else f"{column['mean']:.6g}",
    ]
