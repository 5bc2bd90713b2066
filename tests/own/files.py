"""Learners' files, made from the example."""

import subprocess
from pathlib import Path

from tests.servers import COMMAND

EXAMPLES = Path(__file__).parents[2] / "examples"
EXAMPLE = (EXAMPLES / "two_layer_net.py").read_text()
LAYERS = EXAMPLE[: EXAMPLE.index("# Is a point")]
SOFTSIGN_DX = "dout / self.scale**2"


def edited(old, new, source=EXAMPLE):
    assert source.count(old) == 1
    return source.replace(old, new)


def line_of(text, source=EXAMPLE):
    return source[: source.index(text)].count("\n") + 1


def write(folder, source, name="net.py"):
    file = folder / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(source, encoding="utf-8")
    return file


def run(*args, **options):
    command = [*COMMAND, *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, timeout=100, **options)
