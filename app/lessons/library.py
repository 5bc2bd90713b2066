"""Finding lessons. Files are read on every request, so a teacher's edit shows without a restart."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..errors import Refusal
from ..schema import quoted
from .format import Mistake, blaming, parse
from .plan import Leg, plan


@dataclass(frozen=True)
class Plan:
    file: str
    title: str
    summary: str
    legs: list[Leg]


def load(path: Path) -> Plan:
    with blaming(path.name):
        try:
            return planned(path.name, path.read_text(encoding="utf-8-sig"))
        except UnicodeDecodeError:
            raise ValueError("It isn't UTF-8 text. Save it as UTF-8.") from None
        except OSError as error:
            raise ValueError(f"It can't be read: {error.strerror}.") from None


@lru_cache(maxsize=128)
def planned(file: str, text: str) -> Plan:
    lesson = parse(text)
    return Plan(file, lesson.title, lesson.summary, plan(lesson))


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
            message = f"There is no lesson {quoted(name)}. Choose one from the list of lessons."
            raise Refusal("not_found", message, 404)
        return self.files[name]

    def lesson(self, name: str) -> Plan:
        return load(self.path(name))

    def listing(self) -> list[dict[str, Any]]:
        """A file with a mistake is listed with its `problem`."""
        return [
            {"name": name, "own": name in self.own} | described(path)
            for name, path in self.files.items()
        ]


def described(path: Path) -> dict[str, Any]:
    try:
        lesson = load(path)
    except Mistake as mistake:
        return {"problem": mistake.message}
    return {"title": lesson.title, "summary": lesson.summary, "steps": len(lesson.legs)}
