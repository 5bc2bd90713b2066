"""What `show` serves."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from ..data.user_source import UserSource
    from .replies import GraphStep, Listing, Look


class ShownProgram(Protocol):
    """A `Program`, which may live in another process."""

    @property
    def version(self) -> str: ...
    def listing(self) -> "Listing": ...
    def view(self, look: "Look") -> "GraphStep": ...
    def report(self) -> list[str]: ...


class UserCode(NamedTuple):
    """A file that has a model and also trains it is both."""

    model: "UserSource | None" = None
    program: Callable[[], ShownProgram] | None = None
    """It gives the program as it is now, or raises `NotReady` while that runs."""
