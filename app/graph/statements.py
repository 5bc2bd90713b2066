"""What each statement of a source reads and writes, and finding those values while it runs."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

import numpy as np

from nncore.tape import Recorded

HARMLESS_CALLS = {"str", "len", "int", "slice"}
REFERENCES = (ast.Name, ast.Attribute, ast.Subscript)


@dataclass(frozen=True, eq=False)
class Statement:
    """A simple statement, or the head of a compound one."""

    line: int
    last_line: int
    loops: tuple[int, ...]
    """The lines of the loops that it lies in, within its function. A loop lies in itself."""
    reads: list[ast.expr]
    writes: list[ast.expr]
    renames: bool
    """It only gives a value another name."""


def statements_in(tree: ast.AST, loops: tuple[int, ...] = ()) -> dict[int, Statement]:
    """By each of its lines."""
    found: dict[int, Statement] = {}
    for node in ast.iter_child_nodes(tree):
        inner = () if isinstance(node, ast.FunctionDef) else loops
        if isinstance(node, ast.For | ast.While):
            inner = (*loops, node.lineno)
        if isinstance(node, ast.stmt):
            head = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
            last = max((each.end_lineno or 0 for each in head), default=node.lineno)
            reads = [each for part in head for each in references_in(part)]
            renames = isinstance(node, ast.Assign) and isinstance(node.value, ast.Name)
            statement = Statement(node.lineno, last, inner, reads, list(targets_of(node)), renames)
            found |= dict.fromkeys(range(node.lineno, last + 1), statement)
        if not isinstance(node, ast.expr):
            found |= statements_in(node, inner)
    return found


def references_in(node: ast.AST) -> Iterator[ast.expr]:
    """Such as `x`, `self.W` and `cache["z"]`."""
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return
    root = node
    while isinstance(root, ast.Attribute | ast.Subscript):
        root = root.value
    if isinstance(node, REFERENCES) and isinstance(root, ast.Name):
        yield node
    else:
        for child in ast.iter_child_nodes(node):
            yield from references_in(child)


def targets_of(node: ast.AST) -> Iterator[ast.expr]:
    match node:
        case ast.Assign(targets=parts) | ast.Tuple(elts=parts) | ast.List(elts=parts):
            for part in parts:
                yield from targets_of(part)
        case ast.AugAssign(target=part) | ast.AnnAssign(target=part) | ast.For(target=part):
            yield from targets_of(part)
        case ast.Expr(ast.Call(ast.Attribute(attr="at"), [changed, *_])):
            yield from targets_of(changed)
        case ast.Expr(ast.Call(keywords=[*_, ast.keyword("out", changed)])):
            yield from targets_of(changed)
        case ast.Name() | ast.Attribute() | ast.Subscript():
            yield node


@lru_cache(maxsize=4096)
def harmless_code(node: ast.expr) -> CodeType | None:
    """An index can be worked out again, unless that might compute or change something."""
    calls = {ast.unparse(each.func) for each in ast.walk(node) if isinstance(each, ast.Call)}
    if calls - HARMLESS_CALLS:
        return None
    chosen = ast.Subscript(ast.Name("__index__", ast.Load()), node, ast.Load())
    return compile(ast.fix_missing_locations(ast.Expression(chosen)), "<index>", "eval")


def index_of(node: ast.Subscript, frame: FrameType) -> Any:
    code = harmless_code(node.slice)
    if code is None:
        raise LookupError
    names = {name: frame.f_locals.get(name, frame.f_globals.get(name)) for name in code.co_names}
    if any(isinstance(each, Recorded) for each in names.values()):
        raise LookupError
    known = {name: each for name, each in names.items() if each is not None}
    return eval(code, known | {"__index__": np.s_})


def look_up(node: ast.expr, frame: FrameType, parts: bool) -> tuple[str, Any]:
    """A reference's name and value. It stops at an array, or with `parts` at a part of one."""
    if isinstance(node, ast.Name):
        return node.id, frame.f_locals.get(node.id, frame.f_globals.get(node.id))
    if not isinstance(node, ast.Attribute | ast.Subscript):
        return "", None
    name, holder = look_up(node.value, frame, parts)
    is_array = isinstance(holder, Recorded | np.ndarray)
    if isinstance(node, ast.Attribute):
        if is_array:
            return name, holder
        value = getattr(holder, "__dict__", {}).get(node.attr)
        return f"{name}.{node.attr}".removeprefix("self."), value
    try:
        index = index_of(node, frame)
        if isinstance(holder, list | tuple) and isinstance(index, int) and index < 0:
            index += len(holder)
        if isinstance(holder, list | tuple) or (isinstance(holder, dict) and index in holder):
            return f"{name}[{index if isinstance(index, np.integer) else repr(index)}]", holder[
                index
            ]
        if is_array and (parts or isinstance(holder, np.ndarray)):
            part = holder[index]
            text = index if isinstance(index, int) else ast.unparse(node.slice).strip("()")
            return name if np.shape(part) == holder.shape else f"{name}[{text}]", part
    except (LookupError, NameError, TypeError, ValueError, AttributeError):
        pass  # The statement itself will meet that error, if it is one.
    return name, holder if is_array else None
