"""Keeps a user's program from changing files, starting programs or using the network.

It keeps accidents out, not attacks: the program still runs as the user.
"""

import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar
from weakref import WeakSet

from nncore.messages import say

from .timeout import within

T = TypeVar("T")

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
REFUSED = {
    *("os.remove", "os.rename", "os.rmdir", "os.mkdir", "os.truncate", "os.link", "os.symlink"),
    *("os.chmod", "shutil.rmtree", "os.system", "os.exec", "os.posix_spawn", "os.startfile"),
    *("subprocess.Popen", "socket.connect", "socket.getaddrinfo", "webbrowser.open"),
    *("os.fork", "os.forkpty", "os.spawn", "os.kill", "os.killpg", "socket.bind", "socket.sendto"),
}


def refuse_changes(applies: Callable[[], bool]) -> None:
    """For the rest of this process's life. Files that are open already can still be written."""
    message = say("programs.kept_out")

    def refuse(event: str, args: tuple[Any, ...]) -> None:
        writes = event == "open" and args[2] & WRITING and not isinstance(args[0], int)
        if (event in REFUSED or (writes and args[0] != os.devnull)) and applies():
            raise PermissionError(message)

    sys.addaudithook(refuse)


def make_read_only() -> None:
    """The whole process, where it does nothing but run the program."""
    sys.dont_write_bytecode = True
    refuse_changes(lambda: True)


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
