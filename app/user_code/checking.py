"""Checks a file: the program that it trains, or else every part in it."""

import ast
import inspect
import re
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from nncore.checker import Report
from nncore.checker.check import check_part
from nncore.checker.holdings import held
from nncore.checker.parts import (
    SLOPE_FLAG,
    Part,
    function_parts,
    pairs_among,
    part_of,
    static_methods,
)
from nncore.checker.places import lines_in
from nncore.follow.source import Source, display_path
from nncore.messages import paragraph, say

from ..errors import Refusal
from .company import Reports, in_company, placed
from .loader import Loader, require_file
from .script import TRAINING, Script
from .time_limit import TookTooLong, Within
from .training.judgement import Judgement
from .training.source import read_source
from .training.verdict import judge_program

SECONDS_A_STATEMENT = 2
SECONDS_A_PART = 10
MAY_BE_AGREED = {"sign", "factor", "mean_for_sum", "missing_1_over_n"}
"""Two layers of one program can cancel these between them."""


def check_file(path: Path, within: Within, program: Judgement | None = None) -> dict[str, Any]:
    """A program that trains is judged by what it runs, and a file of parts by those."""
    require_file(path, (".py", ".ipynb"))
    source, program = read_source(path.resolve()), program or judge_program(path, within)
    reports: Reports = []
    notes: list[str] = []
    # What had to be scaled down would be built at its full size, for the check of its parts.
    trial = program.trial
    if (
        trial and not (trial.scaled or isinstance(trial.ending, TookTooLong))
    ) or not program.trains:
        try:
            reports, notes = check_parts(source, within, functions=program.verdict == "unchecked")
        except Refusal:
            if not program.trains:
                raise
    if not (reports or program.trains):
        cure = say("user_code.what_a_layer_is")
        fault = say("user_code.no_layers", file=display_path(path), cure=cure)
        ending = program.trial and program.trial.ending
        if isinstance(ending, ImportError) and not ending.name:  # Relative, so it is no script.
            raise Refusal("no_layers", fault)
        said = [program.summary] if isinstance(ending, Exception) else [program.summary, fault]
        raise Refusal("no_layers", paragraph(*said))
    if only_adds_up(program, reports):
        program = replace(program, trains=False, parameters=[])
    if program.parameters or program.findings or left_unjudged(program, reports, source):
        reports = [(part, set_aside(report, program)) for part, report in reports]
    else:
        verdicts = {report.verdict for _, report in reports}
        verdict = next((each for each in ("wrong", "right") if each in verdicts), "unchecked")
        findings = [as_json(each, source) for _, report in reports for each in report.findings]
        program = Judgement(verdict, "", findings)  # type: ignore[arg-type]
    layers = [
        asdict(report)
        | {
            key: [as_json(each, source) for each in getattr(report, key)]
            for key in ("findings", "warnings")
        }
        for _, report in reports
    ]
    fields = ("verdict", "summary", "findings", "warnings", "parameters")
    reply = {name: getattr(program, name) for name in fields}
    return {"file": display_path(source.path), **reply, "layers": layers, "notes": notes}


def only_adds_up(program: Judgement, reports: Reports) -> bool:
    """What looked like updates are sums inside a pair of functions, as in a convolution's loops."""
    trial = program.trial
    pairs = [part for part, _ in reports if not part.is_class]
    lines = {line for part in pairs for name in vars(part.home) for line in lines_in(part, name)}
    updates = trial.round.updates if trial and trial.round else []
    return bool(trial and updates and all(trial.graph.line(each.step) in lines for each in updates))


def left_unjudged(program: Judgement, reports: Reports, source: Source) -> bool:
    """Whether it has training that the check didn't reach, for which its parts can't speak."""
    wrong = [finding for _, report in reports for finding in report.findings]
    if program.trains:
        return not any(each.fix and each.kind not in MAY_BE_AGREED for each in wrong)
    if wrong:
        return False
    stopped = program.trial and program.trial.ending
    if isinstance(stopped, ValueError) and Script(source.text, str(source.path), True).training:
        return True
    right = [part for part, report in reports if report]
    if not right or any(part.is_class or "back" in part.name for part in right):
        return False
    # A sigmoid and its slope are no more than a start.
    nodes = list(ast.walk(source.tree()))
    names = (node.name for node in nodes if isinstance(node, ast.FunctionDef))
    return any(map(TRAINING.search, set(names) - {part.name for part in right})) or any(
        isinstance(node, ast.For | ast.While) for node in nodes
    )


