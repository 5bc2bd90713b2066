"""A program's text, from a file or a notebook."""

import json
import re
from pathlib import Path

from nncore.follow.source import Source, display_path
from nncore.messages import say

from ...errors import Refusal
from ..loader import text_of

MAGIC = re.compile(r"(\s*)([%!][A-Za-z]|pip install |[\w.]+\?+$)")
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


def without_magic(line: str) -> str:
    line = re.sub(r"^(\s*)%time ", r"\1", line)
    magic = MAGIC.match(line.replace("%%", "%", 1))
    return f"{magic[1]}pass  # {line.strip()}" if magic else line
