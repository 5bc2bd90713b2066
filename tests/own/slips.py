"""Plants single-operator slips in a program's text."""

import re

SWAPS = [
    (" + ", " - "), (" - ", " + "), (" * ", " / "), (" * ", " + "), (" / ", " * "),
    (" += ", " -= "), (" -= ", " += "), (" += ", " = "), (r".T", ""), ("**2", "*2"),
]  # fmt: skip


def slips_in(text, lines):
    """Each slip's line, and the program with it."""
    rows = text.split("\n")
    for line in lines:
        row = rows[line - 1]
        for old, new in SWAPS:
            for found in re.finditer(re.escape(old), row):
                slipped = row[: found.start()] + new + row[found.end() :]
                yield line, "\n".join([*rows[: line - 1], slipped, *rows[line:]])
