"""Small edits to one line. Each is only a candidate until the program has passed with it."""

import ast
import copy
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from .graph import Line
from .source import Source

MOST_MENDS = 250
SHARES = (0.6, 0.3, 0.2, 0.3)
"""Of the tries, for each kind of mend. Counting them gives the same verdict on any machine."""
MOST_SECONDS = 25
"""For code that is slow in ways that the tape doesn't see, such as reading its data."""
EXPONENT = re.compile(r"2|3|0\.5|(self\.)?(t|step|iter\w*)( \+ 1)?")
ACTIVATED = re.compile(r"(?:\w+\.)*_*(?:sig|sigmoid|tanh|logistic|expit)\(([\w.]+)\)")
SLOPE = re.compile(rf"\b1(\.0?)? *- *\(?{ACTIVATED.pattern}|^\s+[st]\w* = {ACTIVATED.pattern}")
OPERATOR = re.compile(rb"[-+*/@<>=!]+?(?=[-+]|[^*/=]|$)")
OPERATORS = {
    "+": "- * /", "-": "+ * /", "*": "/ + - @", "/": "* - +", "@": "*",
    "+=": "-= = *=", "-=": "+= = *=", "*=": "/= -= +=", "/=": "*= -= +=",
    ">": "< <=", "<": "> >=", ">=": "< <= >", "<=": "> >=", "==": "!=", "!=": "==",
}  # fmt: skip
OPPOSITES = {"sum": "mean", "mean": "sum"}
FUNCTIONS = {
    "multiply": "divide add dot", "divide": "multiply", "add": "subtract multiply",
    "subtract": "add", "dot": "multiply", "zeros_like": "ones_like", "ones_like": "zeros_like",
    "ones": "zeros", "maximum": "minimum", "minimum": "maximum", "argmin": "argmax", "min": "max",
}  # fmt: skip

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
    sources: dict[str, Source], lines: list[Line], wide: bool = True, tries: int = MOST_MENDS
) -> Iterator[tuple[Mend, dict[str, Source]]]:
    """Mends of these lines, the likeliest first, each with the sources as it leaves them."""
    deadline = time.process_time() + MOST_SECONDS
    # Generated code, such as a dataclass's, has no text to mend.
    lines = [(file, row) for file, row in lines if file in sources and sources[file].lines]
    rounds = [(lines[:5], False), (lines[:1], True), (lines[5:20], False), (lines[1:4], True)]

    def mends() -> Iterator[Mend]:
        for (some, wider), share in zip(rounds, SHARES, strict=True):
            if wider and not wide:
                continue
            rows = [(file, row) for file, line in some for row in rows_of(sources[file], line)]
            edits = (
                Mend((file, row), *each)
                for file, row in dict.fromkeys(rows)
                for each in swaps_last(mends_of(sources[file], row, wider))
            )
            yield from islice(edits, int(share * min(tries, MOST_MENDS)))

    for mend in mends():
        if time.process_time() > deadline:
            return
        file, line = mend.line
        yield mend, sources | {file: sources[file].with_line(line, mend.text)}


def swaps_last(edits: Iterator[tuple[str, str]]) -> list[tuple[str, str]]:
    """Swaps of a variable are so many that they would use up the tries."""
    return sorted(dict.fromkeys(edits), key=lambda each: each[0] == "variable")


def rows_of(source: Source, line: int) -> list[int]:
    """A line, and the others of its statement."""
    simple = (
        node for node in source.nodes if isinstance(node, ast.Assign | ast.AugAssign | ast.Return)
    )
    spans = (range(node.lineno, vars(node)["end_lineno"] + 1) for node in simple)
    return [line, *(row for span in spans if line in span for row in span if row != line)]


def operator_edits(source: Source, line: int) -> Iterator[tuple[str, str]]:
    """These change only the operator's own characters, so they undo a slip of the finger even
    where that changed the order of operations."""
    text = source.lines[line - 1].encode()
    for node in source.nodes:
        match node:
            case (
                ast.BinOp(left, _, right)
                | ast.AugAssign(left, _, right)
                | ast.Compare(left, _, [right])
            ):
                if not vars(left)["end_lineno"] <= line <= right.lineno:
                    continue
                if isinstance(node, ast.Compare) and re.search(rb"ndim|shape|size|len\(", text):
                    continue  # That would only choose another branch.
                start = vars(left)["end_col_offset"] if left.end_lineno == line else 0
                end = right.col_offset if right.lineno == line else len(text.partition(b"#")[0])
                if found := OPERATOR.search(text, start, end):
                    old = found[0].decode()
                    for new in OPERATORS.get(old, "").split():
                        edited = text[: found.start()] + new.encode() + text[found.end() :]
                        yield cause_of(old, new), edited.decode()
                    if old == "*" and EXPONENT.fullmatch(ast.unparse(right)):
                        yield (
                            "operator",
                            (text[: found.end()] + b"*" + text[found.end() :]).decode(),
                        )


