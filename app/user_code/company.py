"""What the code around a part says about it. The files beside it are read, and never run."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from nncore.checker import Report
from nncore.checker.parts import BACKWARD, SLOPE, Part, methods_of
from nncore.checker.places import lines_in
from nncore.follow.source import Source
from nncore.messages import say

FIRST_LAYER = re.compile(r"First|Input")
CROSS_ENTROPY = r"entropy|^b?ce(?![a-z])|^cce"
MOST_NEIGHBOURS = 50

Reports = list[tuple[Part, Report]]


def placed(part: Part, source: Source) -> Part:
    """A layer comes first if the file makes it only at the head of a list, or its name says so."""
    calls = [node for node in source.nodes if isinstance(node, ast.Call)]
    made = {each for each in calls if ast.unparse(each.func) == part.name}
    heads = {node.elts[0] for node in source.nodes if isinstance(node, ast.List) and node.elts[1:]}
    first = bool(FIRST_LAYER.search(part.name) or (made and made <= heads))
    return replace(part, comes_first=first, has_other_half=has_other_half(part, source))


def has_other_half(part: Part, source: Source) -> bool:
    """A cross-entropy that gives y − t needs an activation that passes it on, or has no way back.
    A softmax that passes its gradient on needs such a loss."""
    name = part.name.lower()
    is_loss = re.search(CROSS_ENTROPY, name)
    if not (is_loss or "softmax" in name):
        return False
    wanted = (
        ("sigmoid" if re.search("binary|bce", name) else "softmax") if is_loss else CROSS_ENTROPY
    )
    others = named(wanted, source.nodes[0]) or [
        each for tree in neighbours(source) for each in named(wanted, tree)
    ]
    backwards = [
        each
        for other in others
        for each in ast.walk(other)
        if isinstance(each, ast.FunctionDef)
        and re.search(rf"(^|_)({BACKWARD}|{SLOPE})$", each.name)
    ]
    if not is_loss:
        return any(map(subtracts_targets, backwards))
    forward_only = len(others) == 1 and not re.search("deriv|prime|back|grad", ast.dump(others[0]))
    return forward_only or any(map(passes_on, backwards))


def neighbours(source: Source) -> Iterator[ast.AST]:
    for path in islice(sorted(source.path.parent.glob("*.py")), MOST_NEIGHBOURS):
        with suppress(SyntaxError, ValueError, OSError):
            yield ast.parse(path.read_bytes())


def named(pattern: str, tree: ast.AST) -> list[ast.AST]:
    return [
        node
        for node in ast.iter_child_nodes(tree)
        if isinstance(node, ast.ClassDef | ast.FunctionDef)
        and re.search(pattern, node.name.lower())
    ]


def passes_on(function: ast.FunctionDef) -> bool:
    match [each for each in function.body if not isinstance(each, ast.Expr)]:
        case [ast.Return(ast.Name())]:
            return True
    return False


def subtracts_targets(function: ast.FunctionDef) -> bool:
    """y − t, and not the 1 − y of a cross-entropy's own slope."""
    operations = (each for each in ast.walk(function) if isinstance(each, ast.BinOp))
    lefts = [each.left for each in operations if isinstance(each.op, ast.Sub)]
    return bool(lefts) and not any(isinstance(each, ast.Constant) for each in lefts)


def in_company(part: Part, report: Report, reports: Reports) -> Report:
    """A part isn't blamed for another that it calls, nor a loss for a 1/N that layers supply."""
    if not report.findings:
        return report
    first = report.findings[0]
    averaged = any(note.kind == "averages" for _, each in reports for note in each.warnings)
    if averaged and first.kind == "missing_1_over_n":
        return replace(report, verdict="right", findings=[], warnings=report.findings)
    for other, theirs in reports:
        methods = methods_of(other.home) if other.is_class else vars(other.home)
        own = [name for name in methods if name in vars(other.home)]
        lines = [line for name in own for line in lines_in(other, name)]
        inherited = part.is_class and other.home in part.home.__mro__
        shared = not part.is_class and part.forward == other.forward
        calls_it = (first.place.file, first.place.line) in lines and not (inherited or shared)
        if theirs.findings and calls_it:
            return Report(
                part.name, "unchecked", say("user_code.built_from_wrong_layers", layers=other.name)
            )
    return report
