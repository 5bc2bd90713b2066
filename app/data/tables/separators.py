"""What stands between the cells, judged from the first lines: a character, or blank positions."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from nncore.messages import say

from ...errors import Refusal
from ...spec.table import Separator
from .cells import PLAIN, is_date, is_number
from .layout import REMARK, Rows, spread

# A tie goes to the earliest: commas and spaces turn up inside cells more often than tabs do.
CHARACTERS: dict[Separator, str] = {
    "tab": "\t",
    "semicolon": ";",
    "bar": "|",
    "comma": ",",
    "spaces": " ",
}
ANY_SEPARATOR = re.compile(r"[\t;|, ]+")
Span = tuple[int, int]
WORD_GAP = re.compile(r"(?<=[^\W\d]) (?=[^\W\d])")


def split(lines: Iterable[str], separator: Separator) -> Any:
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
    if (width := usual_width(rows)) < 2:
        return -1
    even = [row for row in rows if len(row) == width]
    return len(even) / len(rows) + 0.2 * (len(rows[0]) == width) - 0.6 * buried_share(even)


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


def ink(line: str) -> int:
    """Bit i is set where the line has a character at position i."""
    return int("0" + "".join("0" if each.isspace() else "1" for each in reversed(line)), 2)


def spans(bits: int) -> list[Span]:
    edges = [i for i in range(bits.bit_length() + 1) if (bits ^ bits << 1) >> i & 1]
    return list(zip(edges[::2], edges[1::2], strict=True))


def find_cuts(lines: list[str]) -> tuple[int, list[int]]:
    """The table's first line, and the blank positions between its columns.

    The lower lines show the columns. The table reaches up for as long as they stay apart.
    """
    lines, top, lower = [line[:2000] for line in lines], len(lines) // 2, 0
    for line in lines[top:]:
        lower |= ink(line)
    # The space in "New York" is a gap in every line, until a heading above it closes the gap.
    gaps = sum({1 << gap.start() for line in lines[-2:] for gap in WORD_GAP.finditer(line)})
    bits, fewest = lower, len(spans(lower | gaps))
    while top > 0 and len(columns(bits | ink(lines[top - 1]), lower)) >= fewest:
        top -= 1
        bits |= ink(lines[top])
    return top, [end for _, end in columns(bits, lower)[:-1]]


def columns(bits: int, lower: int) -> list[Span]:
    """The spans of `bits`. A word with no values under it joins the word one space away."""
    found: list[Span] = []
    last_is_bare = False
    for start, end in spans(bits):
        bare = not lower >> start & (1 << end - start) - 1
        if found and start - found[-1][1] == 1 and (bare or last_is_bare):
            found[-1] = (found[-1][0], end)
            last_is_bare = last_is_bare and bare
        else:
            found.append((start, end))
            last_is_bare = bare
    return found


def cut(line: str, cuts: list[int]) -> list[str]:
    return [line[start:end].strip() for start, end in pairwise([0, *cuts, None])]


def needs_positions(lines: list[str]) -> bool:
    """Whether splitting at spaces gives uneven rows, while cutting by position works."""
    if any("\t" in line or len(line) > 2000 for line in lines):
        return False
    top, cuts = find_cuts(lines)
    rows = [row for row in split(lines[top:], "spaces") if row and row[0] not in REMARK]
    width = usual_width(rows)
    if all(len(row) == width for row in rows) or len(cuts) + 1 < max(2, width // 2):
        return False
    return buried_share([cut(line, cuts) for line in lines[top:]]) == 0


def with_tabs(top: int, cuts: list[int], line: str, row: int) -> str:
    if row <= top:
        return line
    if any(line[at : at + 1].strip() for at in cuts):
        raise Refusal("table_uneven", say("reading.not_lined_up", row=row))
    return "\t".join(cut(line, cuts)) + "\n"
