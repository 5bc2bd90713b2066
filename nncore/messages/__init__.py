"""Every sentence that a user reads, by its id.

A language's catalogue is a folder of i18next JSON files. The id `tables.too_many_rows` is the key
`too_many_rows` of `tables.json`. `{{name}}` stands for a value, and `{{name, number}}` for one with
its thousands grouped. A sentence that varies with `count` has the keys `…_one` and `…_other`, or
only the second in a language with no plural.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

CATALOGUES = Path(__file__).parent
ENGLISH = "en"
PLACEHOLDER = re.compile(r"\{\{(\w+)(, number)?\}\}")

LANGUAGE = ContextVar("language", default=ENGLISH)
"""It varies by request, so whatever is cached with a sentence in it is kept under this too."""


@cache
def languages() -> list[str]:
    """Their codes, with English first."""
    others = {path.parent.name for path in CATALOGUES.glob("*/*.json")} - {ENGLISH}
    return [ENGLISH, *sorted(others)]


@contextmanager
def speaking(language: str) -> Iterator[None]:
    before = LANGUAGE.set(language)
    try:
        yield
    finally:
        LANGUAGE.reset(before)


def entries(language: str, area: str) -> dict[str, str]:
    """One file of a catalogue, as it is written."""
    path = CATALOGUES / language / f"{area}.json"
    found: dict[str, str] = json.loads(path.read_bytes()) if path.is_file() else {}
    return found


@cache
def sentences_in(language: str, area: str) -> dict[str, str]:
    """What hasn't been translated yet is in English."""
    own = entries(language, area)
    english = entries(ENGLISH, area) if language != ENGLISH else {}
    lacking = (key for key in english if re.sub("_one$", "_other", key) not in own)
    return {key: english[key] for key in lacking} | own


def sentences(area: str) -> dict[str, str]:
    return sentences_in(LANGUAGE.get(), area)


def say(message_id: str, /, **values: object) -> str:
    area, _, key = message_id.partition(".")
    known = sentences(area)
    if key not in known:
        key += "_one" if values.get("count") == 1 and f"{key}_one" in known else "_other"

    def filled(found: re.Match[str]) -> str:
        return format(values[found[1]], "," if found[2] else "")

    return PLACEHOLDER.sub(filled, known[key])


def paragraph(*said: str | None) -> str:
    """Those sentences that aren't empty, in a row. A full-width stop brings its own space."""
    spaced = (each if each.endswith("。") else f"{each} " for each in said if each)
    return "".join(spaced).removesuffix(" ")


def listed(names: Sequence[object], most: int | None = None) -> str:
    """The first of them, with the language's comma between, and dots for the rest."""
    shown = [str(name) for name in names[:most]]
    return say("core.list_separator").join(shown + ["…"] * (len(shown) < len(names)))


def page_sentences() -> dict[str, str]:
    """Those of the folder `page`, by id, which the page fills in as it draws."""
    return {
        f"{path.stem}.{key}": sentence
        for path in sorted(CATALOGUES.glob(f"{ENGLISH}/page/*.json"))
        for key, sentence in sentences(f"page/{path.stem}").items()
    }
