"""Turns a line of the user's source, or an error there, into a finding's place."""

import linecache
import re
import traceback
from collections.abc import Iterable

from ..follow.graph import Line
from .live_code import is_users, lines_of
from .parts import Part
from .report import Place


def place_in(part: Part, method: str, line: Line | None = None) -> Place:
    """The given line, or else the line of the method's `def`."""
    code = getattr(part.function(method), "__code__", None)
    if code is None:
        return Place(method)
    file, number = line if line and line[0] else (code.co_filename, code.co_firstlineno)
    return Place(method, code.co_firstlineno, file, number, linecache.getline(file, number).strip())


def users_lines(frames: Iterable[traceback.FrameSummary]) -> list[Line]:
    """The innermost first."""
    lines = [(frame.filename, frame.lineno or 0) for frame in frames]
    return [line for line in reversed(lines) if is_users(line[0])]


def lines_of_error(error: BaseException) -> list[Line]:
    return users_lines(traceback.extract_tb(error.__traceback__))


def lines_before(error: BaseException) -> list[Line]:
    """Those that lead up to an error in the user's innermost function, the nearest first."""
    frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [(code, line) for code, line in frames if is_users(code.co_filename)][-1:]
    return [each for code, line in own for each in lines_of(code)[::-1] if each[1] < line]


def lines_in(part: Part, method: str | None) -> list[Line]:
    code = getattr(part.function(method), "__code__", None)
    return lines_of(code) if code else []


def place_matching(part: Part, method: str, *patterns: str) -> Place:
    """The method's last line that matches, trying the patterns in order."""
    lines = lines_in(part, method)[::-1]
    found = (
        line for each in patterns for line in lines if re.search(each, linecache.getline(*line))
    )
    return place_in(part, method, next(found, None))
