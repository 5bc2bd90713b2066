"""`backprop-lab check`."""

import json
import subprocess
import sys
import textwrap
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from nncore.messages import say

from ..errors import Refusal

MOST_SECONDS = 180
COLOURS = {"right": "green", "wrong": "red", "unchecked": "yellow"}


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE.py", help="A file of layer classes.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Check the layers in a file. Exits 1 if one is wrong, and names it."""
    reply = check_apart(file)
    if "error" in reply:
        raise Refusal(**reply["error"])
    if as_json:
        print(json.dumps(reply, indent=2))
    else:
        print_reply(reply)
    raise typer.Exit(any(layer["verdict"] == "wrong" for layer in reply["layers"]))


def check_apart(file: Path) -> dict[str, Any]:
    """Runs the user's code in another process, which has no keyboard and no screen."""
    with TemporaryDirectory() as folder:
        reply, errors = Path(folder, "reply.json"), Path(folder, "errors.txt")
        command = [
            sys.executable,
            "-P",
            "-m",
            "backprop_lab.cli.check_process",
            str(file),
            str(reply),
        ]
        nothing = subprocess.DEVNULL
        try:
            with errors.open("wb") as log:
                subprocess.run(
                    command, stdin=nothing, stdout=nothing, stderr=log, timeout=MOST_SECONDS
                )
        except subprocess.TimeoutExpired:
            errors.write_text(say("commands.check_stopped", seconds=MOST_SECONDS), "utf-8")
        if reply.exists():
            return dict(json.loads(reply.read_text()))
        last_words = errors.read_text("utf-8", errors="replace").strip().rpartition("\n")[2]
    message = say("commands.check_ended_early", file=file)
    return Refusal("cannot_load", f"{message} {last_words}".strip()).reply()


def print_wrapped(text: str, indent: int) -> None:
    margin = " " * indent
    print(textwrap.fill(text, 100, initial_indent=margin, subsequent_indent=margin))


def heading_of(layer: str, finding: dict[str, Any]) -> str:
    method, place = f"{layer}.{finding['method']}", f"{finding['file']}:{finding['line']}"
    if not finding["line"]:
        return method
    if finding["line"] == finding["method_line"]:
        return say("commands.finding_at", method=method, place=place)
    return say("commands.finding_within", method=method, place=place, line=finding["method_line"])


def print_finding(heading: str, finding: dict[str, Any]) -> None:
    typer.secho(f"    {heading}", bold=True)
    print_wrapped(finding["message"], 6)
    if finding["code"]:
        typer.secho(f"      {finding['line']:>4} | {finding['code']}", fg="cyan")
    if finding["fix"]:
        typer.secho(f"      {say('commands.try'):>4} | {finding['fix']}", fg="green")


def print_reply(reply: dict[str, Any]) -> None:
    for layer in reply["layers"]:
        verdict = say(f"commands.verdict_{layer['verdict']}")
        typer.echo(f"{layer['name']}: {typer.style(verdict, COLOURS[layer['verdict']], bold=True)}")
        if layer["summary"]:
            print_wrapped(layer["summary"], 4)
        for finding in layer["findings"]:
            print_finding(heading_of(layer["name"], finding), finding)
        for finding in layer["warnings"]:
            print_finding(say("commands.note", note=heading_of(layer["name"], finding)), finding)
    for note in reply["notes"]:
        print_wrapped(say("commands.check_went_on", fault=note), 0)
    counts = Counter(layer["verdict"] for layer in reply["layers"])
    tally = (say(f"commands.tally_{each}", layers=counts[each]) for each in COLOURS if counts[each])
    print(f"\n{', '.join(tally)}.")
