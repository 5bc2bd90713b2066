"""Where a program comes from: the file that `show` is given, or a lesson's script."""

from functools import cache
from pathlib import Path

from nncore.follow.source import Source, display_path
from nncore.messages import LANGUAGE, say

from ..errors import Refusal
from ..folders import folder
from ..schema import quoted
from ..user_code.time_limit import Within
from ..user_code.training.source import read_source
from ..user_code.training.verdict import Judgement
from ..user_code.watching import WatchedFile, stamp
from .listing import Program, follow_program
from .shown import UserCode


def open_file(path: Path, name: str, within: Within) -> UserCode:
    """A model with layers opens in the full lab, and any other program line by line."""
    program = WatchedProgram(path, within)
    if path.suffix == ".ipynb" and path.is_file() and not name:
        return UserCode(program=program.current)
    try:
        model = WatchedFile(path, name or "model", within)
    except Refusal as refusal:
        if name or refusal.code in ("no_file", "syntax_error"):
            raise
        judgement = program.current().judgement
        if refusal.code != "no_model" and not judgement.trains:
            raise  # It was meant to be a model, and what is wrong with that says more.
        if not judgement.trains and judgement.trial and not judgement.trial.ending:
            raise Refusal(refusal.code, f"{refusal.message} {judgement.summary}") from None
        return UserCode(program=program.current)
    return UserCode(model, program.current if model.loader.skipped else None)


class WatchedProgram:
    """A file that is run again whenever it, or one that it imports, is saved."""

    def __init__(self, path: Path, within: Within) -> None:
        self.path, self.within = path.resolve(), within
        self.stamps: dict[Path, tuple[int, int] | None] = {}
        self.last: Program | None = None

    def current(self) -> Program:
        if self.last and all(stamp(path) == before for path, before in self.stamps.items()):
            return self.last
        stamps = {path: stamp(path) for path in (self.path, *self.stamps)}
        try:
            self.last = follow_program(read_source(self.path), self.within)
        except (Refusal, OSError) as error:
            reason = say("user_code.unreadable", file=display_path(self.path), cause=error)
            unchecked = Judgement("unchecked", getattr(error, "message", reason))
            self.last = Program({str(self.path): Source(self.path, [""])}, unchecked)
        self.stamps = {each.path: stamp(each.path) for each in self.last.sources.values()} | stamps
        return self.last


def scripts() -> dict[str, Path]:
    return {path.stem: path for path in (folder("templates") / "scripts").glob("*.py")}


def built_in(name: str) -> Program:
    """One of the scripts that come with the lessons. They end by themselves."""
    return followed_script(name, LANGUAGE.get())


@cache
def followed_script(name: str, language: str) -> Program:
    if name not in scripts():
        known = ", ".join(sorted(scripts()))
        raise Refusal("not_found", say("graph.no_script", name=quoted(name), known=known), 404)
    return follow_program(read_source(scripts()[name]), lambda seconds, function: function())
