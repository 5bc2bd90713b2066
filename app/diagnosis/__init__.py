"""What is wrong with a run, in words, with the evidence and a cure."""

from typing import Any

from ..errors import Halt
from ..jobs import Job
from ..lab import Lab
from ..metrics import measure
from ..overflow import update
from ..run import Run
from .case import Case
from .of_curves import bouncing, crawling, diverged, overfitting
from .of_layers import dead, identical, saturated, vanishing
from .past import Past

# Causes come before their effects, so the first finding's cure is the one to take.
CHECKS = (identical, diverged, dead, bouncing, saturated, vanishing, crawling, overfitting)


def overflows(lab: Lab) -> Job[bool]:
    """Whether the next update can't be taken."""
    before = lab.snapshot()
    try:
        yield from update(lab, 1)
    except Halt as halt:
        if halt.reason != "diverged":
            raise
        return True
    lab.restore(before)
    return False


def diagnose(run: Run, past: Past) -> Job[dict[str, Any]]:
    lab, findings = Lab.open(run), []
    try:
        metrics = yield from measure(lab, sample=True)
        case = Case(lab, past, metrics, (yield from overflows(lab)))
        for check in (diverged,) if case.overflows else CHECKS:
            case.shown = check.__name__ in past.showing
            if finding := check(case):
                findings.append(finding)
            yield
    except Halt:
        pass  # A user's own layer raised an error, which stepping reports at its line.
    return {"step": run.step, "findings": findings}
