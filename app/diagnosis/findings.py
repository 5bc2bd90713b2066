"""What a diagnosis says."""

from dataclasses import dataclass, replace
from typing import Any

from nncore import ACTIVATIONS
from nncore.messages import paragraph, say

from ..engine.open_run import OpenRun
from ..spec import by_path
from .past import Trial
from .suspects import spelled_out, usual_rate
from .symptoms import Symptom


@dataclass(frozen=True)
class Cure:
    """One new setting, by path, or none if it is enough to start again or to go back.

    It takes effect at step `back_to`, where 0 is a new start, or else at the present step.
    """

    label: str
    about: str
    settings: dict[str, Any]
    back_to: int | None = None
    kept_rate: float | None = None
    """The rate that it was tried at, if a new start would be suggested another."""


@dataclass(frozen=True)
class Finding:
    fault: str
    """The symptom."""
    cause: str | None
    """The path of the setting at fault, or `weights`. None if no single change cured the run."""
    title: str
    evidence: str
    meaning: str
    cure: Cure | None


def mistake_in_code(slip: str) -> Finding:
    """It comes before any other diagnosis, since a wrong gradient can look like any of them."""
    title, meaning = say("diagnosis.title_code"), say("diagnosis.meaning_code")
    return Finding("code", None, title, slip, meaning, None)


def cured(symptom: Symptom, opened: OpenRun, trial: Trial, loss: float) -> Finding:
    cause, value = next(iter(trial.settings.items()), ("weights", None))
    key = cause.rpartition(".")[2]
    # A rate or a penalty can be wrong in either direction.
    raised = key in ("lr", "l2") and value > by_path(opened.spec)[cause]
    kind = f"{key}_low" if raised else value if key == "layers" else key
    settings = spelled_out(opened.spec.net, trial.settings)
    way = {None: "go_on", 0: "restart"}.get(trial.back_to, "rewind")
    values = {"value": shown(cause, value), "loss": f"{loss:.2g}", "step": trial.back_to}
    result = say(
        "diagnosis.reached_earlier" if way == "rewind" else f"diagnosis.reaches_{kind}", **values
    )
    about = say(f"diagnosis.about_{way}" if trial.settings else "diagnosis.about_afresh", **values)
    label = say(f"diagnosis.cure_{way}_{kind}", **values)
    moves = way == "restart" and key != "lr" and usual_rate(opened, trial.settings) != opened.rate
    return Finding(
        fault=symptom.fault,
        cause=cause,
        title=say(f"diagnosis.title_{kind}"),
        evidence=paragraph(symptom.evidence, result),
        meaning=say(f"diagnosis.meaning_{kind}"),
        cure=Cure(label, about, settings, trial.back_to, opened.rate if moves else None),
    )


def shown(cause: str, value: Any) -> str:
    if cause == "net.activation":
        return ACTIVATIONS[value].__name__
    if cause == "net.init":
        return say(f"choices.label_init_{value}")
    return f"{value:g}" if isinstance(value, int | float) else ""


def uncured(symptom: Symptom, count: int, updates: int, fair: bool) -> Finding:
    """Only trials that were all run, and for long enough, can show that nothing cures."""
    result = say("diagnosis.no_cure", count=count, updates=updates)
    return Finding(
        fault=symptom.fault,
        cause=None,
        title=say(f"diagnosis.title_{symptom.fault}"),
        evidence=paragraph(symptom.evidence, result if fair else say("diagnosis.out_of_time")),
        meaning=say("diagnosis.meaning_uncured_ill" if fair else "diagnosis.meaning_out_of_time"),
        cure=None,
    )


def stopped_early(finding: Finding, step: int) -> Finding:
    """Overfitting that no setting cures can still be undone, by going back to the best weights."""
    label, about = say("diagnosis.cure_stop", step=step), say("diagnosis.about_stop")
    meaning = say("diagnosis.meaning_uncured_overfitting")
    return replace(finding, meaning=meaning, cure=Cure(label, about, {}, step))
