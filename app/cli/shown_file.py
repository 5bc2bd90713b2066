"""The file that `show` is given. Each version of it first runs in a confined process.

A program stays there, and answers for its graph. A model's layers must run in the server, which
loads them once that process has come through.
"""

from concurrent.futures import wait
from functools import partial
from pathlib import Path
from typing import Any

from nncore.follow.source import Source
from nncore.messages import LANGUAGE, paragraph

from ..errors import NotReady, Refusal
from ..graph.listing import Program
from ..graph.replies import GraphStep, Listing, Look
from ..graph.shown import ShownProgram, UserCode
from ..jobs import Job, finish
from ..user_code.loader import require_file
from ..user_code.training.judgement import Judgement
from ..user_code.training.source import read_source
from ..user_code.user_model import UserModel
from ..user_code.watching import Stamps, WatchedFile
from . import shown_process
from .confined import Confined
from .shown_process import Followed
from .thread_guard import read_only_within

SECONDS_BETWEEN_LOOKS = 0.1


class Rerun:
    """A function of `shown_process`, called in a new process whenever the file is saved.

    That gives its result, and the files that were read for it.
    """

    def __init__(self, path: Path, function: str, *arguments: Any) -> None:
        self.path, self.call = path, (function, *arguments)
        self.stamps = Stamps(path)
        self.start()

    def start(self) -> None:
        self.stamps.renew()
        self.process = Confined(shown_process.__name__, self.path)
        self.outcome = self.process.begin(*self.call)

    def restart(self) -> None:
        self.process.close()
        self.start()

    def is_done(self) -> bool:
        if self.stamps.changed:
            self.restart()
        return self.outcome.done()

    def waiting(self) -> Job[None]:
        """A save cuts short the run that is under way."""
        while not self.is_done():
            yield partial(wait, [self.outcome], SECONDS_BETWEEN_LOOKS)

    def result(self) -> Any:
        """A `Refusal` if the process didn't come through. A server waits by way of `NotReady`."""
        if not self.is_done():
            raise NotReady(self.waiting)
        try:
            result, paths = self.outcome.result()
        except Refusal as refusal:  # Nothing tells what it had imported by then.
            result, paths = refusal, self.path.parent.glob("*.py")
        self.stamps.add(paths)
        return result

    def last_result(self) -> Any:
        finish(self.waiting())
        return self.result()


class RehearsedFile(WatchedFile):
    def __init__(self, path: Path, name: str) -> None:
        self.rehearsal = Rerun(path, "load_model", name)
        self.refusal: Refusal | None = self.rehearsal.last_result()
        self.loaded = self.rehearsal.outcome
        super().__init__(path, name, read_only_within)

    def load(self) -> UserModel:
        self.rehearsal.process.close()
        if self.refusal:
            raise self.refusal
        return super().load()

    def refresh(self) -> None:
        self.refusal = self.rehearsal.result()
        if self.loaded is not self.rehearsal.outcome:
            self.loaded = self.rehearsal.outcome
            self.reload()


class ConfinedProgram:
    def __init__(self, process: Confined, followed: Followed) -> None:
        self.process, self.followed = process, followed
        self.version = followed.listing["version"]

    def listing(self) -> Listing:
        return self.followed.listing

    def report(self) -> list[str]:
        return self.followed.report

    def view(self, look: Look) -> GraphStep:
        step: GraphStep = self.process.call("view", look)
        return step


def program_now(path: Path, runs: dict[str, Rerun]) -> ShownProgram:
    """What is said of a program is in one language, so each has a run."""
    run = runs[LANGUAGE.get()] = runs.get(LANGUAGE.get()) or Rerun(path, "follow")
    if run.is_done() and not (run.process.alive or run.outcome.exception()):
        run.restart()  # Interrupting a notebook ends its kernel's children too.
    if not isinstance(followed := run.result(), Refusal):
        return ConfinedProgram(run.process, followed)
    try:
        source = read_source(run.path)
    except (Refusal, OSError):
        source = Source(run.path, [""])
    return Program({str(run.path): source}, Judgement("unchecked", followed.message))


def open_file(path: Path, name: str = "") -> UserCode:
    """A model with layers opens in the full lab, and any other program line by line."""
    require_file(path, (".py",) if name else (".py", ".ipynb"))
    run = Rerun(path.resolve(), "follow")
    program = partial(program_now, run.path, {LANGUAGE.get(): run})
    if path.suffix == ".py":
        try:
            model = RehearsedFile(run.path, name or "model")
        except Refusal as refusal:
            if name or refusal.code in ("no_file", "syntax_error"):
                raise
            require_program(run.last_result(), refusal)
        else:
            if not model.loader.skipped:
                run.process.close()
            return UserCode(model, program if model.loader.skipped else None)
    finish(run.waiting())
    return UserCode(program=program)


def require_program(followed: Followed | Refusal, as_a_model: Refusal) -> None:
    """One that ended early is shown, since a later save may go further."""
    if isinstance(followed, Refusal) or followed.trains:
        return
    if as_a_model.code != "no_model":
        raise as_a_model  # It was meant to be one, and what is wrong with that says more.
    if followed.reached_its_end:
        raise Refusal(as_a_model.code, paragraph(as_a_model.message, followed.listing["summary"]))
