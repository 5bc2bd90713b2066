"""Every sentence that a user reads, by its id.

A language's catalogue is a folder of i18next JSON files. The id `tables.too_many_rows` is the key
`too_many_rows` of `tables.json`. `{{name}}` stands for a value, and `{{name, number}}` for one with
its thousands grouped. A sentence that varies with `count` has the keys `…_one` and `…_other`.
"""

import json
import re
from functools import cache
from pathlib import Path

ENGLISH = Path(__file__).parent / "en"
PLACEHOLDER = re.compile(r"\{\{(\w+)(, number)?\}\}")


@cache
def sentences(area: str) -> dict[str, str]:
    found: dict[str, str] = json.loads((ENGLISH / f"{area}.json").read_bytes())
    return found


def say(message_id: str, /, **values: object) -> str:
    area, _, key = message_id.partition(".")
    known = sentences(area)
    if key not in known:
        key += "_one" if values.get("count") == 1 else "_other"

    def filled(found: re.Match[str]) -> str:
        return format(values[found[1]], "," if found[2] else "")

    return PLACEHOLDER.sub(filled, known[key])


def page_sentences() -> dict[str, str]:
    """Those of the folder `page`, by id, which the page fills in as it draws."""
    return {
        f"{path.stem}.{key}": sentence
        for path in sorted(ENGLISH.glob("page/*.json"))
        for key, sentence in sentences(f"page/{path.stem}").items()
    }
