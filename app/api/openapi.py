"""The OpenAPI document, which is made from the table of operations when it is first asked for."""

from inspect import getdoc
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from ..operations import TABLE
from ..operations.operation import FileRequest
from ..operations.schemas import schemas_of
from .routes import ATTACHED, answer_attached, method_of, takes_json

REFS = "#/components/schemas/"
FILE = {"content": {"application/octet-stream": {"schema": {"type": "string"}}}, "required": True}


def as_json(schema: object) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}


def with_file(keys: dict[str, Any]) -> dict[str, Any]:
    parameters = [
        {"name": key, "in": "query", "schema": keys[key]} for key in keys if key != "file"
    ]
    return {"parameters": parameters, "requestBody": FILE}


def openapi(app: FastAPI) -> dict[str, Any]:
    document = get_openapi(title=app.title, version=app.version, routes=app.routes)
    schemas, shared = schemas_of(["validation", "serialization"], REFS)
    for operation in TABLE:
        request, reply = (schemas[operation.name, mode] for mode in ("validation", "serialization"))
        route: dict[str, Any] = {
            "description": getdoc(operation.job),
            "responses": {"200": {"description": "OK", **as_json(reply)}},
        }
        if issubclass(operation.request, FileRequest):
            route |= with_file(shared[request["$ref"].removeprefix(REFS)]["properties"])
        elif takes_json(operation):
            route["requestBody"] = {"required": True, **as_json(request)}
        document["paths"][f"/api/{operation.name}"] = {method_of(operation).lower(): route}
    attached = {
        "description": getdoc(answer_attached),
        "responses": {"200": {"description": "OK"}},
        **with_file({"path": {"type": "string"}}),
    }
    document["paths"][ATTACHED] = {"post": attached}
    document["components"]["schemas"] |= shared
    return document
