"""The spec in an address: `#net.hidden=8,8&train.lr=0.03`.

Keys with a dot belong to the spec; the page has the others. A list is written with commas, and
rows are parted by semicolons.
"""

from typing import Any
from urllib.parse import parse_qsl

from nncore.messages import say

from ..errors import Refusal
from ..schema import quoted
from ..wire import from_json
from . import Spec

LISTS = {"net.hidden", "net.layers", "net.frozen", "data.features"}
VERBATIM = "data.text"
ROWS = {"data.points", "data.x", "data.t"}


def read_link(fragment: str) -> dict[str, dict[str, Any]]:
    """The keys of the spec that `fragment` sets, with their proper types."""
    asked: dict[str, dict[str, Any]] = {}
    # A plus in 1e+3 is a plus, not a space.
    pairs = parse_qsl(fragment.removeprefix("#").replace("+", "%2B"), keep_blank_values=True)
    for path, text in pairs:
        section, dot, key = path.partition(".")
        if dot:
            asked.setdefault(section, {})[key] = (
                text if path == VERBATIM else read_value(path, text.strip())
            )
    spec = Spec.read(asked, strict=False)
    return {
        section: {key: getattr(getattr(spec, section), key) for key in keys}
        for section, keys in asked.items()
    }


def read_value(path: str, text: str) -> object:
    try:
        if text.startswith(("[", "{")):
            return from_json(text)
        if path in ROWS:
            rows = [[float(cell) for cell in row.split(",")] for row in text.split(";") if row]
            return rows[0] if path == "data.t" and rows and ";" not in text else rows
    except ValueError:
        message = say("requests.bad_rows_in_address", key=quoted(path), value=quoted(text))
        raise Refusal("invalid", message) from None
    if path in LISTS or (path == "net.activation" and "," in text):
        return [item.strip() for item in text.split(",") if item.strip()]
    return text
