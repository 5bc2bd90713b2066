"""What the Your code page is told about a run of the user's files."""

from typing import Any

from typing_extensions import TypedDict

from nncore.checker.report import Verdict


class Remark(TypedDict):
    """A finding, a note or an error. With no line, it is about the whole."""

    file: str | None
    cell: int | None
    line: int | None
    """In a notebook, it counts within the cell."""
    message: str
    fix: str | None


class CheckedPart(TypedDict):
    name: str
    verdict: Verdict
    summary: str
    findings: list[Remark]
    warnings: list[Remark]


class CheckedFile(CheckedPart):
    trained: list[str]
    """Each array that the program updates, with its shape."""
    layers: list[CheckedPart]
    notes: list[str]
    has_model: bool
    """Whether it has what might open in the full lab."""


class Output(TypedDict):
    text: str
    stopped: Remark | None
    """Where it was when its time ran out."""
    error: Remark | None
    out_of_memory: bool


def remark_of(finding: dict[str, Any]) -> Remark:
    return {
        "file": finding.get("file"),
        "cell": finding.get("cell"),
        "line": finding.get("line"),
        "message": finding["message"],
        "fix": finding.get("fix"),
    }


def part_of(name: str, report: dict[str, Any]) -> CheckedPart:
    return {
        "name": name,
        "verdict": report["verdict"],
        "summary": report["summary"],
        "findings": list(map(remark_of, report["findings"])),
        "warnings": list(map(remark_of, report["warnings"])),
    }


def checked_file(name: str, report: dict[str, Any], has_model: bool) -> CheckedFile:
    """`report` is what `check --json` prints."""
    trained = (f"{each['name']} {tuple(each['shape'])}" for each in report["parameters"])
    return {
        **part_of(name, report),
        "trained": list(dict.fromkeys(trained)),
        "layers": [part_of(each["name"], each) for each in report["layers"]],
        "notes": report["notes"],
        "has_model": has_model,
    }


def refused_file(name: str, reason: str) -> CheckedFile:
    return {
        **part_of(
            name, {"verdict": "unchecked", "summary": reason, "findings": [], "warnings": []}
        ),
        "trained": [],
        "layers": [],
        "notes": [],
        "has_model": False,
    }
