"""Starting the server, and saying where it is."""

import errno
import gc
import os
import signal
import socket
import threading
import time
import webbrowser
from functools import partial
from typing import TYPE_CHECKING

import uvicorn
from starlette.types import ASGIApp
from uvicorn.supervisors.multiprocess import SIGNALS

from nncore.messages import say

from ..console import spell_out_missing_symbols
from ..errors import Refusal
from .settings import Settings

if TYPE_CHECKING:
    from ..graph.shown import UserCode

EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def claim_port(host: str, port: int) -> int:
    """Check that the port can be had, and give its number, since 0 asks for any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            message = say("server.port_in_use", port=port, other=port % 65535 + 1)
        elif error.errno and error.errno > 0:
            reason = os.strerror(error.errno)
            message = say("server.cannot_listen", host=host, port=port, reason=reason)
        else:
            message = say("server.no_such_host", host=host, port=port)
        raise Refusal("cannot_listen", message) from None


def address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def class_addresses(port: int) -> list[str]:
    """Where other machines on the network can reach this one."""
    import ifaddr

    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    usable = [ip for ip in found if isinstance(ip, str) and not ip.startswith(("127.", "169.254."))]
    return [address(ip, port) for ip in usable or [socket.gethostname()]]


def open_when_ready(host: str, port: int) -> None:
    def wait_and_open() -> None:
        for _ in range(600):
            try:
                socket.create_connection((host, port), timeout=1).close()
            except OSError:
                time.sleep(0.05)
            else:
                webbrowser.open(address(host, port))
                return

    threading.Thread(target=wait_and_open, daemon=True).start()


def application(user_code: "UserCode | None" = None) -> ASGIApp:
    """What each worker serves. All that its imports make is kept, so the collector may skip it."""
    gc.disable()
    try:
        from ..data.sources import real_set
        from .server import create_app

        if not user_code:
            real_set("mnist")  # Later, it would hold up everyone who shares the worker.
        return create_app(None, *user_code or ())
    finally:
        gc.freeze()
        gc.enable()


def stop_workers_on_hangup() -> None:
    """Uvicorn would restart them when the terminal closes, and even under `nohup`."""
    if not hasattr(signal, "SIGHUP"):
        return
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        SIGNALS.pop(signal.SIGHUP, None)
    else:
        SIGNALS[signal.SIGHUP] = "TERM"


def launch(
    settings: Settings,
    port: int,
    workers: int,
    browser: bool,
    user_code: "UserCode | None" = None,
) -> None:
    """Serve until interrupted."""
    port = claim_port(settings.host, port)
    local = EVERY_ADDRESS.get(settings.host, settings.host)
    print(say("server.serving_at", address=address(local, port)), flush=True)
    if settings.host in EVERY_ADDRESS:
        print(say("server.class_address", addresses=", ".join(class_addresses(port))), flush=True)
    if browser:
        open_when_ready(local, port)
    settings.export()
    stop_workers_on_hangup()
    uvicorn.run(
        partial(application, user_code) if user_code else f"{__name__}:application",
        factory=True,
        host=settings.host,
        port=port,
        workers=workers,
        ws="none",
        log_level="warning",
        access_log=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )


def serve_user_code(code: "UserCode", port: int, browser: bool) -> None:
    """Serves on loopback alone, since the page runs the user's code."""
    spell_out_missing_symbols()  # A script's call doesn't come through the command line.
    if code.model:
        status = code.model.status()
        notes = status["notes"] + status["slips"]
    else:
        notes = code.program().report() if code.program else []
    for note in notes:
        print(note)
    launch(Settings(), port, 1, browser, code)