def set_aside(report: Report, program: Judgement) -> Report:
    """A program's layers need only agree with each other, and one that it never uses gets notes."""
    if report.verdict != "wrong":
        return report
    used = program.parameters and report.name in program.classes
    notes = [] if used else report.findings + report.warnings
    return Report(report.name, "unchecked", say("programs.judged_by_the_program"), [], notes)


def check_parts(source: Source, within: Within, functions: bool) -> tuple[Reports, list[str]]:
    """The reports, and what failed as the file was loaded."""
    loader = Loader(source.path, SECONDS_A_STATEMENT, within)

    def wanted(script: Script) -> set[str]:
        paired = {name for pair in pairs_among(script.functions) for name in pair}
        alone = {name for name, each in script.functions.items() if may_be_a_part(each.node)}
        examples = {name for name in script.names if name.startswith("example")}
        return script.classes_and_instances().union(examples, paired | alone if functions else ())

    try:
        module = loader.load(wanted, source)
        values = [value for name, value in vars(module).items() if not name.startswith("__")]
        made = [each for value in values for _, each in held(value)]
        with loader.installed():  # A method may import a sibling, or plot.
            parts = [placed(part, source) for part in parts_in(module, functions)]
            reports = [(part, report_on(part, made, within)) for part in parts]
    finally:
        loader.unload()
    reports = [(part, report) for part, report in reports if is_worth_telling(part, report)]
    reports = [(part, in_company(part, report, reports)) for part, report in reports]
    return reports, list(dict.fromkeys([*loader.lacking, *loader.failures.values()]))


def may_be_a_part(function: Any) -> bool:
    arguments = (each.arg for each in function.args.args)
    return function.name.endswith("_loss") or any(map(SLOPE_FLAG.fullmatch, arguments))


def parts_in(module: ModuleType, functions: bool) -> list[Part]:
    own = {
        name: value
        for name, value in vars(module).items()
        if (inspect.isfunction(value) or inspect.isclass(value))
        and value.__module__ == module.__name__
    }
    classes = dict.fromkeys(filter(inspect.isclass, own.values()))
    loose = {name: each for name, each in own.items() if inspect.isfunction(each)}
    groups = [loose, *map(static_methods, classes)]
    pairs = [part for group in groups for part in function_parts(group)]
    return [*filter(None, map(part_of, classes)), *(pairs if functions else ())]


def report_on(part: Part, made: list[Any], within: Within) -> Report:
    """With the file's example, or else its instance, or else made-up arguments."""

    def is_it(value: Any) -> bool:
        return (
            type(value) is part.home if part.is_class else value is getattr(part.home, part.forward)
        )

    tuples = (each for each in made if isinstance(each, tuple) and len(each) > 1)
    examples = [
        (each[0], each[1:]) for each in tuples if is_it(each[0]) and hasattr(each[1], "shape")
    ]
    instances = [(each, ()) for each in made if part.is_class and is_it(each)]
    try:
        for layer, inputs in examples[:1] or [*instances[:1], (None, ())]:
            report = within(SECONDS_A_PART, partial(check_part, part, layer, inputs))
            if report.verdict != "unchecked":
                break
    except TookTooLong:
        return Report(
            part.name, "unchecked", say("user_code.layer_never_ends", seconds=SECONDS_A_PART)
        )
    return report


def is_worth_telling(part: Part, report: Report) -> bool:
    """Any class with two methods is tried, and most aren't layers."""
    named = re.search("forward|back", f"{part.forward} {part.backward}", re.IGNORECASE)
    is_optimiser = "optim" in part.name.lower()
    return report.verdict != "unchecked" or not part.guessed or bool(named and not is_optimiser)


def as_json(finding: Any, source: Source) -> dict[str, Any]:
    plain = asdict(finding)
    plain |= plain.pop("place")
    if source.cells and plain["file"] == str(source.path):
        plain["method_line"] = source.place(plain["method_line"])["line"]
        return plain | source.place(plain["line"])
    return plain | {"file": plain["file"] and display_path(plain["file"])}
