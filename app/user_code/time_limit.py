"""Calling code that might never return. Only a door can stop it, so the door supplies the means."""

from collections.abc import Callable
from typing import Protocol, TypeVar

T = TypeVar("T")


class TookTooLong(BaseException):
    """Not an `Exception`, so that the user's `except Exception` doesn't swallow it."""


class Within(Protocol):
    def __call__(self, seconds: float, function: Callable[[], T]) -> T:
        """The function's result, or `TookTooLong`."""
