"""What is wrong with a run. Its curve says whether it looks ill, and trials name the cause."""

from typing_extensions import TypedDict

from ..data.user_source import user_source
from ..engine.metrics import measure
from ..engine.open_run import OpenRun
from ..engine.overflow import update
from ..engine.run import Run
from ..errors import Halt
from ..jobs import Job
from .causes import find_cause
from .findings import Finding, mistake_in_code
from .measurements import Measurements
from .past import Past, Trial
from .symptoms import symptom_of
from .trials import Trials


class Diagnosis(TypedDict):
    step: int
    findings: list[Finding]
    """One at most."""
    trials: list[Trial]
    """To be sent back in `past`."""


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
    opened, finding = OpenRun.open(run), None
    if opened.has_user_model and (slips := user_source().status()["slips"]):
        return {"step": run.step, "findings": [mistake_in_code(slips[0])], "trials": []}
    trials = Trials(opened, past.trials)
    try:
        metrics = yield from measure(opened, sample=True)
        measured = Measurements(opened, past, metrics, (yield from overflows(opened)))
        if symptom := symptom_of(measured):
            finding = yield from find_cause(measured, symptom, trials)
    except Halt:
        pass  # A user's own layer raised an error, which stepping reports at its line.
    findings = [finding] if finding else []
    return {"step": run.step, "findings": findings, "trials": trials.used or past.trials}
