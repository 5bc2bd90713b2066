"""Prints a JSON schema of every operation's request, or of every reply, keyed by its name.

`make types` turns them into the page's types.
"""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic.json_schema import JsonSchemaMode

from backprop_lab.editor.workspace import Workspace
from backprop_lab.operations.schemas import schemas_of

MODES: dict[str, JsonSchemaMode] = {"requests": "validation", "replies": "serialization"}


def for_typescript(schema: dict[str, Any]) -> dict[str, Any]:
    """The generator reads tuples as an older draft writes them, and makes others of `minItems`."""
    if "prefixItems" in schema:
        schema["items"] = schema.pop("prefixItems")
    else:
        schema.pop("minItems", None)
    if schema.get("additionalProperties") is True:
        schema["additionalProperties"] = {}
    if "$ref" in schema:  # With a key beside it, the type would be written out again.
        return {"$ref": schema["$ref"]}
    return schema


def main(kind: str) -> None:
    table = list(Workspace(Path()).door.operations.values())
    schemas, shared = schemas_of([MODES[kind]], "#/$defs/", table)
    by_name = {name: schema for (name, _), schema in schemas.items()}
    whole = {
        "title": kind.capitalize(),
        "type": "object",
        "properties": by_name,
        "required": list(by_name),
        "additionalProperties": False,
        "$defs": shared,
    }
    print(json.dumps(json.loads(json.dumps(whole), object_hook=for_typescript)))


if __name__ == "__main__":
    main(sys.argv[1])
