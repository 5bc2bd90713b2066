"""Why a program can't be followed, in plain words."""

import ast
import re
from pathlib import Path

from nncore.follow.following import Stop, TooLarge
from nncore.follow.graph import Line
from nncore.follow.source import Source, display_path
from nncore.messages import say

from ..loader import module_missing
from ..time_limit import TookTooLong
from .running import FRAMEWORKS, SECONDS_TO_RUN, Sources, lines_of

PYTHON_2 = re.compile(r"""^\s*print +["'\w]|^\s*except \w+, \w+:""", re.MULTILINE)
SHAPES = re.compile(r"broadcast|aligned|mismatch|reshape|axis|axes")
MET_A_STAND_IN = re.compile(r"Anything|array element with a sequence")
PYTHON_2_NAMES = {"xrange", "raw_input", "cPickle", "unicode", "urllib2"}


def where(sources: Sources, line: Line) -> str:
    place = sources[line[0]].place(line[1])
    return say("programs.line_of_cell" if "cell" in place else "user_code.line_of_file", **place)


def declined(source: Source) -> str | None:
    """What can be told without running the file."""
    try:
        nodes = source.nodes
    except SyntaxError:
        return say("programs.python_2") if PYTHON_2.search(source.text) else None
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            methods = {each.name for each in node.body if isinstance(each, ast.FunctionDef)}
            if {"__add__", "__mul__", "backward"} <= methods:
                return say("programs.own_autograd", name=node.name)
    return None


def framework_in(source: Source) -> str | None:
    try:
        nodes = source.nodes
    except SyntaxError:
        return None
    for node in nodes:
        names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
        names += [node.module or ""] if isinstance(node, ast.ImportFrom) else []
        for name in names:
            if framework := FRAMEWORKS.get(name.partition(".")[0]):
                return say("programs.framework", name=framework)
    return None


def is_shape_error(error: BaseException) -> bool:
    return isinstance(error, ValueError) and bool(SHAPES.search(str(error)))


def missing_file(errors: list[BaseException | None]) -> str | None:
    missing = (each for each in errors if isinstance(each, FileNotFoundError))
    return next((str(each.filename or str(each).rsplit(maxsplit=2)[0]) for each in missing), None)


def why_it_ended(
    error: BaseException | None, passed_over: list[Exception], sources: Sources
) -> str:
    if isinstance(error, SystemExit) and error.code and not missing_file([*passed_over]):
        line = next(iter(lines_of(error, sources)), (next(iter(sources)), 1))
        return say("programs.exits", place=where(sources, line), status=error.code)
    follows = isinstance(error, NameError | TypeError | KeyError | SystemExit | None)
    if passed_over and (follows or MET_A_STAND_IN.search(str(error))):
        missing = [each for each in passed_over if isinstance(each, FileNotFoundError)]
        error = (missing or passed_over)[0]
    if isinstance(error, SystemExit | None) or type(error) is Stop:
        return say("programs.no_training")
    if isinstance(error, MemoryError):
        return say("programs.out_of_memory")
    if isinstance(error, TooLarge):
        return say("programs.too_large")
    if isinstance(error, TookTooLong):
        return say("programs.too_slow", seconds=SECONDS_TO_RUN)
    lines = lines_of(error, sources)
    if isinstance(error, SyntaxError) and error.filename in sources:
        lines = [(error.filename, error.lineno or 1)]
        if PYTHON_2.search(sources[error.filename].text):
            return say("programs.python_2")
    line = lines[0] if lines else (next(iter(sources)), 1)
    place = where(sources, line)
    if isinstance(error, SyntaxError):
        return say("user_code.syntax_error", place=place, cause=error.msg)
    if name := missing_file([error]):
        return say("programs.data_missing", place=place, file=display_path(Path(name)))
    if isinstance(error, NameError | ImportError) and error.name in PYTHON_2_NAMES:
        return say("programs.python_2")
    if isinstance(error, ModuleNotFoundError):
        if error.name in FRAMEWORKS:
            return say("programs.framework", name=FRAMEWORKS[error.name])
        return module_missing(place, error)
    if isinstance(error, EOFError) or "input(" in sources[line[0]].lines[line[1] - 1]:
        return say("programs.asks_for_input", place=place)
    return say("programs.raises", place=place, error=type(error).__name__, cause=error)
