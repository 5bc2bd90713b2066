"""Finding lessons. Files are read on every request, so a teacher's edit shows without a restart."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from nncore.messages import ENGLISH, LANGUAGE, entries, say

from ..errors import Refusal
from ..schema import quoted
from .format import Mistake, located, parse
from .plan import PlannedStep, plan
from .replies import ListedLesson
from .translation import area_of


@dataclass(frozen=True)
class PlannedLesson:
    file: str
    version: str
    title: str
    summary: str
    steps: list[PlannedStep]


def load(path: Path, language: str = ENGLISH) -> PlannedLesson:
    with located(path.name):
        try:
            return planned_lesson(path, path.read_text(encoding="utf-8-sig"), language)
        except UnicodeDecodeError:
            raise ValueError(say("lessons.not_utf8")) from None
        except OSError as error:
            raise ValueError(say("lessons.unreadable", cause=error.strerror)) from None


@lru_cache(maxsize=128)
def planned_lesson(path: Path, text: str, language: str) -> PlannedLesson:
    lesson = parse(text, entries(language, area_of(path.stem)))
    version = hashlib.sha256(text.encode()).hexdigest()[:16]
    return PlannedLesson(path.name, version, lesson.title, lesson.summary, plan(lesson))


def files_in(folder: Path | None) -> dict[str, Path]:
    paths = sorted(folder.glob("*.toml")) if folder else []
    return {path.stem: path for path in paths if not path.name.startswith(".")}


class Library:
    """A teacher's lessons come first, but one with a built-in lesson's name takes its place."""

    def __init__(self, built_in: Path, own: Path | None = None) -> None:
        ours = dict(sorted(files_in(built_in).items(), key=lambda each: each[0].index("-")))
        self.theirs = theirs = files_in(own)
        self.own = {name: path for name, path in theirs.items() if name not in ours}
        self.files = self.own | ours | theirs

    def path(self, name: str) -> Path:
        if name not in self.files:
            message = say("lessons.unknown_lesson", name=quoted(name))
            raise Refusal("not_found", message, 404)
        return self.files[name]

    def lesson(self, name: str) -> PlannedLesson:
        """A teacher's lesson stays as they wrote it, in every language."""
        return load(self.path(name), ENGLISH if name in self.theirs else LANGUAGE.get())

    def listing(self) -> list[ListedLesson]:
        return [self.listed(name) for name in self.files]

    def listed(self, name: str) -> ListedLesson:
        own = name in self.own
        try:
            lesson = self.lesson(name)
        except Mistake as mistake:
            return {"name": name, "own": own, "problem": mistake.message}
        title, summary, steps = lesson.title, lesson.summary, len(lesson.steps)
        return {"name": name, "own": own, "title": title, "summary": summary, "steps": steps}
