"""Runs a program as `python FILE` would, but with no keyboard, no screen and nothing saved."""

import builtins
import io
import os
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, redirect_stdout
from contextvars import ContextVar
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from nncore.follow.following import Follower, Stop
from nncore.follow.source import Source
from nncore.follow.stand_ins import hooks_for

from ..loader import Loader
from ..plotting import PlottingLoader
from ..time_limit import TookTooLong, Within
from .source import read_source

Sources = dict[str, Source]
FRAMEWORKS = {"torch": "PyTorch", "jax": "JAX", "tensorflow": "TensorFlow"}
SECONDS_TO_RUN, MOST_QUESTIONS = 20, 20
IN_PROGRAM = ContextVar("in_program", default=False)


class Runner(Loader):
    """`sources` gains each of the user's files as it is imported. With no tape, NumPy is itself."""

    def __init__(self, path: Path, texts: Sources, tape: Follower | None, within: Within) -> None:
        super().__init__(path, 0, within)
        self.texts, self.followed = texts, tape is not None
        self.hooks = hooks_for(tape) | {"__may_fail__": self.may_fail} if tape else {}
        self.hooks["input"] = self.press_enter
        self.operations = tape.operations if tape else []
        self.passed_over: list[Exception] = []
        self.questions = 0

    @contextmanager
    def may_fail(self) -> Iterator[None]:
        """Once a statement has begun to run a network, its error ends the program."""
        start = len(self.operations)
        try:
            yield
        except Exception as error:
            if any(each.kind == "product" for each in self.operations[start:]):
                raise
            self.passed_over.append(error)

    def press_enter(self, prompt: object = "") -> str:
        """That takes a question's default, if it has one."""
        self.questions += 1
        if self.questions > MOST_QUESTIONS:
            raise EOFError
        return ""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in FRAMEWORKS:
            raise ModuleNotFoundError(name, name=name)
        if name.partition(".")[0] in ("tqdm", "IPython", "progressbar"):
            self.modules.append(name)
            return ModuleSpec(name, ProgressLoader(), is_package=True)  # type: ignore[arg-type]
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
            with np.errstate(all="ignore"), as_program():
                self.exec_module(module)

        try:
            with self.installed(), sheltered(module, folder or self.path.parent):
                self.within(seconds, run)
        except (Exception, SystemExit, Stop, TookTooLong) as error:
            return error
        finally:
            self.unload()
        return None


class Progress:
    """In place of a progress bar."""

    def __init__(self, iterable: Any = (), *args: Any, **options: Any) -> None:
        self.iterable = iterable

    def __call__(self, iterable: Any) -> Any:
        return iterable

    def __iter__(self) -> Iterator[Any]:
        yield from self.iterable

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return ignore


class ProgressLoader(PlottingLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module).update(
            ProgressBar=Progress,
            tqdm=Progress,
            tqdm_notebook=Progress,
            trange=lambda *n, **options: Progress(range(*n)),
        )


def ignore(*args: Any, **options: Any) -> None:
    pass


@contextmanager
def as_program() -> Iterator[None]:
    token = IN_PROGRAM.set(True)
    try:
        yield
    finally:
        IN_PROGRAM.reset(token)


def only_in_program(stand_in: Callable[..., Any], real: Callable[..., Any]) -> Callable[..., Any]:
    """A notebook's cell may be saving its own files meanwhile, on another thread."""
    return lambda *args, **options: (stand_in if IN_PROGRAM.get() else real)(*args, **options)


@contextmanager
def sheltered(main: ModuleType, folder: Path) -> Iterator[None]:
    """The usual ways to save do nothing, so that the program goes on."""
    real_open, real_main = io.open, sys.modules["__main__"]

    def open_to_read(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        writes = set(mode) & set("wax") and not isinstance(file, int)
        file, mode = (os.devnull, mode.replace("x", "w")) if writes else (file, mode)
        return real_open(file, mode, *args, **options)

    with ExitStack() as stack:
        for owner, name, value in [
            (builtins, "open", only_in_program(open_to_read, real_open)),
            (io, "open", only_in_program(open_to_read, real_open)),
            (os, "mkdir", only_in_program(ignore, os.mkdir)),
            (time, "sleep", only_in_program(ignore, time.sleep)),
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
