"""Real server processes, on loopback."""

import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import httpx

COMMAND = (sys.executable, "-m", "backprop_lab")


class Server(NamedTuple):
    url: str
    port: int
    process: subprocess.Popen[str]


@contextmanager
def running(
    *args: str, command: Sequence[str] = COMMAND, port: int = 0, **popen: Any
) -> Iterator[Server]:
    """Run a command that serves the page, `serve` by default, until the block ends."""
    full = [*command, *(args or ["serve"]), "--no-browser", "--port", str(port)]
    with subprocess.Popen(full, stdout=subprocess.PIPE, text=True, **popen) as process:
        try:
            found = address_in(process)
            wait_until_healthy(found[0])
            yield Server(found[0], int(found[1]), process)
        finally:
            process.terminate()


def address_in(process: subprocess.Popen[str]) -> re.Match[str]:
    """The first that it prints."""
    address = re.compile(r"http://[\d.]+:(\d+)/")
    return next(filter(None, map(address.search, process.stdout or ())))


def wait_until_healthy(url: str) -> httpx.Response:
    deadline = time.monotonic() + 60
    while True:
        try:
            return httpx.get(f"{url}healthz", trust_env=False).raise_for_status()
        except httpx.HTTPError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def hosting(site: Path) -> Iterator[str]:
    """Serve a folder with Python's plain file server, under a sub-path. It gives the address."""
    with TemporaryDirectory() as root:
        Path(root, "class").mkdir()
        Path(root, "class", "lab").symlink_to(site)
        command = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1"]
        streams: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        command += ["--directory", root, "--protocol", "HTTP/1.1"]
        with subprocess.Popen(command, text=True, **streams) as process:
            try:
                yield address_in(process)[0] + "class/lab/"
            finally:
                process.terminate()
