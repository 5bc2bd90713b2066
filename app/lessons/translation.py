"""A built-in lesson in another language.

Its file holds the set-up, the checks and the English. A catalogue's `lessons/NAME.json` holds only
words, under keys such as `title`, `step2_text` and `step2_choice1`.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

Table: TypeAlias = dict[str, Any]

LESSON_WORDS = ("title", "summary")
STEP_WORDS = ("title", "text", "question", "hint", "why")
LABELLED = {"choices": "choice", "numbers": "number"}


def area_of(lesson: str) -> str:
    """The catalogue's file leaves out the number that orders the lessons."""
    return f"lessons/{lesson.partition('-')[2]}"


def reworded(lesson: Table, reword: Callable[[str, str], str]) -> Table:
    """A lesson's TOML, with each text replaced by what `reword` gives for its key and itself."""

    def fields(table: Table, names: tuple[str, ...], prefix: str) -> Table:
        return table | {name: reword(prefix + name, table[name]) for name in names if name in table}

    def step_of(step: Table, prefix: str) -> Table:
        step = fields(step, STEP_WORDS, prefix)
        for table, each in LABELLED.items():
            labelled = enumerate(step.get(table, {}).items(), 1)
            step[table] = {
                reword(f"{prefix}{each}{number}", label): check
                for number, (label, check) in labelled
            }
        step["claim"] = [
            claim | {"says": reword(f"{prefix}claim{number}", claim["says"])}
            for number, claim in enumerate(step.get("claim", []), 1)
        ]
        return step

    steps = [step_of(step, f"step{number}_") for number, step in enumerate(lesson["step"], 1)]
    return fields(lesson, LESSON_WORDS, "") | {"step": steps}
