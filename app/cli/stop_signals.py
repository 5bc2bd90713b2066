"""The ways in which a command is told to stop: Ctrl+C, `kill`, and a terminal that closes."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

OTHER_STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def stop_as_ctrl_c_does() -> None:
    """From now on they raise KeyboardInterrupt, unless they are ignored, as under `nohup`."""
    terminals = [stream for stream in (1, 2) if os.isatty(stream)]

    def interrupt(number: int, frame: object) -> None:
        # A closing terminal sends its signal twice, and the second must not stop the saving.
        for each in OTHER_STOPS:
            signal.signal(each, signal.SIG_IGN)
        for stream in terminals:
            if not os.isatty(stream):  # It has closed, and printing to it would raise.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        raise KeyboardInterrupt

    for number in OTHER_STOPS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, interrupt)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """For a command's last, short piece of work, after which it stops anyway."""
    before = {each: signal.signal(each, signal.SIG_IGN) for each in (signal.SIGINT, *OTHER_STOPS)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
