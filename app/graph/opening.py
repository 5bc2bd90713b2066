"""The scripts that come with the lessons."""

from functools import cache
from pathlib import Path

from nncore.messages import LANGUAGE, say

from ..errors import Refusal
from ..folders import folder
from ..schema import quoted
from ..user_code.training.source import read_source
from .listing import Program, follow_program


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
