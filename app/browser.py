"""The door for Python that runs in the browser itself, where there is no HTTP and no thread."""

from .errors import Refusal
from .jobs import finish
from .operations import OPERATIONS
from .operations.operation import Host
from .wire import from_json, to_json


def answer(name: str, request: str, host: Host) -> str:
    """The JSON that HTTP gives for this request with `?packed&plain`, be it a refusal."""
    operation = OPERATIONS[name]
    try:
        reply = finish(operation.perform(operation.request.read(from_json(request)), host))
    except Refusal as refusal:
        reply = Refusal(refusal.code, refusal.plain).reply()
    return to_json(reply, packed=True).decode()
