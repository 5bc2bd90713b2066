"""`backprop-lab check`."""

import json
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, Any

import typer

from nncore.messages import ENGLISH, LANGUAGE, languages, say

from ..errors import Refusal
from .check_output import print_csv, print_file, print_row, print_tally, readable
from .confined import Confined
from .timeout import within

MOST_AT_ONCE = 4
STATUSES = {"wrong": 1, "right": 0, "unchecked": 2}
"""Several files together have the first of these verdicts that any has."""
NOT_HANDED_IN = {"__pycache__", "__MACOSX", "site-packages", "node_modules"}
NOTHING_FOUND: dict[str, Any] = {"verdict": "unchecked", "summary": ""} | {
    key: [] for key in ("findings", "warnings", "parameters", "layers", "notes")
}


def check(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help=".py or .ipynb files, or folders of them."),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a row for each file.")] = False,
    lang: Annotated[str, typer.Option(help="The report's language, such as zh.")] = ENGLISH,
) -> None:
    """Check the gradients of programs or of layers. Exits 1 if wrong, and 2 if unchecked."""
    if lang not in languages():
        raise Refusal("invalid", say("user_code.no_language", known=", ".join(languages())))
    LANGUAGE.set(lang)
    if as_json and as_csv:
        raise Refusal("invalid", say("commands.json_or_csv"))
    files = list(dict.fromkeys(file for path in paths for file in files_in(path)))
    if not files:
        raise Refusal("no_file", say("commands.no_files", folder=paths[0]))
    alone, replies = files == paths and len(files) == 1, []
    pool = ThreadPoolExecutor(
        min(MOST_AT_ONCE, os.cpu_count() or 1), initializer=LANGUAGE.set, initargs=(lang,)
    )
    try:
        for reply in pool.map(check_apart, files):
            replies.append(reply)
            if not (alone or as_json or as_csv):
                print_row(reply, width=max(len(str(file)) for file in files))
    finally:
        pool.shutdown(cancel_futures=True)
    verdict = next(each for each in STATUSES if any(reply["verdict"] == each for reply in replies))
    if as_csv:
        print_csv(replies)
    elif as_json:
        print(json.dumps(replies[0] if alone else {"verdict": verdict, "files": replies}, indent=2))
    elif not alone:
        print_tally(replies)
    elif "error" not in replies[0]:
        print_file(replies[0])
    if alone and "error" in replies[0]:
        print(readable(replies[0]["error"]["message"]), file=sys.stderr)
    raise typer.Exit(STATUSES[verdict])


def files_in(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(
            each for each in folders if each[0] != "." and each not in NOT_HANDED_IN
        )
        if "pyvenv.cfg" in names:
            folders.clear()
        handed_in = (each for each in sorted(names) if not each.startswith((".", "__init__.")))
        yield from (Path(folder, each) for each in handed_in if each.endswith((".py", ".ipynb")))


def check_apart(file: Path) -> dict[str, Any]:
    process = Confined("backprop_lab.user_code.checking", file)
    try:
        reply = process.call("check_file", within)
    except Refusal as refusal:
        reply = refusal.reply() | {"summary": refusal.message}
    finally:
        process.close()
    return {"file": str(file)} | NOTHING_FOUND | dict(reply)
