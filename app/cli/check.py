"""`backprop-lab check`."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, Any

import typer

from nncore.messages import say

from ..errors import Refusal
from .check_output import print_csv, print_file, print_row, print_tally, readable

MOST_SECONDS, MOST_AT_ONCE = 60, 4
STATUSES = {"wrong": 1, "right": 0, "unchecked": 2}
"""Several files together have the first of these verdicts that any has."""
NOT_HANDED_IN = {"__pycache__", "__MACOSX", "site-packages", "node_modules"}
NO_SCREEN = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "MPLBACKEND": "Agg", "SDL_VIDEODRIVER": "dummy"}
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
) -> None:
    """Check the gradients of programs or of layers. Exits 1 if wrong, and 2 if unchecked."""
    if as_json and as_csv:
        raise Refusal("invalid", say("commands.json_or_csv"))
    files = list(dict.fromkeys(file for path in paths for file in files_in(path)))
    if not files:
        raise Refusal("no_file", say("commands.no_files", folder=paths[0]))
    alone, replies = files == paths and len(files) == 1, []
    pool = ThreadPoolExecutor(min(MOST_AT_ONCE, os.cpu_count() or 1))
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
    """Runs the user's code in another process, which has no keyboard and no screen."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", "backprop_lab.cli.check_process", str(file)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | NO_SCREEN,
            timeout=MOST_SECONDS,
        )
        reply: dict[str, Any] = json.loads(done.stdout)
    except subprocess.TimeoutExpired:
        message = say("commands.check_stopped", file=file, seconds=MOST_SECONDS)
        reply = Refusal("cannot_load", message).reply()
    except ValueError:
        cause = signal.strsignal(-done.returncode) if done.returncode < 0 else done.returncode
        reply = Refusal(
            "cannot_load", say("commands.check_ended_early", file=file, cause=cause)
        ).reply()
    summary = {"summary": reply["error"]["message"]} if "error" in reply else {}
    return {"file": str(file)} | NOTHING_FOUND | reply | summary
