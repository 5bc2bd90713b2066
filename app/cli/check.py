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
STATUSES = {"right": 0, "wrong": 1, "unchecked": 2}
COLOURS = {"right": "green", "wrong": "red", "unchecked": "yellow"}


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .py or .ipynb file.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Check a program's gradients, or a file's layers. Exits 1 if wrong, and 2 if unchecked."""
    reply = check_apart(file)
    if "error" in reply and as_json:
        print(json.dumps(reply | {"verdict": "unchecked", "findings": [], "layers": []}))
        print(reply["error"]["message"], file=sys.stderr)
        raise typer.Exit(STATUSES["unchecked"])
    if "error" in reply:
        raise Refusal(**reply["error"])
    if as_json:
        print(json.dumps(reply, indent=2))
    elif reply["parameters"] or reply["summary"] or not reply["layers"]:
        print_program(reply)
    else:
        print_layers(reply)
    raise typer.Exit(STATUSES[reply["verdict"]])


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
        if reply.exists() and reply.stat().st_size:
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


def print_verdict(name: str, verdict: str) -> None:
    word = say(f"commands.verdict_{verdict}")
    typer.echo(f"{name}: {typer.style(word, COLOURS[verdict], bold=True)}")


def place_of(finding: dict[str, Any]) -> str:
    if "cell" in finding:
        return say("programs.line_of_cell", **finding)
    return f"{finding['file']}:{finding['line']}"


def print_program(reply: dict[str, Any]) -> None:
    print_verdict(reply["file"], reply["verdict"])
    if reply["summary"]:
        print_wrapped(reply["summary"], 4)
    if reply["verdict"] == "right":
        names = (f"{each['name']} {tuple(each['shape'])}" for each in reply["parameters"])
        print_wrapped(say("programs.trained", names=", ".join(dict.fromkeys(names))), 4)
    for finding in reply["findings"]:
        print_finding(place_of(finding), finding)
    for finding in reply["warnings"]:
        print_finding(say("commands.note", note=place_of(finding)), finding)
    for layer in reply["layers"]:
        for finding in layer["warnings"]:
            print_finding(say("commands.note", note=heading_of(layer["name"], finding)), finding)


def print_layers(reply: dict[str, Any]) -> None:
    for layer in reply["layers"]:
        print_verdict(layer["name"], layer["verdict"])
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
