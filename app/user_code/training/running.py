"""Runs a program as `python FILE` would, but with no keyboard, no screen and nothing saved."""

import builtins
import io
import os
import re
import sys
import time
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, redirect_stdout
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from nncore.follow.following import Follower, Stop
from nncore.follow.source import Source
from nncore.follow.stand_ins import hooks_for

from ..loader import Loader
from ..plotting import Anything
from ..time_limit import TookTooLong, Within
from .libraries import library_spec
from .source import read_source

Sources = dict[str, Source]
FRAMEWORKS = {"torch": "PyTorch", "jax": "JAX", "tensorflow": "TensorFlow"}
SECONDS_TO_RUN, MOST_QUESTIONS = 20, 20
COUNTS = re.compile(r"num|how many|epo|iter|size|neuron|node|hidden|layer|unit", re.IGNORECASE)


class Runner(Loader):
    """`sources` gains each of the user's files as it is imported. With no tape, NumPy is itself."""

    def __init__(self, path: Path, texts: Sources, tape: Follower | None, within: Within) -> None:
        super().__init__(path, 0, within)
        self.texts, self.followed = texts, tape is not None
        self.hooks = hooks_for(tape) | {"__may_fail__": self.may_fail} if tape else {}
        self.hooks["input"] = self.answer
        self.operations = tape.operations if tape else []
        self.passed_over: list[Exception] = []
        self.questions = 0
        self.answers: list[str] = []
        self.downloads: list[str] = []

    @contextmanager
    def may_fail(self, imported: tuple[dict[str, Any], list[str]]) -> Iterator[None]:
        """Once a statement has begun to run a network, its error ends the program. What a missing
        module would have given does nothing."""
        start, (scope, names) = len(self.operations), imported
        try:
            yield
        except Exception as error:
            if any(each.kind == "product" for each in self.operations[start:]):
                raise
            self.passed_over.append(error)
            if isinstance(error, ImportError) and error.name not in FRAMEWORKS:
                for name in names:
                    scope.setdefault(name.partition(".")[0], Anything())

    def answer(self, prompt: object = "") -> str:
        """A number where the line wants one. Else Enter, which takes a question's default."""
        self.questions += 1
        if self.questions > MOST_QUESTIONS:
            raise EOFError
        frame = sys._getframe(1)
        lines = self.texts[frame.f_code.co_filename].lines[frame.f_lineno - 1 :]
        line, name = lines[0], re.escape(lines[0].partition("=")[0].strip())
        wanted = re.search(rf"\b(int|float|eval)\( *(input\(|{name} *\))", " ".join(lines[:3]))
        if not wanted or re.search(r"\) +or ", line):
            return ""
        whole = "3" if COUNTS.search(f"{prompt} {line}") else "1"
        self.answers.append(whole if wanted[1] == "int" else f"0.{self.questions * 4 % 9 + 1}")
        return self.answers[-1]

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if spec := library_spec(name, self.downloads):
            self.modules.append(name)
            return spec
        if name in FRAMEWORKS:
            raise ModuleNotFoundError(name, name=name)
        return super().find_spec(name, path, target)

    def exec_module(self, module: ModuleType) -> None:
        file = str(module.__file__)
        if file not in self.texts:
            self.texts[file] = read_source(Path(file))
        vars(module)["__builtins__"] = vars(builtins) | self.hooks
        exec(self.texts[file].code(self.followed), vars(module))

    def run_main(self, seconds: float, folder: Path | None = None) -> BaseException | None:
        """What ended the program, if it didn't reach its end."""
        module = ModuleType("__main__")
        module.__file__ = str(self.path)
        vars(module)["display"] = print

        def run() -> None:
            with np.errstate(all="ignore"):
                self.exec_module(module)

        try:
            with self.installed(), sheltered(module, folder or self.path.parent, self.passed_over):
                self.within(seconds, run)
        except (Exception, SystemExit, Stop, TookTooLong) as error:
            return error
        finally:
            self.unload()
        return None


def ignore(*args: Any, **options: Any) -> None:
    pass


@contextmanager
def sheltered(main: ModuleType, folder: Path, errors: list[Exception]) -> Iterator[None]:
    """The usual ways to save do nothing, so that the program goes on. `errors` gains each file
    that is missing, as the program may catch that itself."""
    real_open, real_main = io.open, sys.modules["__main__"]

    def open_to_read(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        writes = set(mode) & set("wax") and not isinstance(file, int)
        file, mode = (os.devnull, mode.replace("x", "w")) if writes else (file, mode)
        try:
            return real_open(file, mode, *args, **options)
        except FileNotFoundError as error:
            # Imports also probe the placeholder that an editable install puts on sys.path.
            if not Path(name := os.fsdecode(file)).is_absolute() and "__editable__" not in name:
                errors.append(error)
            raise

    with ExitStack() as stack:
        for owner, name, value in [
            (builtins, "open", open_to_read),
            (io, "open", open_to_read),
            (os, "mkdir", ignore),
            (time, "sleep", ignore),
            (sys, "dont_write_bytecode", True),
        ]:
            stack.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        stack.enter_context(chdir(folder))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(redirect_stdout(io.StringIO()))
        stack.enter_context(redirect_stderr(io.StringIO()))
        stack.callback(sys.modules.__setitem__, "__main__", real_main)
        sys.modules["__main__"] = main
        yield


def lines_of(error: BaseException, sources: Sources) -> list[tuple[str, int]]:
    """The user's lines that led to an error, the innermost first."""
    frames = reversed(list(traceback.walk_tb(error.__traceback__)))
    lines = [(frame.f_code.co_filename, line) for frame, line in frames]
    return [each for each in lines if each[0] in sources]
