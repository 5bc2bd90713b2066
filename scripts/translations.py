"""Lists what each translation lacks, and what is out of date.

`python -m scripts.translations --accept` then records that each has been brought up to date. The
record is a digest of every English sentence, as it was when it was last translated.
"""

import argparse
import hashlib
import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from backprop_lab.folders import folder
from backprop_lab.lessons.translation import area_of, reworded
from nncore.messages import CATALOGUES, ENGLISH, entries, languages

RECORDS = Path(__file__).parents[1] / "tests" / "translated"
VALUE = re.compile(r"\{[{%].*?[}%]\}", re.DOTALL)

Sentences = dict[str, str]


def catalogue(language: str) -> Sentences:
    top = CATALOGUES / language
    areas = (path.relative_to(top).with_suffix("").as_posix() for path in top.rglob("*.json"))
    return {
        f"{area}.{key}": text for area in areas for key, text in entries(language, area).items()
    }


def english() -> Sentences:
    """The catalogue, and the words in the lessons' own files."""
    found = catalogue(ENGLISH)
    for path in (folder("templates") / "lessons").glob("*.toml"):

        def note(key: str, text: str, area: str = area_of(path.stem)) -> str:
            return found.setdefault(f"{area}.{key}", text)

        reworded(tomllib.loads(path.read_text("utf-8")), note)
    return found


def digest(sentence: str) -> str:
    return hashlib.sha256(" ".join(sentence.split()).encode()).hexdigest()[:8]


def values_in(sentence: str) -> set[str]:
    return {"".join(value.split()) for value in VALUE.findall(sentence)}


def faults(source: Sentences, translation: Sentences, record: Sentences) -> Iterator[str]:
    for key in sorted(source | translation):
        if key not in source:
            yield f"{key}: English has no such entry"
        elif key not in translation:
            if re.sub("_one$", "_other", key) not in translation:
                yield f"{key}: missing"
        elif differing := values_in(source[key]) ^ values_in(translation[key]):
            yield f"{key}: only one side has {', '.join(sorted(differing))}"
        elif record.get(key) != digest(source[key]):
            yield f"{key}: {'stale' if key in record else 'new'}. Check it, then use --accept"


def faults_of(language: str) -> list[str]:
    path = RECORDS / f"{language}.json"
    record = json.loads(path.read_bytes()) if path.is_file() else {}
    return list(faults(english(), catalogue(language), record))


def accept(language: str) -> None:
    source = english()
    record = {key: digest(source[key]) for key in sorted(source.keys() & catalogue(language))}
    RECORDS.mkdir(exist_ok=True)
    (RECORDS / f"{language}.json").write_text(json.dumps(record, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--accept", action="store_true")
    accepting = parser.parse_args().accept
    for each in languages()[1:]:
        if accepting:
            accept(each)
        for fault in faults_of(each):
            print(each, fault)
