"""The options that say how a table is read, which `data` and `train` share."""

from typing import Annotated

import typer


def option(sentence: str, metavar: str) -> typer.models.OptionInfo:
    info: typer.models.OptionInfo = typer.Option(
        help=sentence, metavar=metavar, rich_help_panel="Reading the table (guessed if left out)"
    )
    return info


Target = Annotated[
    str | None, option("What to predict: a header name, or a position counted from 1.", "COLUMN")
]
Task = Annotated[str | None, option("classification or regression.", "TASK")]
Ignore = Annotated[list[str] | None, option("Leave a column out. May be repeated.", "COLUMN")]
Use = Annotated[list[str] | None, option("Make a column a feature. May be repeated.", "COLUMN")]
Drop = Annotated[
    list[int] | None, option("Leave a row out, by its number in the file. May be repeated.", "ROW")
]
HeaderRow = Annotated[int | None, option("The row of column names, or 0 for none.", "N")]
Separator = Annotated[str | None, option("comma, semicolon, tab, bar, spaces or aligned.", "NAME")]
Decimal = Annotated[str | None, option("The decimal mark in a number such as 1,234.", "MARK")]
Encoding = Annotated[str | None, option("Such as utf-8, cp1252 or gb18030.", "NAME")]
Sheet = Annotated[str | None, option("The workbook's sheet.", "NAME")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else.")]
