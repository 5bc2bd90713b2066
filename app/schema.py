"""The base of everything that arrives as JSON, and the wording of its refusal."""

import re
import reprlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails, core_schema

from nncore.messages import listed, say, sentences

from .errors import Refusal

Seed = Annotated[int, Field(ge=0, lt=2**32)]
Count = Annotated[int, Field(ge=0, lt=2**53)]  # JavaScript's whole numbers end at 2⁵³.

FILLED_IN: dict[str, Any] = {"x-filled-in": True}
"""Marks a key that a request may leave out, and that every reply has."""

# Pydantic's types of error that break the same rule as another.
SAME_RULE = {
    "int_parsing": "int_type",
    "int_from_float": "int_type",
    "float_parsing": "float_type",
    "bool_parsing": "bool_type",
    "model_type": "dict_type",
    "model_attributes_type": "dict_type",
}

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
                    known = listed([*cls.model_fields])
                    raise ValueError(say("requests.unknown_key", key=quoted(key), known=known))
        return value

    @classmethod
    def read(cls, value: object, *, strict: bool = True) -> Self:
        """Validate `value`, or raise a `Refusal` that says what is wrong with it."""
        try:
            return cls.model_validate(value, strict=strict)
        except ValidationError as error:
            raise refusal_for(error.errors()[0]) from None


@dataclass(frozen=True, eq=False)
class OneOf:
    """Annotates a string that must be a key of `table`. To the page's types it is any string."""

    table: Iterable[str]
    kind: str
    """It picks the sentence that refuses another name."""

    def check(self, name: str) -> str:
        if name not in self.table:
            known = listed([*self.table])
            raise ValueError(say(f"requests.unknown_{self.kind}", name=quoted(name), known=known))
        return name

    def __get_pydantic_core_schema__(self, source: type, handler: Callable[[type], Any]) -> Any:
        return core_schema.no_info_after_validator_function(self.check, handler(source))

    def __get_pydantic_json_schema__(self, schema: Any, handler: Callable[[Any], Any]) -> Any:
        return handler(schema) | {"enum": list(self.table), "tsType": "string"}


def fault_of(error: ErrorDetails) -> str:
    """What pydantic found wrong with a value, in our own sentences, which don't say where."""
    kind, context = SAME_RULE.get(error["type"], error["type"]), error.get("ctx", {})
    if kind == "value_error":
        return str(context["error"])
    if kind in ("too_long", "string_too_long"):
        return say(f"requests.size_{kind}", size=len(error["input"]), most=context["max_length"])
    if f"rule_{kind}" not in sentences("requests"):
        return say("requests.wrong_value")
    values = {
        name: f"{value:.15g}" if isinstance(value, float) else value
        for name, value in context.items()
    }
    if "expected" in context:  # Pydantic lists the choices, with English between them.
        values["expected"] = listed(re.findall(r"'[^']*'|\d+", context["expected"]))
    return say(f"requests.rule_{kind}", **values)


def setting_at(place: Sequence[str]) -> str | None:
    """The page's name for the setting that a path such as spec.net.hidden.0 goes through."""
    for section, key in pairwise(place):
        if f"label_{section}_{key}" in sentences("settings"):
            return say(f"settings.label_{section}_{key}")
    return None


def refusal_for(error: ErrorDetails) -> Refusal:
    """Its message begins with the key's path, and its plain form with the setting's name."""
    place = [part for part in (str(each)[:60] for each in error["loc"]) if not part.startswith("<")]
    key, setting, fault = ".".join(place), setting_at(place), fault_of(error)
    if not key:
        is_ours = error["type"] == "value_error"
        return Refusal("invalid", fault if is_ours else say("requests.not_an_object"))
    if error["type"] == "missing":
        return Refusal("invalid", say("requests.key_missing", key=key))
    if error["type"] in ("value_error", "too_long", "string_too_long"):
        message = say("requests.fault_at", place=key, fault=fault)
        plain = setting and say("requests.fault_at", place=setting, fault=fault)
        # A validator that reads a schema of its own has the plain words already.
        if isinstance(inner := getattr(error["ctx"].get("error"), "__cause__", None), Refusal):
            plain = inner.plain
    else:
        value = quoted(error["input"])
        message = say("requests.key_is", key=key, value=value, fault=fault)
        plain = setting and say("requests.setting_is", setting=setting, value=value, fault=fault)
    return Refusal("invalid", message, plain=plain or "")
