"""The licences of all that the site carries, as one text."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from . import editor
from .files import NODE_MODULES, PACKAGES, ROOT

NPM = ["fflate", "plotly.js-cartesian-dist-min"]
LICENCE_FILE = re.compile("licen[cs]e|copying|notice", re.IGNORECASE)
# Pyodide's package has no licence files, for itself or for what is compiled into it.
RUNTIME = [
    ("Pyodide, unchanged; its source is at github.com/pyodide/pyodide", "its authors", "MPL-2.0"),
    ("Python", "Python Software Foundation", "Python-2.0"),
    ("Emscripten", "its authors", "MIT"),
    ("musl", "Rich Felker and others", "MIT"),
    ("libc++", "the LLVM Project", "Apache-2.0"),
    ("hiwire", "Hood Chatham", "MPL-2.0"),
    ("libffi", "Anthony Green, Red Hat, Inc. and others", "MIT"),
    ("Expat", "Thai Open Source Software Center Ltd, Clark Cooper and Expat's maintainers", "MIT"),
    ("HACL*", "INRIA, CMU, Microsoft Corporation and HACL*'s contributors", "MIT"),
    ("mpdecimal", "Stefan Krah", "BSD-2-Clause"),
    ("zlib", "Jean-loup Gailly and Mark Adler", "Zlib"),
    ("bzip2", "Julian R Seward", "bzip2-1.0.6"),
    ("Zstandard", "Meta Platforms, Inc. and affiliates", "BSD-3-Clause"),
]
Section = tuple[str, str]


def shipped(title: str, folder: Path, pattern: str) -> Iterator[Section]:
    """The licence files that a package came with."""
    paths = [path for path in sorted(folder.glob(pattern)) if LICENCE_FILE.match(path.name)]
    if not (files := [path for path in paths if path.is_file()]):
        raise SystemExit(f"{folder} has no licence, so the site can't carry it.")
    for path in files:
        yield f"{title}: {path.relative_to(folder).as_posix()}", path.read_text("utf-8")


def compiled_in() -> Iterator[tuple[str, str, str]]:
    """What came with no licence file: its name, its authors, and its licence as SPDX names it."""
    yield from RUNTIME
    for path in sorted(PACKAGES.glob("*.dist-info/sboms/*.cyclonedx.json")):
        for crate in json.loads(path.read_bytes())["components"]:
            terms = " AND ".join(each["expression"] for each in crate["licenses"])
            yield f"{crate['name']} {crate['version']}", crate.get("author", "its authors"), terms


def sections() -> Iterator[Section]:
    yield from shipped("Backprop Lab", ROOT, "*")
    yield "Its data sets", (ROOT / "nncore" / "data" / "README.md").read_text("utf-8")
    for name in [*NPM, *editor.bundle().packages]:
        yield from shipped(name, NODE_MODULES / name, "*")
    for folder in sorted(PACKAGES.glob("*.dist-info")):
        yield from shipped(folder.stem, folder, "**/*")
    parts = list(dict.fromkeys(compiled_in()))
    lines = (f"{name}. Copyright {authors}. {terms}." for name, authors, terms in parts)
    yield "Compiled into Pyodide and its packages, under the licences below", "\n".join(lines)
    for name in sorted({name for *_, terms in parts for name in re.findall(r"[\w.-]+", terms)}):
        path = NODE_MODULES / "spdx-license-list" / "licenses" / f"{name}.json"
        if path.is_file():  # The other words are AND, OR and the like.
            yield name, json.loads(path.read_bytes())["licenseText"]


def text() -> bytes:
    """It begins with a byte order mark, since hosts seldom say that a text is in UTF-8."""
    rule = "=" * 80
    whole = "\n\n".join(f"{rule}\n{title}\n{rule}\n\n{body.strip()}" for title, body in sections())
    return whole.encode("utf-8-sig")
