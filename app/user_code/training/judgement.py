"""What is said of a program."""

from dataclasses import dataclass, field

from nncore.checker.report import Verdict

from .findings import Finding
from .fitting import Comparison
from .trial import Trial


@dataclass
class Judgement:
    verdict: Verdict
    summary: str
    findings: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)
    parameters: list[Finding] = field(default_factory=list)
    trains: bool = True
    """False if the file may be one of parts."""
    classes: set[str] = field(default_factory=set)
    """Those whose methods ran."""
    trial: Trial | None = None
    """The run that was judged."""
    comparison: Comparison | None = None


def unchecked(reason: str, trains: bool = True) -> Judgement:
    return Judgement("unchecked", reason, trains=trains)


def wrong(*findings: Finding, comparison: Comparison | None = None) -> Judgement:
    return Judgement("wrong", "", list(findings), comparison=comparison)
