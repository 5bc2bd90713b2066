"""What a check found."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..messages import say

Verdict = Literal["right", "wrong", "unchecked"]


@dataclass(frozen=True)
class Place:
    """A line of the user's code, and the method that holds it or leads to it."""

    method: str
    method_line: int | None = None
    file: str | None = None
    line: int | None = None
    code: str = ""


@dataclass(frozen=True)
class Finding:
    """One slip. `kind` is a stable name for it; `fix` is a new line that was tried and passed."""

    kind: str
    message: str
    place: Place
    fix: str | None = None

    def describe(self, layer: str) -> str:
        place = self.place
        file = Path(place.file or "").name
        values = {"method": f"{layer}.{place.method}", "message": self.message}
        if not place.line:
            text = say("checker.finding", **values)
        elif file.removesuffix(".py").isdigit() or not file.endswith(".py"):  # A notebook's cell.
            text = say("checker.finding_at_line", line=place.line, **values)
        else:
            text = say("checker.finding_in_file", file=file, line=place.line, **values)
        if self.fix:
            return f"{text} " + say("checker.suggested_line", code=self.fix)
        if place.code and place.line != place.method_line:
            return f"{text} " + say("checker.faulty_line", code=place.code)
        return text


@dataclass(repr=False)
class Report:
    """The verdict on one layer. It is true only when that is `right`, so it can be asserted."""

    name: str
    verdict: Verdict
    summary: str
    findings: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self.verdict == "right"

    def __repr__(self) -> str:
        lines = [say(f"checker.verdict_{self.verdict}", layer=self.name, summary=self.summary)]
        lines += [finding.describe(self.name) for finding in self.findings + self.warnings]
        return "\n  ".join(lines)
