"""Small edits to one line. Each is only a candidate until the program has passed with it."""

import ast
import copy
import time
from collections.abc import Iterator
from dataclasses import dataclass

from .graph import Line
from .source import Source

SECONDS_TO_MEND, MOST_MENDS = 5, 150
OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Mult],
    ast.Mult: [ast.Div, ast.Add, ast.Sub, ast.MatMult],
    ast.Div: [ast.Mult],
    ast.MatMult: [ast.Mult],
}
COMPARISONS = {ast.Gt: ast.LtE, ast.GtE: ast.Lt, ast.Lt: ast.GtE, ast.LtE: ast.Gt}
OPPOSITES = {"sum": "mean", "mean": "sum"}

Edit = tuple[str, ast.AST]
"""The name of its cause in the catalogue, and what replaces a node."""


@dataclass
class Mend:
    line: Line
    cause: str
    text: str
    passed: bool = True

    @property
    def fix(self) -> str | None:
        return self.text if self.passed else None


def candidates(
    sources: dict[str, Source], lines: list[Line], wide: bool = True
) -> Iterator[tuple[Mend, dict[str, Source]]]:
    """Mends of these lines, the likeliest first, each with the sources as it leaves them."""
    deadline = time.process_time() + SECONDS_TO_MEND
    lines = [line for line in lines if line[0] in sources]
    rounds = [(lines[:3], False), (lines[:1], True), (lines[3:14], False), (lines[1:4], True)]
    mends = (
        Mend(line, *each)
        for some, wider in rounds
        if wide or not wider
        for line in some
        for each in mends_of(sources[line[0]], line[1], wider)
    )
    for count, mend in enumerate(mends):
        if count > MOST_MENDS or time.process_time() > deadline:
            return
        file, line = mend.line
        yield mend, sources | {file: sources[file].with_line(line, mend.text)}


def edits_of(node: ast.AST) -> Iterator[Edit]:
    def changed(**fields: object) -> ast.AST:
        other = copy.copy(node)
        vars(other).update(fields)
        return other

    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op):
            for other in OPERATORS.get(type(op), []):
                signs = {type(op), other} == {ast.Add, ast.Sub}
                yield "sign" if signs else "operator", changed(op=other())
            if isinstance(node, ast.BinOp) and isinstance(op, ast.Sub):
                yield "sign", changed(left=node.right, right=node.left)
            if isinstance(op, ast.Mult) and isinstance(vars(node).get("right"), ast.Constant):
                yield "operator", changed(op=ast.Pow())
        case ast.UnaryOp(op=ast.USub()):
            yield "sign", node.operand
        case ast.Compare(ops=[op]) if type(op) in COMPARISONS:
            yield "mask", changed(ops=[COMPARISONS[type(op)]()])
        case ast.Attribute(attr="T"):
            yield "transpose", node.value
        case ast.Attribute(attr=name) if name in OPPOSITES:
            yield "mean_for_sum", changed(attr=OPPOSITES[name])
        case ast.keyword(arg="axis", value=ast.Constant(value=0 | 1 as axis)):
            yield "axis", changed(value=ast.Constant(1 - axis))
        case ast.Call(func=ast.Attribute(attr="sum"), args=[] | [ast.Name()], keywords=[]):
            yield "axis", changed(keywords=[ast.keyword("axis", ast.Constant(0))])
        case ast.Call(func=ast.Name(id="reversed"), args=[forwards]):
            yield "order", forwards
        case ast.Assign(targets=[target]):
            for op in (ast.Add(), ast.Sub()):
                yield "overwrites", ast.AugAssign(target, op, node.value)  # type: ignore[arg-type]


def transposed(node: ast.expr) -> ast.expr:
    is_transposed = isinstance(node, ast.Attribute) and node.attr == "T"
    return vars(node)["value"] if is_transposed else ast.Attribute(node, "T")


def wider_edits_of(node: ast.AST, factors: list[ast.AST], names: list[str]) -> Iterator[Edit]:
    if isinstance(node, ast.expr) and node in factors:
        yield "transpose", transposed(node)
    match node:
        case ast.BinOp(a, ast.MatMult(), b):
            yield "transpose", ast.BinOp(transposed(b), ast.MatMult(), transposed(a))
        case ast.Call(ast.Attribute(attr="dot" | "matmul") as function, [a, b]):
            yield "transpose", ast.Call(function, [transposed(b), transposed(a)], [])
        case ast.Call(ast.Attribute(a, "dot"), [b]):
            yield "transpose", ast.Call(ast.Attribute(transposed(b), "dot"), [transposed(a)], [])
    if isinstance(node, ast.Assign | ast.Return) and node.value:
        negated = copy.copy(node)
        negated.value = ast.UnaryOp(ast.USub(), node.value)
        yield "sign", negated
    read = isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)
    if read and (own := ast.unparse(node)) in names:
        others = (name for name in names if name != own)
        yield from (("variable", ast.parse(name, mode="eval").body) for name in others)


def mends_of(source: Source, line: int, wide: bool) -> Iterator[tuple[str, str]]:
    """Causes, each with a new text for the line. The `wide` ones are many, and less likely."""
    tree, text = source.tree(), source.lines[line - 1].encode()
    on_line = [
        node
        for node in ast.walk(tree)
        if getattr(node, "lineno", 0) == line == getattr(node, "end_lineno", 0)
    ]
    factors: list[ast.AST] = []
    for node in on_line:
        match node:
            case ast.BinOp(op=ast.MatMult()):
                factors += [node.left, node.right]
            case ast.Call(func=ast.Attribute(attr="dot" | "matmul") as method, args=args):
                factors += args if len(args) == 2 else [method.value, *args]
    names = names_near(tree, line) if wide else []
    loops = [node.iter for node in ast.walk(tree) if isinstance(node, ast.For)]
    for node in on_line:
        start, end = vars(node)["col_offset"], vars(node)["end_col_offset"]
        edits = list(wider_edits_of(node, factors, names) if wide else edits_of(node))
        if node in loops and not wide:
            edits.append(("order", ast.parse(f"reversed({ast.unparse(node)})").body[0]))
        for cause, other in edits:
            new = ast.unparse(ast.fix_missing_locations(other))
            bare = (text[:start] + new.encode() + text[end:]).decode()
            if isinstance(other, ast.BinOp):
                bracketed = (text[:start] + f"({new})".encode() + text[end:]).decode()
                yield cause, bare
                if meaning(bare) != meaning(bracketed):
                    yield cause, bracketed
            else:
                yield cause, bare


def meaning(line: str) -> str:
    try:
        return ast.dump(ast.parse(line.strip()))
    except SyntaxError:
        return ""


def names_near(tree: ast.Module, line: int) -> list[str]:
    """Variables that were set before a line, and its function's attributes, the nearest first."""
    stored = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Name | ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and line - 30 < node.lineno < line
    ]
    return list(dict.fromkeys(map(ast.unparse, sorted(stored, key=lambda n: -n.lineno))))[:14]
