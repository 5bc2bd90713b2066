"""Checks a file: the program that it trains, or else every layer class in it."""

import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from nncore.checker import Report, check_layer
from nncore.checker.builders import has_article_names
from nncore.checker.randomness import reachable
from nncore.checker.spelling import is_layer_class
from nncore.follow.source import display_path
from nncore.messages import say

from ..errors import Refusal
from .loader import Loader
from .script import Script
from .time_limit import TookTooLong, Within
from .training.verdict import judge_program

SECONDS_A_STATEMENT = 2
SECONDS_A_LAYER = 10


def layer_classes(module: ModuleType, path: Path) -> list[type]:
    classes = dict.fromkeys(v for v in vars(module).values() if isinstance(v, type))
    layers = [cls for cls in classes if is_layer_class(cls)]
    if own := [cls for cls in layers if cls.__module__ == module.__name__]:
        return own
    cure = say("user_code.what_a_layer_is")
    if layers:
        home = getattr(sys.modules.get(layers[0].__module__), "__file__", layers[0].__module__)
        cure = say("user_code.layers_only_imported", file=display_path(str(home)))
    raise Refusal("no_layers", say("user_code.no_layers", file=display_path(path), cure=cure))


def subjects_for(cls: type, held: list[Any]) -> list[tuple[Any, ...]]:
    """What to hand to `check_layer`, in turn: the file's example, the class, or an instance."""
    for value in held:
        is_example = isinstance(value, tuple) and len(value) > 1 and type(value[0]) is cls
        if is_example and isinstance(value[1], np.ndarray):
            return [value]
    instance = [(value,) for value in held if type(value) is cls][:1]
    return [(cls,), *instance] if has_article_names(cls) else instance or [(cls,)]


def check_class(cls: type, held: list[Any], within: Within) -> Report:
    try:
        for subject in subjects_for(cls, held):
            report = within(SECONDS_A_LAYER, partial(check_layer, *subject))
            if report.verdict != "unchecked":
                break
    except TookTooLong:
        summary = say("user_code.layer_never_ends", seconds=SECONDS_A_LAYER)
        return Report(cls.__name__, "unchecked", summary)
    return report


def check_file(path: Path, within: Within) -> dict[str, Any]:
    """A program that trains is judged by what it runs, and a file of parts by its layers."""
    if path.suffix not in (".py", ".ipynb") or not path.is_file():
        return check_layers(path, within)
    program = judge_program(path, within)
    reply: dict[str, Any] = {"file": display_path(path.resolve()), "layers": [], "notes": []}
    try:
        if path.suffix == ".py" and (program.parameters or not program.trains):
            reply = check_layers(path, within)
    except Refusal as refusal:
        if not program.trains:
            if refusal.code != "no_layers":
                raise
            message = f"{program.summary} {refusal.message}"
            raise Refusal(refusal.code, message) from None
    if program.trains or not reply["layers"]:
        for layer in reply["layers"]:
            set_aside(layer, used=layer["name"] in program.classes)
        fields = ("verdict", "summary", "findings", "warnings", "parameters")
        return reply | {name: getattr(program, name) for name in fields}
    verdicts = {layer["verdict"] for layer in reply["layers"]}
    return reply | {
        "verdict": next((each for each in ("wrong", "right") if each in verdicts), "unchecked"),
        "summary": "",
        "findings": [finding for layer in reply["layers"] for finding in layer["findings"]],
        "warnings": [],
        "parameters": [],
    }


def set_aside(layer: dict[str, Any], used: bool) -> None:
    """A program's layers need only agree with each other, and one that it never uses gets notes."""
    if layer["verdict"] == "wrong":
        layer["warnings"] = [] if used else layer["findings"] + layer["warnings"]
        layer.update(
            verdict="unchecked", summary=say("programs.judged_by_the_program"), findings=[]
        )


def check_layers(path: Path, within: Within) -> dict[str, Any]:
    loader = Loader(path, SECONDS_A_STATEMENT, within)
    module = loader.load(Script.classes_and_instances)
    values = [value for name, value in vars(module).items() if not name.startswith("__")]
    held = [part for value in values for part in reachable(value)]
    with loader.installed():  # A method may import a sibling, or plot.
        reports = {cls: check_class(cls, held, within) for cls in layer_classes(module, path)}
    return {
        "file": display_path(loader.path),
        "layers": [as_json(report) for report in blame_layers_not_models(reports)],
        "notes": list(dict.fromkeys(loader.failures.values())),
    }


def blame_layers_not_models(reports: dict[type, Report]) -> list[Report]:
    """A model that is built from a wrong layer has no slip of its own to show yet."""
    wrong = {cls.__name__ for cls, report in reports.items() if report.verdict == "wrong"}
    fair = []
    for cls, report in reports.items():
        code = getattr(vars(cls).get("__init__"), "__code__", None)
        parts = sorted(wrong.intersection(code.co_names if code else ()) - {cls.__name__})
        own_slip = any(finding.kind == "misspelt" for finding in report.findings)
        inherits = any(parent.__name__ in parts for parent in cls.__mro__)
        if parts and report.verdict == "wrong" and not own_slip and not inherits:
            summary = say("user_code.built_from_wrong_layers", layers=", ".join(parts))
            report = Report(report.name, "unchecked", summary)
        fair.append(report)
    return fair


def as_json(report: Report) -> dict[str, Any]:
    plain = asdict(report)
    for finding in plain["findings"] + plain["warnings"]:
        finding |= finding.pop("place")
        finding["file"] = finding["file"] and display_path(finding["file"])
    return plain
