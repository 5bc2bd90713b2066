"""A process of its own for a user's file, so that nothing that the file prints, starts, eats or
exits can spoil a report, a server or a notebook. It has no keyboard or screen, and saves nothing.

Calls go to it, and their outcomes come back, as pickles through its standard streams.
"""

import faulthandler
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import weakref
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from importlib import import_module
from pathlib import Path
from typing import IO, Any, cast

from nncore.follow.source import display_path
from nncore.messages import LANGUAGE, say

from ..console import spell_out_missing_symbols
from ..errors import Refusal
from ..user_code.read_only import make_read_only
from . import BLAS_THREADS

MOST_SECONDS, MOST_BYTES = 60, 3 * 2**30
NO_SCREEN = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "MPLBACKEND": "Agg", "SDL_VIDEODRIVER": "dummy"}


class Confined:
    """Calls the functions of one of our modules there, one at a time, each with the file first."""

    def __init__(self, module: str, file: Path) -> None:
        self.file = file
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | NO_SCREEN | dict.fromkeys(BLAS_THREADS, "1"),
        )
        self.calls, self.outcomes = cast(list[IO[bytes]], [self.process.stdin, self.process.stdout])
        self.close = weakref.finalize(self, end, self.process)

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def call(self, function: str, *arguments: Any) -> Any:
        """Whatever keeps it from giving a result is a `Refusal`."""
        timer = threading.Timer(MOST_SECONDS, self.process.kill)
        timer.daemon = True
        timer.start()
        try:
            send((function, self.file, arguments, LANGUAGE.get()), self.calls)
            result = pickle.load(self.outcomes)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            self.close()
            timer.join(0.1)
            raise Refusal("cannot_load", self.why_it_ended(not timer.is_alive())) from None
        finally:
            timer.cancel()
        if isinstance(result, Refusal):
            raise result
        return result

    def begin(self, function: str, *arguments: Any) -> Future[Any]:
        """An executor's thread would be waited for when Python exits."""
        outcome: Future[Any] = Future()

        def wait() -> None:
            try:
                outcome.set_result(self.call(function, *arguments))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=copy_context().run, args=[wait], daemon=True).start()
        return outcome

    def why_it_ended(self, timed_out: bool) -> str:
        file = display_path(self.file)
        if timed_out:
            return say("user_code.process_stopped", file=file, seconds=MOST_SECONDS)
        status = self.process.returncode
        cause = signal.strsignal(-status) if status < 0 else status
        return say("user_code.process_ended", file=file, cause=cause)


def end(process: subprocess.Popen[bytes]) -> None:
    """The collector may call this on a guarded thread, which can't kill. An idle process also
    ends when its pipes close."""
    with suppress(OSError), process:
        process.kill()


def send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def limit_resources() -> None:
    """With no room for a file, even a library that writes from C leaves nothing."""
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: 0}
        limits |= {resource.RLIMIT_DATA: MOST_BYTES} if sys.platform == "linux" else {}
        for kind, most in limits.items():
            _, hard = resource.getrlimit(kind)
            resource.setrlimit(kind, (most if hard < 0 else min(most, hard), hard))


def outcome_of(function: Any, file: Path, arguments: tuple[Any, ...]) -> Any:
    try:
        return function(file, *arguments)
    except Refusal as refusal:
        return refusal
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        message = say("user_code.process_failed", file=display_path(file), cause=cause)
        return Refusal("cannot_load", message)


def answer_calls(module: object) -> None:
    """Until the caller goes."""
    calls, outcomes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    limit_resources()
    make_read_only()
    with suppress(EOFError, OSError):
        while True:
            name, file, arguments, language = pickle.load(calls)
            LANGUAGE.set(language)
            # If the caller is killed meanwhile, this ends even a loop that never lets go of Python.
            faulthandler.dump_traceback_later(2 * MOST_SECONDS, exit=True, file=2)
            send(outcome_of(getattr(module, name), file, arguments), outcomes)
            faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    gc.set_threshold(50_000)
    spell_out_missing_symbols()
    answer_calls(import_module(sys.argv[1]))
    os._exit(0)  # The file's threads and exit handlers are not waited for.
