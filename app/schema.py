"""The base of everything that arrives as JSON, and the wording of its refusal."""

import reprlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import core_schema

from .errors import Refusal

Seed = Annotated[int, Field(ge=0, lt=2**32)]
Count = Annotated[int, Field(ge=0, lt=2**53)]  # JavaScript's whole numbers end at 2⁵³.

FILLED_IN: dict[str, Any] = {"x-filled-in": True}
"""Marks a key that a request may leave out, and that every reply has."""

# `repr` would write out all of a huge list, and overflow the stack on a deep one.
BRIEF = reprlib.Repr()
BRIEF.maxlevel, BRIEF.maxlist = 3, 16


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    text = repr(value[:60]) if isinstance(value, str | bytes) else BRIEF.repr(value)
    return text if len(text) <= 60 else f"{text[:59]}…"


def stop_at_first_fault(schema: object) -> None:
    """Pydantic would otherwise hold a complaint for each of a million wrong items."""
    if isinstance(schema, dict):
        if schema.get("type") == "model" and schema["cls"].__pydantic_complete__:
            return  # A nested model was seen to when it was defined.
        if schema.get("type") in ("list", "dict"):
            schema["fail_fast"] = True
        schema = list(schema.values())
    if isinstance(schema, list):
        for part in schema:
            stop_at_first_fault(part)


class Schema(BaseModel):
    """Strict about types, and refuses an unknown key by name."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Callable[[Any], Any]) -> Any:
        schema = handler(source)
        stop_at_first_fault(schema)
        return schema

    @model_validator(mode="before")
    @classmethod
    def only_known_keys(cls, value: Any) -> Any:
        if isinstance(value, dict):
            for key in value:
                if key not in cls.model_fields:
                    known = ", ".join(cls.model_fields)
                    raise ValueError(f"There is no key {quoted(key)}. The keys are {known}.")
        return value

    @classmethod
    def read(cls, value: object, *, strict: bool = True) -> Self:
        """Validate `value`, or raise a `Refusal` that says what is wrong with it."""
        try:
            return cls.model_validate(value, strict=strict)
        except ValidationError as error:
            raise refusal_for(error.errors()) from None


@dataclass(frozen=True, eq=False)
class OneOf:
    """Annotates a string that must be a key of `table`. To the page's types it is any string."""

    table: Iterable[str]
    what: str

    def check(self, name: str) -> str:
        if name not in self.table:
            known = ", ".join(self.table)
            raise ValueError(f"There is no {self.what} {quoted(name)}. Use one of {known}.")
        return name

    def __get_pydantic_core_schema__(self, source: type, handler: Callable[[type], Any]) -> Any:
        return core_schema.no_info_after_validator_function(self.check, handler(source))

    def __get_pydantic_json_schema__(self, schema: Any, handler: Callable[[Any], Any]) -> Any:
        return handler(schema) | {"enum": list(self.table), "tsType": "string"}


def refusal_for(errors: Iterable[Mapping[str, Any]]) -> Refusal:
    """Pydantic's first complaint, as one sentence that begins with the key's path."""
    error = next(iter(errors))
    parts = (str(part)[:60] for part in error["loc"])
    path = ".".join(part for part in parts if not part.startswith("<"))
    if error["type"] == "value_error":
        text = str(error["ctx"]["error"])
        return Refusal("invalid", f"{path}: {text}" if path else text)
    if not path:
        return Refusal("invalid", "Send a JSON object, with Content-Type: application/json.")
    if error["type"] == "missing":
        return Refusal("invalid", f"{path} is missing. Add it to the request.")
    if error["type"] in ("too_long", "string_too_long"):
        size, most = len(error["input"]), error["ctx"]["max_length"]
        what = "items" if error["type"] == "too_long" else "characters"
        return Refusal("invalid", f"{path} has {size:,} {what}. Give at most {most:,}.")
    rule = error["msg"].replace("Input should", "It should")[:300]
    return Refusal("invalid", f"{path} is {quoted(error['input'])}. {rule}.")
