"""Which character stands between the cells, judged from the first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from ...spec.table import Separator
from .cells import PLAIN, is_date, is_number
from .head import REMARK, Rows, spread

# A tie goes to the earliest: commas and spaces turn up inside cells more often than tabs do.
CHARACTERS: dict[Separator, str] = {
    "tab": "\t",
    "semicolon": ";",
    "bar": "|",
    "comma": ",",
    "spaces": " ",
}
ANY_SEPARATOR = re.compile(r"[\t;|, ]+")


def split(lines: Iterable[str], separator: Separator) -> Iterator[list[str]]:
    if separator == "spaces":
        lines = (line.replace("\t", " ").strip(" \r\n") for line in lines)
    return csv.reader(lines, delimiter=CHARACTERS[separator], skipinitialspace=True)


def usual_width(rows: Rows) -> int:
    counts = Counter(len(row) for row in rows if row)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def buried_share(rows: Rows) -> float:
    """Of the numbers in these rows, the share still stuck together inside one cell."""
    free = buried = 0
    for row in spread(rows, 5):
        for cell in map(str.strip, row[:50]):
            if is_number(cell):
                free += 1
            elif not is_date(cell):
                inside = sum(bool(PLAIN.fullmatch(part)) for part in ANY_SEPARATOR.split(cell))
                buried += inside if inside > 1 else 0
    return buried / max(1, free + buried)


def fitness(lines: list[str], separator: Separator) -> float:
    """High when the lines split into equally many cells, and no cell needs splitting again."""
    try:
        rows = list(split(lines, separator))
    except csv.Error:
        return -1
    width = usual_width(rows)
    if width < 2:
        return -1
    even = [row for row in rows if len(row) == width]
    first_line_agrees = len(rows[0]) == width
    return len(even) / len(rows) + 0.2 * first_line_agrees - 0.6 * buried_share(even)


def guess_separator(lines: list[str]) -> Separator:
    lines = [line for line in lines if line.strip()]
    declared = re.fullmatch(r'"?sep=(.)"?\s*', lines[0]) if lines else None  # Excel's convention
    for name, character in CHARACTERS.items():
        if declared and declared[1] == character:
            return name
    lines = [line for line in lines if not line.startswith(REMARK)] or lines
    sample = "".join(lines).replace("\t", "\t ")  # Runs of tabs line columns up as spaces do.
    present = [name for name, character in CHARACTERS.items() if character in sample]
    if len(present) < 2:
        return present[0] if present else "comma"
    return max(present, key=lambda name: fitness(lines, name))
