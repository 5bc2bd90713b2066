"""Stops code that doesn't return, where there is no thread or signal to stop it with."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import CodeType
from typing import Any, TypeVar

from ..user_code.time_limit import TookTooLong

T = TypeVar("T")
TOOL = 4
"""One of the ids that `sys.monitoring` keeps for no particular tool."""
monitoring: Any = getattr(sys, "monitoring", None)
"""Pyodide has it. Python 3.11 only imports this module, to write the page's types."""


class Timeout:
    """It reads the clock whenever code from `folder` loops or is called. Other code isn't slowed,
    and a single long call into it is ended only by Stop."""

    def __init__(self, folder: Path) -> None:
        self.folder = str(folder)
        self.deadline: float | None = None

    def look(self, code: CodeType, *offsets: int) -> Any:
        if not code.co_filename.startswith(self.folder):
            return monitoring.DISABLE
        if self.deadline is not None and time.monotonic() > self.deadline:
            raise TookTooLong
        return None

    def within(self, seconds: float, function: Callable[[], T]) -> T:
        outer = self.deadline
        events = monitoring.events.JUMP, monitoring.events.PY_START
        if outer is None:
            monitoring.use_tool_id(TOOL, __name__)
            for event in events:
                monitoring.register_callback(TOOL, event, self.look)
            monitoring.set_events(TOOL, sum(events))
        self.deadline = min(time.monotonic() + seconds, outer or float("inf"))
        try:
            return function()
        finally:
            self.deadline = outer
            if outer is None:
                monitoring.set_events(TOOL, 0)
                monitoring.free_tool_id(TOOL)
