"""JSON schemas of the requests and replies, for the OpenAPI document and the page's types."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, JsonSchemaValue
from pydantic_core import core_schema

from ..schema import FILLED_IN
from . import TABLE
from .operation import Operation

Schemas = dict[str, JsonSchemaValue]
NULL = {"type": "null"}
CLOSED = {"additionalProperties": False}


class AsSent(GenerateJsonSchema):
    """Schemas of what `wire.to_json` writes: every key of a `Schema`, but none that is None."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def int_schema(self, schema: core_schema.IntSchema) -> JsonSchemaValue:
        """Bounds are on what is taken in."""
        return super().int_schema(schema) if self.mode == "validation" else {"type": "integer"}

    def model_fields_schema(self, schema: core_schema.ModelFieldsSchema) -> JsonSchemaValue:
        described = super().model_fields_schema(schema)
        if self.mode == "serialization":
            keys = described["properties"]
            described["required"] = [key for key in keys if is_always_sent(keys[key])]
            described["properties"] = {key: without_null(keys[key]) for key in keys}
        return described

    def dataclass_args_schema(self, schema: core_schema.DataclassArgsSchema) -> JsonSchemaValue:
        described = super().dataclass_args_schema(schema)
        return described | {"required": list(described["properties"]), **CLOSED}

    def typed_dict_schema(self, schema: core_schema.TypedDictSchema) -> JsonSchemaValue:
        return super().typed_dict_schema(schema) | CLOSED


def is_always_sent(schema: JsonSchemaValue) -> bool:
    return FILLED_IN.items() <= schema.items() or NULL not in schema.get("anyOf", [])


def without_null(schema: JsonSchemaValue) -> JsonSchemaValue:
    if "anyOf" not in schema:
        return schema
    kept = {key: value for key, value in schema.items() if key != "default"}
    return kept | {"anyOf": [each for each in schema["anyOf"] if each != NULL]}


def schemas_of(
    modes: Iterable[JsonSchemaMode], refs: str, table: Sequence[Operation[Any, Any]] = TABLE
) -> tuple[Mapping[Any, Any], Schemas]:
    """A schema for each (operation's name, mode), and the definitions that they refer to.

    The mode `validation` is for the request, and `serialization` for the reply. `refs` is where
    the caller will put the definitions.
    """
    wanted = [
        (each.name, mode, TypeAdapter(each.request if mode == "validation" else each.reply))
        for mode in modes
        for each in table
    ]
    schemas, shared = TypeAdapter.json_schemas(
        wanted, ref_template=refs + "{model}", schema_generator=AsSent
    )
    return schemas, shared["$defs"]
