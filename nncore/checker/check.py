"""Checks one part: finds a way to run it that its code accepts, and gives the verdict."""

import inspect
import io
import warnings
from contextlib import redirect_stdout
from typing import Any, Protocol

import numpy as np

from ..messages import say
from .live_code import LiveCode
from .parts import Part, misspellings, part_of
from .passes import Crash, Pass
from .places import place_in
from .randomness import seeded
from .report import Finding, Report
from .search import Search, chosen_trial
from .trial import Trial
from .unrunnable import crashed, report_on_unrunnable, unchecked
from .verdict import report_on, report_on_forward


def check_layer(layer: Any, *inputs: Any) -> Report:
    """Checks a layer, given as a class or as an instance, which is left unchanged.

    A class is built for you. `inputs` are the arguments of `forward`; leave them out unless the
    report asks for them. In a test:

        assert check_layer(Affine)
    """
    cls = layer if isinstance(layer, type) else type(layer)
    part = part_of(cls) or Part(cls.__name__, cls, "forward", None)
    return check_part(part, None if layer is cls else layer, inputs)


def check_part(part: Part, layer: Any = None, inputs: tuple[Any, ...] = ()) -> Report:
    return examine(part, layer, inputs)[0]


def examine(part: Part, layer: Any, inputs: tuple[Any, ...]) -> tuple[Report, Trial | None]:
    """The report, and the trial that it rests on."""
    layer = layer if part.is_class else part.home
    code, quiet = LiveCode(part.home, layer, inputs), redirect_stdout(io.StringIO())
    with (
        seeded(0, code.generators),
        quiet,
        np.errstate(all="ignore"),
        warnings.catch_warnings(action="ignore"),
    ):
        try:
            report, trial = outcome_of(Search(part, layer, inputs, code))
        except Exception as error:  # Such as a layer of tensors, which NumPy can't compare.
            cause = f"{type(error).__name__}: {error}"
            report, trial = unchecked(part, "could_not_examine", error=cause), None
    typos = [
        Finding("misspelt", say("checker.misspelt", name=name, proper=proper), place_in(part, name))
        for proper, name in (misspellings(part.home) if part.is_class else {}).items()
    ]
    if typos:
        summary = "" if report.verdict == "unchecked" else report.summary
        report = Report(part.name, "wrong", summary, typos + report.findings, report.warnings)
    return report, trial


def outcome_of(search: Search) -> tuple[Report, Trial | None]:
    part = search.part
    if not hasattr(part.home, part.forward):
        return unchecked(part, "no_forward"), None
    if part.is_class and (inspect.isabstract(part.home) or Protocol in part.home.__bases__):
        return unchecked(part, "base_class"), None
    setups = search.setups()
    try:
        first = next(setups)
    except StopIteration:
        return report_on_unrunnable(search), None
    except Crash as crash:
        return crashed(part, crash), None
    done = Pass(first).forward()
    if not done.gives(Pass(first).forward().outputs):
        return unchecked(part, "unrepeatable"), None
    if part.backward is None and not done.returned:
        return report_on_forward(first), None
    trial, others = chosen_trial(first, setups, search.code)
    return report_on(trial, others), trial
