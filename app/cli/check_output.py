"""What `check` prints: all about one file, or a row for each of several."""

import csv
import re
import sys
import textwrap
from collections import Counter
from typing import Any

import typer

from nncore.messages import say

COLOURS = {"right": "green", "wrong": "red", "unchecked": "yellow"}
COLUMNS = ("file", "verdict", "in_file", "cell", "line", "kind", "message", "code", "fix")

Reply = dict[str, Any]


def printable(text: str) -> str:
    """A file's own text must not steer the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def readable(message: str) -> str:
    """The catalogue marks code with backticks, for the page."""
    return re.sub(r"`([^`]*)`", r'"\1"', printable(message))


def print_wrapped(text: str, indent: int) -> None:
    margin = " " * indent
    print(textwrap.fill(readable(text), 100, initial_indent=margin, subsequent_indent=margin))


def place_of(finding: Reply) -> str:
    if "cell" in finding:
        return say("programs.line_of_cell", **finding)
    return f"{finding['file']}:{finding['line']}"


def heading_of(finding: Reply, layer: str | None) -> str:
    if layer is None:
        return place_of(finding)
    method = layer if layer == finding["method"] else f"{layer}.{finding['method']}"
    if not finding["line"]:
        return method
    if finding["line"] == finding["method_line"]:
        return say("commands.finding_at", method=method, place=place_of(finding))
    line = finding["method_line"]
    return say("commands.finding_within", method=method, place=place_of(finding), line=line)


def print_findings(report: Reply, layer: str | None = None) -> None:
    for finding in report["findings"] + report["warnings"]:
        heading = heading_of(finding, layer)
        heading = heading if finding in report["findings"] else say("commands.note", note=heading)
        typer.secho(printable(f"    {heading}"), bold=True)
        print_wrapped(finding["message"], 6)
        if finding["code"]:
            typer.secho(printable(f"      {finding['line']:>4} | {finding['code']}"), fg="cyan")
        if finding["fix"]:
            typer.secho(printable(f"      {say('commands.try'):>4} | {finding['fix']}"), fg="green")


def coloured(verdict: str, width: int = 0) -> str:
    return typer.style(say(f"commands.verdict_{verdict}").ljust(width), COLOURS[verdict], bold=True)


def print_verdict(name: str, report: Reply) -> None:
    typer.echo(f"{printable(name)}: {coloured(report['verdict'])}")
    if report["summary"]:
        print_wrapped(report["summary"], 4)


def tally(reports: list[Reply]) -> str:
    counts = Counter(each["verdict"] for each in reports)
    said = (say(f"commands.tally_{each}", layers=counts[each]) for each in COLOURS if counts[each])
    return say("commands.counts", counts=say("commands.between_counts").join(said))


def print_tally(reports: list[Reply]) -> None:
    print(f"\n{tally(reports)}")


def print_file(reply: Reply) -> None:
    from_layers = [finding for layer in reply["layers"] for finding in layer["findings"]]
    if reply["parameters"] or reply["summary"] or reply["findings"] != from_layers:
        print_verdict(reply["file"], reply)
        if reply["verdict"] == "right":
            names = (f"{each['name']} {tuple(each['shape'])}" for each in reply["parameters"])
            print_wrapped(say("programs.trained", names=", ".join(dict.fromkeys(names))), 4)
        print_findings(reply)
        for layer in reply["layers"]:
            print_findings(layer, layer["name"])
        return
    for layer in reply["layers"]:
        print_verdict(layer["name"], layer)
        print_findings(layer, layer["name"])
    for note in reply["notes"]:
        print_wrapped(say("commands.check_went_on", fault=note), 0)
    print_tally(reply["layers"])


def gist_of(reply: Reply) -> str:
    """The root cause, or the reason, or how its layers did."""
    if reply["findings"]:
        return str(reply["findings"][0]["message"])
    reasons = (f"{each['name']}: {each['summary']}" for each in reply["layers"])
    return reply["summary"] or (
        tally(reply["layers"]) if reply["verdict"] == "right" else next(reasons, "")
    )


def print_row(reply: Reply, width: int) -> None:
    places = [f"{place_of(each)}:" for each in reply["findings"][:1] if each["line"]]
    gist = " ".join(readable(" ".join([*places, gist_of(reply)])).split())
    typer.echo(f"{printable(reply['file']):{width}}  {coloured(reply['verdict'], 9)}  {gist}")


def print_csv(replies: list[Reply]) -> None:
    from ..export.csv_files import as_text

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(COLUMNS)
    for reply in replies:
        first: Reply = next(iter(reply["findings"]), {})
        row = first | reply | {"in_file": first.get("file"), "message": readable(gist_of(reply))}
        writer.writerow(as_text(printable(str(row.get(key) or ""))) for key in COLUMNS)
