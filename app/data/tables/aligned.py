"""Tables that are lined up by position, where a cell may be blank or hold a space."""

import re
from itertools import pairwise

from ...errors import Refusal
from .separators import buried_share, split, usual_width

Span = tuple[int, int]
WORD_GAP = re.compile(r"(?<=[^\W\d]) (?=[^\W\d])")


def ink(line: str) -> int:
    """Bit i is set where the line has a character at position i."""
    return int("0" + "".join("0" if each.isspace() else "1" for each in reversed(line)), 2)


def spans(bits: int) -> list[Span]:
    edges = [i for i in range(bits.bit_length() + 1) if (bits ^ bits << 1) >> i & 1]
    return list(zip(edges[::2], edges[1::2], strict=True))


def word_gaps(lines: list[str]) -> int:
    """Bits for the single spaces that have a letter on each side."""
    return sum({1 << gap.start() for line in lines for gap in WORD_GAP.finditer(line)})


def find_cuts(lines: list[str]) -> tuple[int, list[int]]:
    """The table's first line, and the blank positions between its columns.

    The lower lines show the columns. The table reaches up for as long as they stay apart.
    """
    top = len(lines) // 2
    lower = 0
    for line in lines[top:]:
        lower |= ink(line)
    # The space in "New York" is a gap in every line, until a heading above it closes the gap.
    fewest = len(spans(lower | word_gaps(lines[-2:])))
    bits = lower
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
    rows = [row for row in split(lines[top:], "spaces") if row]
    width = usual_width(rows)
    if all(len(row) == width for row in rows) or len(cuts) + 1 < max(2, width // 2):
        return False
    return buried_share([cut(line, cuts) for line in lines[top:]]) == 0


def with_tabs(text: str, head: list[str]) -> str:
    """The same lines, with a tab between the columns."""
    top, cuts = find_cuts([line[:2000] for line in head])
    lines = text.split("\n")
    for index in range(top, len(lines)):
        line = lines[index]
        if any(line[at : at + 1].strip() for at in cuts):
            raise Refusal(
                "table_uneven",
                f"Row {index + 1:,} isn't lined up with the columns above it. "
                "Line it up, or save the table with commas between the cells.",
            )
        lines[index] = "\t".join(cut(line, cuts))
    return "\n".join(lines)
