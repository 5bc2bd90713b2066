"""Finds the line of a layer's source that a finding should point at."""

import ast
import inspect
import linecache
import re
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from .report import Place

NOT_THE_USERS = (
    str(Path(__file__).parent),
    str(Path(np.__file__).parent),
    sysconfig.get_path("stdlib"),
    "<frozen",
)


def function_of(cls: type, method: str) -> Any:
    return inspect.unwrap(getattr(cls, method, None))  # type: ignore[arg-type]


def tree_of(cls: type, method: str) -> ast.FunctionDef | None:
    """The method's syntax tree, with the line numbers of its file."""
    try:
        lines, first = inspect.getsourcelines(function_of(cls, method))
        indented = lines[0][0].isspace()
        module = ast.parse("if True:\n" * indented + "".join(lines))
    except (OSError, TypeError, SyntaxError):
        return None
    ast.increment_lineno(module, first - 1 - indented)
    return next((node for node in ast.walk(module) if isinstance(node, ast.FunctionDef)), None)


def place_in(cls: type, method: str, line: int | None = None, file: str | None = None) -> Place:
    """The given line, or else the line of the method's `def`."""
    code = getattr(function_of(cls, method), "__code__", None)
    if code is None:
        return Place(method)
    file, line = file or code.co_filename, line or code.co_firstlineno
    return Place(method, code.co_firstlineno, file, line, linecache.getline(file, line).strip())


def place_on_stack(cls: type, method: str, frames: Iterable[traceback.FrameSummary]) -> Place:
    """The innermost of the frames that is the user's."""
    theirs = [frame for frame in frames if not frame.filename.startswith(NOT_THE_USERS)]
    if not theirs:
        return place_in(cls, method)
    return place_in(cls, method, theirs[-1].lineno, theirs[-1].filename)


def place_of_error(cls: type, method: str, error: BaseException) -> Place:
    return place_on_stack(cls, method, traceback.extract_tb(error.__traceback__))


def statements(cls: type, method: str) -> list[ast.stmt]:
    tree = tree_of(cls, method)
    simple = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Return, ast.Expr)
    found: list[ast.stmt] = [n for n in ast.walk(tree) if isinstance(n, simple)] if tree else []
    return sorted(found, key=lambda node: node.lineno)


def place_matching(cls: type, method: str, *patterns: str) -> Place:
    """The first statement that matches, trying the patterns in order."""
    for pattern in patterns:
        for node in statements(cls, method):
            if re.search(pattern, ast.unparse(node)):
                return place_in(cls, method, node.lineno)
    return place_in(cls, method)


def lines_run(cls: type, method: str, action: Callable[[], Any]) -> set[int]:
    """The method's lines that `action` passes through, which leaves out its other branches."""
    code, lines = getattr(function_of(cls, method), "__code__", None), set()

    def follow(frame: FrameType, _event: str, _value: Any) -> Any:
        if frame.f_code is not code:
            return None
        lines.add(frame.f_lineno)
        return follow

    debugger = sys.gettrace()
    sys.settrace(follow)
    try:
        action()
    finally:
        sys.settrace(debugger)
    return lines


def place_computing(
    cls: type, method: str, index: int | None, lines: set[int] | None = None
) -> Place:
    """Which of the lines works out `grads[index]`, or, with no index, the value returned."""
    body = [node for node in statements(cls, method) if not lines or node.lineno in lines]
    pattern = r"^return\b" if index is None else rf"^[^=]*grads\[{index}\]"
    matches = [node for node in body if re.search(pattern, ast.unparse(node))]
    if not matches:
        return place_matching(cls, method, r"^[^=]*grads.*=")
    last = matches[-1]
    value = getattr(last, "value", None)
    if isinstance(value, ast.Name | ast.Attribute):
        assigns = re.compile(rf"{re.escape(ast.unparse(value))}(\[.*\])? [-+*/]?= ")
        earlier = [n for n in body if n.lineno < last.lineno and assigns.match(ast.unparse(n))]
        last = earlier[-1] if earlier else last
    return place_in(cls, method, last.lineno)
