"""What a lesson's file may hold, and how a mistake in one is reported."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from nncore.messages import say

from ..errors import Refusal
from ..schema import Schema, fault_of
from ..wire import WireArray
from .expressions import Expression, Prose
from .translation import reworded

MOST_UPDATES = 100_000

Sections = dict[str, dict[str, Any]]
"""Keys of the spec. TOML reads `train.lr = 1` as {"train": {"lr": 1}}."""
Title = Annotated[str, Field(min_length=1, max_length=200)]


class Claim(Schema):
    says: Prose
    check: Expression


class Step(Schema):
    title: Title
    name: str | None = Field(None, pattern=r"^[A-Za-z]\w*$")
    """What later steps call the figures at the end of this one."""
    setup: Sections | None = None
    weights: dict[str, WireArray] | None = None
    change: Sections | None = None
    from_stage: str | None = None
    to_update: int | None = Field(None, ge=0, le=MOST_UPDATES)
    to_stage: str | None = None
    script: str | None = Field(None, max_length=64)
    """A built-in script, which takes the network's place. A lesson's file can't bring code."""
    from_line: int | None = Field(None, ge=1)
    to_line: int | None = Field(None, ge=1)
    pick: str | None = None
    tab: Literal["explain", "chain", "matrices", "graph", "code", "check"] = "explain"
    text: Prose = ""
    question: Prose = ""
    choices: dict[Prose, Expression] = Field({}, max_length=8)
    numbers: dict[Prose, Expression] = Field({}, max_length=8)
    within: float | None = Field(None, ge=0)
    hint: Prose = ""
    claim: list[Claim] = Field([], max_length=8)
    why: Prose = ""

    @property
    def starts_afresh(self) -> bool:
        return self.setup is not None or self.weights is not None

    @model_validator(mode="after")
    def fits_together(self) -> Self:
        if self.choices and self.numbers:
            raise ValueError(say("lessons.choices_and_numbers"))
        if bool(self.question) != bool(self.choices or self.numbers):
            raise ValueError(say("lessons.question_incomplete"))
        if self.change and self.starts_afresh:
            raise ValueError(say("lessons.change_in_new_run"))
        of_network = {"setup", "weights", "change", "from_stage", "to_update", "to_stage", "pick"}
        if self.script and (clash := sorted(of_network & self.model_fields_set)):
            raise ValueError(say("lessons.script_and_network", key=clash[0]))
        if not self.script and (self.from_line or self.to_line):
            raise ValueError(say("lessons.line_without_script"))
        return self


class Lesson(Schema):
    title: Title
    summary: str = Field("", max_length=300)
    setup: Sections = Field({})
    weights: dict[str, WireArray] = Field({})
    step: list[Step] = Field(min_length=1, max_length=40)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` in front of any complaint from the block. Places nest, outermost first.

    A place is written in the file's own keys, such as `step 2, claim 1`.
    """
    try:
        yield
    except Mistake as mistake:
        raise Mistake(f"{place}, {mistake.message}") from None
    except (Refusal, ValueError) as error:
        raise mistake_at(place, str(error)) from None


class Mistake(Refusal):
    """A fault in a lesson's file. Its message begins with the place."""

    def __init__(self, message: str) -> None:
        super().__init__("bad_lesson", message)


def mistake_at(place: str, fault: str) -> Mistake:
    return Mistake(say("requests.fault_at", place=place, fault=fault))


def parse(text: str, translation: Mapping[str, str]) -> Lesson:
    try:
        table = tomllib.loads(text)
        return Lesson.model_validate(reworded(table, translation.get) if translation else table)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(say("lessons.bad_toml", cause=error)) from None
    except ValidationError as error:
        raise located_error(error.errors()[0]) from None


def located_error(error: ErrorDetails) -> Exception:
    """Pydantic's complaint, with steps and claims counted from 1 as a teacher counts them."""
    parts = [part for part in error["loc"] if part != "[key]"]
    place = "".join(f" {part + 1}" if isinstance(part, int) else f", {part}" for part in parts)
    fault = fault_of(error)
    return mistake_at(place.removeprefix(", "), fault) if place else ValueError(fault)
