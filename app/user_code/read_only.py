"""Keeps a user's program from changing files, starting programs or using the network.

It keeps accidents out, not attacks: the program still runs as the user.
"""

import os
import sys
from collections.abc import Callable
from typing import Any

from nncore.messages import say

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
REFUSED = {
    *("os.remove", "os.rename", "os.rmdir", "os.mkdir", "os.truncate", "os.link", "os.symlink"),
    *("os.chmod", "shutil.rmtree", "os.system", "os.exec", "os.posix_spawn", "os.startfile"),
    *("subprocess.Popen", "socket.connect", "socket.getaddrinfo", "webbrowser.open"),
    *("os.fork", "os.forkpty", "os.spawn", "os.kill", "os.killpg", "socket.bind", "socket.sendto"),
    "urllib.Request",
}


def refuse_changes(applies: Callable[[], bool]) -> None:
    """For the rest of this process's life. Files that are open already can still be written."""

    def refuse(event: str, args: tuple[Any, ...]) -> None:
        writes = event == "open" and args[2] & WRITING and not isinstance(args[0], int)
        if (event in REFUSED or (writes and args[0] != os.devnull)) and applies():
            raise PermissionError(say("programs.kept_out"))

    sys.addaudithook(refuse)


def make_read_only() -> None:
    """The whole process, where it does nothing but run the program."""
    sys.dont_write_bytecode = True
    refuse_changes(lambda: True)
