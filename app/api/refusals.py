"""Every refusal leaves in one form: `{"error": {"code": …, "message": …}}`.

With `?plain` in the address, its message names a setting as the page does, and not by its key.
"""

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from nncore.messages import say

from ..errors import Halt, Refusal
from ..schema import quoted
from ..wire import to_json


def refuse(refusal: Refusal, plain: bool = False) -> Response:
    # A user's text may hold half of a surrogate pair, which JSON can't carry.
    message = (refusal.plain if plain else refusal.message).encode(errors="replace").decode()
    body = to_json(Refusal(refusal.code, message).reply())
    headers = {"retry-after": "1"} if refusal.status == 429 else None
    return Response(body, refusal.status, headers, "application/json")


def as_refusal(request: Request, error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case Halt():  # A user's layer raised, in a call that has no run to give back.
            return Refusal(error.reason, error.message)
        case MemoryError():
            message = say("server.out_of_memory")
            return Refusal("out_of_memory", message, 413)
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