def cause_of(old: str, new: str) -> str:
    if new == "=":
        return "piles_up"
    if {old[0], new[0]} == {"+", "-"}:
        return "sign"
    return "mask" if old[0] in "<>=!" else "operator"


def edits_of(node: ast.AST) -> Iterator[Edit]:
    def changed(**fields: object) -> ast.AST:
        other = copy.copy(node)
        vars(other).update(fields)
        return other

    match node:
        case ast.BinOp(left, ast.Sub(), right):
            yield "sign", changed(left=right, right=left)
        case ast.UnaryOp(op=ast.USub()):
            yield "sign", node.operand
        case ast.Attribute(ast.Name(id="np" | "numpy"), name) if name in FUNCTIONS:
            yield from (("operator", changed(attr=other)) for other in FUNCTIONS[name].split())
        case ast.Attribute(attr="T"):
            yield "transpose", node.value
        case ast.Attribute(attr=name) if name in OPPOSITES:
            yield "mean_for_sum", changed(attr=OPPOSITES[name])
        case ast.keyword(arg="axis", value=ast.Constant(value=0 | 1 as axis)):
            yield from (("axis", changed(value=ast.Constant(each))) for each in (1 - axis, -1))
        case ast.keyword(arg="axis", value=ast.UnaryOp()):
            yield from (("axis", changed(value=ast.Constant(axis))) for axis in (0, 1))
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
        case ast.BinOp(a, ast.Mult() | ast.Div() | ast.Add() | ast.Sub(), b):
            yield from (("extra", each) for each in (a, b))
        case ast.Constant(int(number) | float(number)):
            yield from (("number", ast.Constant(each)) for each in (1, 2, 0) if each != number)
        case ast.Subscript(array, ast.Name() as index, ast.Load()):
            for op in (ast.Sub(), ast.Add()):
                yield "index", ast.Subscript(array, ast.BinOp(index, op, ast.Constant(1)))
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
    text = source.lines[line - 1].encode()
    if not wide and SLOPE.search(text.decode()):
        yield "activated_twice", ACTIVATED.sub(r"\1", text.decode())
    yield from () if wide else operator_edits(source, line)
    on_line = [
        node
        for node in source.nodes
        if getattr(node, "lineno", 0) == line == getattr(node, "end_lineno", 0)
    ]
    factors: list[ast.AST] = []
    for node in on_line:
        match node:
            case ast.BinOp(op=ast.MatMult()):
                factors += [node.left, node.right]
            case ast.Call(func=ast.Attribute(attr="dot" | "matmul") as method, args=args):
                factors += args if len(args) == 2 else [method.value, *args]
    # NumPy takes all memory to make an array of a list that was appended to itself.
    names = (
        [n for n in names_near(source, line) if f"{n}.append".encode() not in text] if wide else []
    )
    loops = [node.iter for node in source.nodes if isinstance(node, ast.For)]
    for node in on_line:
        start, end = vars(node)["col_offset"], vars(node)["end_col_offset"]
        edits = list(wider_edits_of(node, factors, names) if wide else edits_of(node))
        if node in loops and not wide:
            edits.append(("order", ast.parse(f"reversed({ast.unparse(node)})").body[0]))
        for cause, other in edits:
            new = ast.unparse(ast.fix_missing_locations(other))
            yield cause, (text[:start] + new.encode() + text[end:]).decode()


def names_near(source: Source, line: int) -> list[str]:
    """Variables that were set before a line, and its function's attributes, the nearest first."""
    stored = [
        node
        for node in source.nodes
        if isinstance(node, ast.Name | ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and line - 30 < node.lineno < line
    ]
    return list(dict.fromkeys(map(ast.unparse, sorted(stored, key=lambda n: -n.lineno))))[:18]
