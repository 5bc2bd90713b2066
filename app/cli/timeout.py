"""Calls code that might never return."""

import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from typing import TypeVar

from ..user_code.time_limit import TookTooLong

T = TypeVar("T")


def within(seconds: float, function: Callable[[], T]) -> T:
    """The function's result, or `TookTooLong`. It runs on a thread, which can be left behind."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(function())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=copy_context().run, args=[run], daemon=True)
    thread.start()
    thread.join(seconds)
    if outcome.done():
        return outcome.result()
    # This ends a Python loop at once. A call that blocks is ended when it returns.
    stop = ctypes.py_object(TookTooLong)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), stop)
    thread.join(0.1)
    raise TookTooLong
