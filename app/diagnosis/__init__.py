"""What is wrong with a run, in words, with the evidence and a cure."""

from typing_extensions import TypedDict

from ..engine.metrics import measure
from ..engine.open_run import OpenRun
from ..engine.overflow import update
from ..engine.run import Run
from ..errors import Halt
from ..jobs import Job
from .findings import Finding
from .measurements import Measurements
from .of_curves import bouncing, crawling, diverged, overfitting
from .of_layers import dead, identical, saturated, vanishing
from .past import Past

# Causes come before their effects, so the first finding's cure is the one to take.
CHECKS = (identical, diverged, dead, bouncing, saturated, vanishing, crawling, overfitting)


class Diagnosis(TypedDict):
    step: int
    findings: list[Finding]


def overflows(opened: OpenRun) -> Job[bool]:
    """Whether the next update can't be taken."""
    before = opened.snapshot()
    try:
        yield from update(opened, 1)
    except Halt as halt:
        if halt.reason != "diverged":
            raise
        return True
    opened.restore(before)
    return False


def diagnose(run: Run, past: Past) -> Job[Diagnosis]:
    opened, findings = OpenRun.open(run), []
    try:
        metrics = yield from measure(opened, sample=True)
        measured = Measurements(opened, past, metrics, (yield from overflows(opened)))
        for check in (diverged,) if measured.overflows else CHECKS:
            measured.shown = check.__name__ in past.showing
            if finding := check(measured):
                findings.append(finding)
            yield
    except Halt:
        pass  # A user's own layer raised an error, which stepping reports at its line.
    return {"step": run.step, "findings": findings}
