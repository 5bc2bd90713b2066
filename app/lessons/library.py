"""Finding lessons. Files are read on every request, so a teacher's edit shows without a restart."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from nncore.messages import say

from ..errors import Refusal
from ..schema import quoted
from .format import Mistake, located, parse
from .plan import PlannedStep, plan
from .replies import ListedLesson


@dataclass(frozen=True)
class PlannedLesson:
    file: str
    title: str
    summary: str
    steps: list[PlannedStep]


def load(path: Path) -> PlannedLesson:
    with located(path.name):
        try:
            return planned_lesson(path.name, path.read_text(encoding="utf-8-sig"))
        except UnicodeDecodeError:
            raise ValueError(say("lessons.not_utf8")) from None
        except OSError as error:
            raise ValueError(say("lessons.unreadable", cause=error.strerror)) from None


@lru_cache(maxsize=128)
def planned_lesson(file: str, text: str) -> PlannedLesson:
    lesson = parse(text)
    return PlannedLesson(file, lesson.title, lesson.summary, plan(lesson))


def files_in(folder: Path | None) -> dict[str, Path]:
    paths = sorted(folder.glob("*.toml")) if folder else []
    return {path.stem: path for path in paths if not path.name.startswith(".")}


class Library:
    """A teacher's lessons come first, and one with the name of a built-in lesson replaces it."""

    def __init__(self, built_in: Path, own: Path | None = None) -> None:
        self.own = files_in(own)
        self.files = self.own | files_in(built_in) | self.own

    def path(self, name: str) -> Path:
        if name not in self.files:
            message = say("lessons.unknown_lesson", name=quoted(name))
            raise Refusal("not_found", message, 404)
        return self.files[name]

    def lesson(self, name: str) -> PlannedLesson:
        return load(self.path(name))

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
