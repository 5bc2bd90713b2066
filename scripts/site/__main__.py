"""Writes the site: index.html, the service worker, and a folder named for this release."""

import argparse
import base64
import hashlib
import json
import shutil
from pathlib import Path

from backprop_lab.lessons import rehearse
from backprop_lab.lessons.library import files_in

from . import licences, page, python
from .files import ROOT, Files

MARK = "offline.js"


def digest(content: bytes) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(content).digest()).decode()


def release_name(files: Files) -> str:
    hashes = json.dumps({path: digest(content) for path, content in files.items()}, sort_keys=True)
    return hashlib.sha256(hashes.encode()).hexdigest()[:12]


def assembled(files: Files, recorded: python.Recorded) -> Files:
    """`files` in their release's folder, with the pages and the service worker that lead there."""
    folder = release_name(files | page.pages(recorded, "")) + "/"
    inside = files | page.pages(recorded, folder)
    index = inside.pop("index.html")
    site = {folder + path: content for path, content in inside.items()}
    hashes = {"./": ""} | {path: digest(content) for path, content in site.items()}
    release = json.dumps({"folder": folder, "hashes": hashes})
    worker = f"self.RELEASE = {release};\n".encode() + files["static/site/offline-cache.js"]
    return site | {"index.html": index, "licences.txt": licences.text(), MARK: worker}


def check_lessons(folder: Path) -> None:
    """On a site, a teacher would learn of a mistake only from their class."""
    if not (paths := files_in(folder).values()):
        raise SystemExit(f"{folder} is not a folder of lessons: it has no .toml file.")
    if mistakes := [problem for path in paths for problem in rehearse(path)]:
        raise SystemExit("\n".join(mistakes))


def write(site: Files, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for path, content in site.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=Path, help="a folder of your own lessons")
    parser.add_argument("--to", type=Path, default=ROOT / "site", help="it is replaced whole")
    options = parser.parse_args()
    if any(options.to.glob("*")) and not (options.to / MARK).is_file():
        raise SystemExit(f"{options.to} holds something other than a site. Move it away first.")
    if options.lessons:
        check_lessons(options.lessons)
    packs, recorded = python.build(options.lessons)
    site = assembled(page.files() | packs, recorded)
    write(site, options.to)
    print(f"{options.to}: {len(site)} files, {sum(map(len, site.values())) / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
