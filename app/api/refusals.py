"""Every refusal leaves in one form: `{"error": {"code": …, "message": …}}`."""

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from ..errors import Halt, Refusal
from ..schema import quoted
from ..wire import to_json


def refuse(refusal: Refusal) -> Response:
    # A user's text may hold half of a surrogate pair, which JSON can't carry.
    message = refusal.message.encode(errors="replace").decode()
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
            message = "The server ran out of memory. Try again, or use less data or fewer neurons."
            return Refusal("out_of_memory", message, 413)
        case HTTPException(status_code=404):
            where = quoted(request.url.path)
            return Refusal("not_found", f"There is nothing at {where}. See openapi.json.", 404)
        case HTTPException(status_code=405):
            message = f"This address doesn't take {request.method}. See openapi.json."
            return Refusal("wrong_method", message, 405)
        case HTTPException():
            return Refusal("bad_request", f"{error.detail}.", error.status_code)
    return Refusal("gone", "The client left before the reply was ready.", 499)


def handle_refusals(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> Response:
        return refuse(as_refusal(request, error))

    for kind in (
        Refusal,
        Halt,
        MemoryError,
        HTTPException,
        ClientDisconnect,
    ):
        app.add_exception_handler(kind, handle)
