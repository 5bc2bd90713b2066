"""Lessons: files of steps that set the lab up, ask for a prediction and check it on the run."""

from pathlib import Path


def rehearse(path: str | Path) -> list[str]:
    """Run every step of a lesson's file. It lists what is wrong: nothing, for a good one."""
    from .rehearsal import problems_in  # Jinja and Markdown wait until a lesson is wanted.

    return problems_in(Path(path))
