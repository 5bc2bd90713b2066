"""Every refusal leaves in one form: `{"error": {"code": …, "message": …}}`.

With `?plain` in the address, its message names a setting as the page does, and not by its key.
"""

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from nncore.messages import say

from ..door.writing import refusal_of, refusal_reply
from ..errors import Halt, Refusal
from ..schema import quoted


def refuse(refusal: Refusal, plain: bool = False) -> Response:
    headers = {"retry-after": "1"} if refusal.status == 429 else None
    return Response(refusal_reply(refusal, plain), refusal.status, headers, "application/json")


def as_refusal(request: Request, error: Exception) -> Refusal:
    match error:
        case Refusal() | Halt() | MemoryError():
            return refusal_of(error)
        case HTTPException(status_code=404):
            where = quoted(request.url.path)
            return Refusal("not_found", say("requests.not_found", path=where), 404)
        case HTTPException(status_code=405):
            message = say("requests.wrong_method", method=request.method)
            return Refusal("wrong_method", message, 405)
        case HTTPException():
            return Refusal(
                "bad_request",
                say("requests.bad_request", status=error.status_code),
                error.status_code,
            )
    return Refusal("gone", say("requests.client_left"), 499)


def handle_refusals(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> Response:
        return refuse(as_refusal(request, error), plain="plain" in request.query_params)

    for kind in (
        Refusal,
        Halt,
        MemoryError,
        HTTPException,
        ClientDisconnect,
    ):
        app.add_exception_handler(kind, handle)
