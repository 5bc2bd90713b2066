"""Keeps a model's file read-only as it loads, in a process that has other work to do."""

import threading
from collections.abc import Callable
from functools import cache
from typing import TypeVar
from weakref import WeakSet

from ..user_code.read_only import refuse_changes
from .timeout import within

T = TypeVar("T")


class ThreadGuard:
    """Guards the program's own thread for good, and any that starts while the program runs."""

    def __init__(self) -> None:
        self.guarded: WeakSet[threading.Thread] = WeakSet()
        self.bystanders: dict[object, list[threading.Thread]] = {}
        """For each run under way, the threads that were there before it."""
        refuse_changes(self.applies)

    def applies(self) -> bool:
        thread = threading.current_thread()
        is_new = any(thread not in before for before in list(self.bystanders.values()))
        return is_new or thread in self.guarded

    def within(self, seconds: float, function: Callable[[], T]) -> T:
        def run() -> T:
            self.guarded.add(threading.current_thread())
            return function()

        self.bystanders[run] = threading.enumerate()
        try:
            return within(seconds, run)
        finally:
            del self.bystanders[run]


thread_guard = cache(ThreadGuard)
"""An audit hook can't be removed, so a process has only one."""


def read_only_within(seconds: float, function: Callable[[], T]) -> T:
    """`within`, with only the function guarded: a server or a notebook goes on as before."""
    return thread_guard().within(seconds, function)
