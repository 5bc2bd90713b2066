"""The user's own model, as a source of data and networks. No request can load one: `show` does."""

from contextvars import ContextVar
from typing import NotRequired, Protocol

from typing_extensions import TypedDict

from nncore import Network
from nncore.messages import say

from ..errors import Refusal
from ..spec import DataSpec
from .dataset import Dataset


class UserModelStatus(TypedDict):
    name: str
    notes: list[str]
    """What the lab supplied."""
    slips: list[str]
    file: NotRequired[str]
    version: NotRequired[float]
    """It changes when the file is saved."""
    error: NotRequired[str]
    """Why the file's last version can't be loaded."""


class UserSource(Protocol):
    def dataset(self, spec: DataSpec) -> Dataset: ...
    def network(self, seed: int) -> Network: ...
    def status(self) -> UserModelStatus: ...


# Each cell of a notebook has a server with a model of its own, so this can't be a plain global.
USER_SOURCE: ContextVar[UserSource | None] = ContextVar("user_source", default=None)


def user_source() -> UserSource:
    source = USER_SOURCE.get()
    if source is None:
        message = say("user_code.no_model_served")
        raise Refusal("no_model", message)
    return source
