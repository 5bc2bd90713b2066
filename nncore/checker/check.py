"""Works out how to build and feed a layer, and gives the verdict."""

import inspect
import io
import re
import warnings
from collections.abc import Iterable
from contextlib import redirect_stdout
from typing import Any, Protocol

import numpy as np

from ..messages import say
from .builders import (
    Builder,
    builder_for_instance,
    builders_for_class,
    constructor_names,
    repeatable,
)
from .causes import LOST_AXIS, explain_crash
from .inputs import Case, cases_for, given_case
from .places import place_in
from .randomness import seeded
from .report import Finding, Report
from .spelling import method_name, misspellings
from .subject import Crash, Inputs, Subject, required
from .trial import run_trial

CRASHES = {"exception", "shape", "transpose"}


class NoOutput(Exception):
    """The method of this name returned None."""


def check_layer(layer: Any, *inputs: Any) -> Report:
    """Checks a layer, given as a class or as an instance, which is left unchanged.

    A class is built for you if it takes `()`, `(W)` or `(W, b)`. `inputs` are the arguments
    of `forward`; leave them out unless the report asks for them. In a test:

        assert check_layer(Affine)
    """
    cls = layer if isinstance(layer, type) else type(layer)
    quiet = redirect_stdout(io.StringIO())
    with seeded(0), quiet, np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        try:
            report = examine(layer, cls, inputs)
        except Crash as crash:
            report = Report(
                cls.__name__, "wrong", say("checker.raises"), [explain_crash(cls, crash)]
            )
        except NoOutput as silent:
            message = say("checker.forward_returns_nothing")
            finding = Finding("no_return", message, place_in(cls, str(silent)))
            report = Report(cls.__name__, "wrong", say("checker.no_output"), [finding])
        except Exception as error:  # Such as a layer of tensors, which NumPy can't compare.
            summary = say("checker.could_not_examine", error=f"{type(error).__name__}: {error}")
            report = Report(cls.__name__, "unchecked", summary)
    if typos := misspellings(cls):
        summary = "" if report.verdict == "unchecked" else report.summary
        return Report(report.name, "wrong", summary, typos + report.findings, report.warnings)
    return report


def examine(layer: Any, cls: type, inputs: Inputs) -> Report:
    name = cls.__name__
    if method_name(cls, "forward") is None:
        return Report(name, "unchecked", say("checker.no_forward"))
    if inspect.isabstract(cls) or Protocol in cls.__bases__:
        return Report(name, "unchecked", say("checker.base_class"))
    builders = builders_for_class(cls) if layer is cls else [builder_for_instance(layer)]
    crashes: list[Crash] = []
    for build in builders:
        if cases := usable_cases(build, inputs, crashes):
            report = best_report(repeatable(build), cases)
            if report.findings and build.alternative:
                other_cases = usable_cases(build.alternative, inputs, [])
                return (other_cases and best_report(build.alternative, other_cases)) or report
            return report
    if method_name(cls, "backward") is None and not any(map(is_a_typo, crashes)):
        return Report(name, "unchecked", say("checker.forward_only"))
    return report_on_unrunnable(cls, builders, crashes, bool(inputs))


def usable_cases(build: Builder, inputs: Inputs, crashes: list[Crash]) -> list[Case]:
    """The cases that `forward` accepts. What the others raise is added to `crashes`."""
    try:
        subject = build()
    except Crash as crash:
        crashes.append(crash)
        return []
    usable = []
    for case in [given_case(subject.reordered(inputs))] if inputs else cases_for(subject):
        try:
            out = build().forward(case.first)
        except Crash as crash:
            if len(case.first) == 1 and not subject.params and LOST_AXIS.search(str(crash)):
                raise
            crashes.append(crash)
            continue
        if out is None and not subject.cls.__subclasses__():
            raise NoOutput(subject.forward_name)
        if is_checkable(subject, case, out):
            usable.append(case)
            if np.ndim(out) > 0 or len(usable) == 4:
                break
    return usable


def is_checkable(subject: Subject, case: Case, out: Any) -> bool:
    if not isinstance(out, np.ndarray | np.number | float | int) or not np.isfinite(out).all():
        return False
    if np.ndim(out) == 0:
        return True
    # An array of losses, with no `dout` to weigh them, could stand for its sum or its mean.
    backward = subject.backward
    return not case.has_targets and (
        len(case.first) == 1 or not backward or bool(required(backward))
    )


def crashed(report: Report) -> bool:
    return any(finding.kind in CRASHES for finding in report.findings)


def best_report(build: Builder, cases: list[Case]) -> Report:
    """A loss needs to take only one form of target, but must be right for each that it takes."""
    first = run_trial(build, cases[0])
    others: Iterable[Report] = (run_trial(build, case) for case in cases[1:])
    if crashed(first):
        return next((report for report in others if not crashed(report)), first)
    if first and len(cases) > 1:
        losses = [build().forward(case.first) for case in cases[:2]]
        if np.isclose(*losses) and not crashed(twin := next(iter(others))) and twin.findings:
            return twin
    return first


def is_a_typo(crash: Crash) -> bool:
    """An error that no other input would cure."""
    if isinstance(crash.error, AttributeError):
        return not isinstance(crash.error.obj, np.ndarray)
    lacks_self = crash.method != "__init__" and re.search(r"takes \d+ positional", str(crash))
    return isinstance(crash.error, NameError) or bool(lacks_self)


def report_on_unrunnable(
    cls: type, builders: list[Builder], crashes: list[Crash], given: bool
) -> Report:
    name = cls.__name__
    if not builders:
        signature = f"{name}({', '.join(constructor_names(cls))})"
        summary = say("checker.needs_instance", signature=signature)
        return Report(name, "unchecked", summary)
    if cls.__subclasses__() or any(isinstance(c.error, NotImplementedError) for c in crashes):
        return Report(name, "unchecked", say("checker.base_class"))
    if fault := next((crash for crash in crashes if given or is_a_typo(crash)), None):
        return Report(name, "wrong", say("checker.could_not_run"), [explain_crash(cls, fault)])
    summary = say("checker.needs_input", layer=name)
    hints = [explain_crash(cls, crash) for crash in crashes[:1]]
    return Report(name, "unchecked", summary, [], hints)
