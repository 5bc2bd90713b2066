"""What `show` serves."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ..data.user_source import UserSource
    from .listing import Program


class UserCode(NamedTuple):
    """A file that has a model and also trains it is both."""

    model: "UserSource | None" = None
    program: "Callable[[], Program] | None" = None
    """It gives the program as it is now."""
