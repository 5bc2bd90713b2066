"""A program's text, from a file or a notebook."""

import ast
import json
import re
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from nncore.follow.source import Source, display_path
from nncore.messages import say

from ...errors import Refusal
from ..loader import text_of

MAGIC = re.compile(r"(\s*)([%!][A-Za-z]|pip install |from __future__ import (?!annot)|[\w.]+\?+$)")
PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%prun")


def read_source(path: Path) -> Source:
    if path.suffix != ".ipynb":
        return Source(path, re.split(r"\r\n?|\n", text_of(path)))
    source = Source(path, [])
    try:
        for number, cell in enumerate(json.loads(path.read_bytes())["cells"], 1):
            text = "".join(cell["source"])
            foreign = text.startswith("%%") and not text.startswith(PYTHON_CELL_MAGICS)
            if cell["cell_type"] == "code" and not foreign:
                for within, line in enumerate(re.split(r"\r\n?|\n", text), 1):
                    source.lines.append(without_magic(line))
                    source.cells.append((number, within))
    except (ValueError, KeyError, TypeError):
        raise Refusal("no_file", say("programs.not_a_notebook", file=display_path(path))) from None
    return source


def without_broken_cells(source: Source) -> Source:
    """In Jupyter, a cell with a syntax error raises it, and the next cell runs."""
    lines = []
    for _, group in groupby(zip(source.cells, source.lines, strict=False), lambda each: each[0][0]):
        cell = [line for _, line in group]
        try:
            ast.parse("\n".join(cell))
        except SyntaxError as error:
            row, cell = min(error.lineno or 1, len(cell)) - 1, [f"# {line}" for line in cell]
            cell[row] = f"raise SyntaxError({error.msg!r})  {cell[row]}"
        lines += cell
    return replace(source, lines=lines) if source.cells and lines != source.lines else source


def without_magic(line: str) -> str:
    line = re.sub(r"^(\s*)%time ", r"\1", line)
    magic = MAGIC.match(line.replace("%%", "%", 1))
    return f"{magic[1]}pass  # {line.strip()}" if magic else line
