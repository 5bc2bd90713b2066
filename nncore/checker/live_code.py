"""Runs functions that are already loaded on the tape, or with a line changed.

A class may come from a test or a notebook, where its file can't be run again. So for a moment its
functions get other code, and their modules a stand-in for NumPy.
"""

import linecache
import sysconfig
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from ..follow.following import Follower
from ..follow.graph import Line
from ..follow.source import Source
from ..follow.stand_ins import hooks_for, stand_in_for
from .holdings import held
from .randomness import generators_among

OURS = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[1]), "<frozen")


def is_users(file: str) -> bool:
    return not (file.startswith(OURS) or "site-packages" in file or "dist-packages" in file)


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from codes_in(each)


def lines_of(code: CodeType) -> list[Line]:
    """Those of its body."""
    numbers = {line for each in codes_in(code) for _, _, line in each.co_lines() if line}
    return [(code.co_filename, line) for line in sorted(numbers - {code.co_firstlineno})]


def globals_of(function: FunctionType) -> dict[str, Any]:
    names = {name for code in codes_in(function.__code__) for name in code.co_names}
    return {name: function.__globals__[name] for name in names & function.__globals__.keys()}


def leads_to(value: Any) -> list[Any]:
    """What running a value's code might use."""
    if isinstance(value, FunctionType):
        if not is_users(value.__code__.co_filename):
            return [getattr(value, "__wrapped__", None)]
        cells = [cell for cell in value.__closure__ or () if "empty" not in repr(cell)]
        return [*globals_of(value).values(), *(cell.cell_contents for cell in cells)]
    if isinstance(value, MethodType | staticmethod | classmethod | property):
        return [getattr(value, "__func__", None), getattr(value, "fget", None)]
    if isinstance(value, type):
        return [each for owner in value.__mro__[:-1] for each in vars(owner).values()]
    if isinstance(value, ModuleType):
        theirs = is_users(vars(value).get("__file__") or "<frozen")
        return list(vars(value).values()) if theirs else []
    parts = [each for _, each in held(value)]
    return parts + [type(each) for each in parts if type(each).__module__ != "builtins"]


class LiveCode:
    """The user's functions that some values lead to."""

    def __init__(self, *values: Any) -> None:
        found, queue = {}, list(values)
        for value in queue:
            if id(value) not in found and not isinstance(value, np.ndarray | float | int | str):
                found[id(value)] = value
                queue += leads_to(value)
        self.generators = generators_among(found.values())
        self.functions = [
            each
            for each in found.values()
            if isinstance(each, FunctionType) and is_users(each.__code__.co_filename)
        ]
        self.sources: dict[str, Source] = {}
        for function in self.functions:
            file = function.__code__.co_filename
            if file not in self.sources:
                lines = [line.rstrip("\n") for line in linecache.getlines(file)]
                self.sources[file] = Source(Path(file), lines)

    @property
    def text(self) -> str:
        return "\n".join(source.text for source in self.sources.values())

    @property
    def own_text(self) -> str:
        """Of its functions alone, without the rest of their files."""
        return "".join(
            linecache.getline(*line) for each in self.functions for line in lines_of(each.__code__)
        )

    @contextmanager
    def running(self, sources: dict[str, Source], tape: Follower | None = None) -> Iterator[None]:
        with ExitStack() as stack:
            for file, source in sources.items():
                if tape or source is not self.sources[file]:
                    with suppress(SyntaxError) if tape else ExitStack():
                        needed = source if tape else changed_part(source, self.sources[file])
                        self.replace_code(stack, file, needed.code(followed=bool(tape)))
            for function in self.functions:
                names = function.__globals__
                swaps = stand_ins(function, tape) if tape else guards(function)
                for name, value in swaps.items():
                    if name in names:
                        stack.callback(names.__setitem__, name, names[name])
                    else:
                        stack.callback(names.pop, name)
                    names[name] = value
            yield

    def replace_code(self, stack: ExitStack, file: str, module: CodeType) -> None:
        def key(code: CodeType) -> object:
            return code.co_qualname, code.co_firstlineno, code.co_freevars, code.co_argcount

        codes: dict[object, list[CodeType]] = {}
        for code in codes_in(module):
            codes.setdefault(key(code), []).append(code)
        for function in self.functions:
            others = codes.get(key(function.__code__), [])
            if function.__code__.co_filename == file and len(others) == 1:
                stack.callback(setattr, function, "__code__", function.__code__)
                function.__code__ = others[0]


def changed_part(edited: Source, source: Source) -> Source:
    """Only the outermost statement that differs, since a long file is slow to compile."""
    pairs = enumerate(zip(edited.lines, source.lines, strict=True), 1)
    line = next((number for number, (new, old) in pairs if new != old), 0)
    for node in vars(source.nodes[0])["body"]:
        first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        if first <= line <= node.end_lineno:
            return Source(
                edited.path, [""] * (first - 1) + edited.lines[first - 1 : node.end_lineno]
            )
    return edited


def stand_ins(function: FunctionType, tape: Any) -> dict[str, Any]:
    found, numpy = hooks_for(tape), stand_in_for(tape, np)
    for name, value in globals_of(function).items():
        if isinstance(value, ModuleType):
            found[name] = stand_in_for(tape, value)
        elif callable(value) and vars(np).get(name) is value:
            found[name] = getattr(numpy, name)
    return found


class Guarded:
    """NumPy, or a ufunc. Its own `at` can crash Python on values that have too many axes."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._real, name)
        return Guarded(value) if isinstance(value, np.ufunc) else value

    def __call__(self, *args: Any, **options: Any) -> Any:
        return self._real(*args, **options)

    def at(self, array: Any, index: Any, *values: Any) -> None:
        shape = np.shape(array[index])
        self._real.at(array, index, *(np.broadcast_to(each, shape) for each in values))


def guards(function: FunctionType) -> dict[str, Any]:
    names = globals_of(function) if "at" in function.__code__.co_names else {}
    return {name: Guarded(np) for name, value in names.items() if value is np}
