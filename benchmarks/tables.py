"""Reading a table, beside `pandas.read_csv`: in one process, and as a command."""

import io
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd

from backprop_lab.data.tables.preview import preview
from backprop_lab.data.tables.source import CACHE, add_file
from backprop_lab.spec.table import TableSpec
from tests.servers import COMMAND

from .measuring import print_table, seconds, side_by_side

PEAK = """
import re, sys
from pathlib import Path
from backprop_lab.data.tables import opening, reader
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
before = peak()
opening.preview_file(Path(sys.argv[1]))
print(peak() - before)
"""


def numbers(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.uniform(0, 10, (rows, 19)).round(3)).add_prefix("x")
    return frame.assign(label=random.choice(["cat", "dog", "eel"], rows))


def mixed(rows: int) -> pd.DataFrame:
    """With an id, a name, four categories and gaps."""
    random, frame = np.random.default_rng(1), numbers(rows)
    frame = frame.mask(random.random(frame.shape) < 0.03)
    towns = {f"x{i}": random.choice([f"town {k}" for k in range(9)], rows) for i in range(2, 6)}
    return frame.assign(x0=range(rows), x1=[f"Guest, no. {i}" for i in range(rows)], **towns)


def cells(rows: int, spell: Callable[[float], object]) -> pd.DataFrame:
    values = np.random.default_rng(2).uniform(0, 2000, (rows, 20))
    return pd.DataFrame(values).map(spell).add_prefix("x")


def read(content: bytes) -> None:
    """All that an upload does: hash, decode, parse, guess and summarise."""
    CACHE.clear()
    preview(TableSpec(hash=add_file(content)))


def run(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def cpu_seconds(work: Callable[[], object]) -> float:
    began = process_time()
    work()
    return process_time() - began


def compared(label: str, lab: Callable[[], float], peer: Callable[[], float]) -> list[str]:
    times = side_by_side({"lab": lab, "peer": peer})
    figures = [f"{1000 * each:,.0f} ms" for each in times.values()]
    return [label, *figures, f"{times['lab'] / times['peer']:.2f}"]


def in_process(label: str, frame: pd.DataFrame, **form: str) -> list[str]:
    content = frame.to_csv(index=False, **form).encode()
    lab, peer = lambda: read(content), lambda: pd.read_csv(io.BytesIO(content), **form)
    return compared(label, partial(cpu_seconds, lab), partial(cpu_seconds, peer))


def main() -> None:
    small, large, long = numbers(100_000), numbers(1_000_000), cells(100_000, float)
    rows = [
        in_process("100,000 rows of numbers", small),
        in_process("1,000,000 rows of numbers", large),
        in_process("100,000 rows, decimal commas", small, sep=";", decimal=","),
        in_process("100,000 rows, with text and gaps", mixed(100_000)),
        in_process("100,000 rows of whole numbers", cells(100_000, int)),
        in_process("100,000 rows of 6 decimals", long.round(6)),
        in_process("100,000 rows of 17 digits", long),
        in_process("100,000 rows of 17 digits, with gaps", long.mask(long < 40)),
        in_process("100,000 rows of categories", cells(100_000, lambda x: f"town {x // 200:.0f}")),
        in_process("100,000 rows of currency", cells(100_000, "${:,.2f}".format)),
    ]
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "table.csv")
        for frame in (large, small):
            frame.to_csv(path, index=False)
            kilobytes = int(run(sys.executable, "-c", PEAK, path))
            peaks.append([f"{len(frame):,}", f"{kilobytes / 1024:,.0f} MB"])
        lab = partial(run, *COMMAND, "data", path, "--json")
        peer = partial(run, sys.executable, "-c", f"import pandas; pandas.read_csv({path!r})")
        rows.append(
            compared("100,000 rows, as a command", partial(seconds, lab), partial(seconds, peer))
        )
    print_table("Reading 20 columns", ["Table", "Backprop Lab", "pandas", "Ratio"], rows)
    print_table("Memory while reading 20 columns", ["Rows", "Peak"], peaks[::-1])
