"""The system's Firefox, driven by Marionette. It can reach nothing but loopback."""

import json
import re
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from marionette_driver.marionette import Marionette

NAMES = ("firefox-esr", "firefox")
LISTENING = re.compile(r"Listening on port (\d+)")


def write_preferences(profile: Path, closed_port: int) -> None:
    """Firefox calls home as it starts, so it looks up no names, and its proxy is a closed port."""
    preferences = {
        "marionette.port": 0,
        "network.dns.disabled": True,
        "network.dns.disableIPv6": True,
        "network.trr.mode": 5,  # No DNS over HTTPS.
        "network.proxy.type": 1,
        "network.proxy.socks": "127.0.0.1",
        "network.proxy.socks_port": closed_port,
        "network.proxy.socks5_remote_dns": True,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
    }
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines), encoding="utf-8")


@contextmanager
def firefox(profile: Path) -> Iterator[Marionette]:
    program = next(filter(None, map(shutil.which, NAMES)))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        write_preferences(profile, closed.getsockname()[1])
        command = [program, "--headless", "--marionette", "--no-remote", "--profile", str(profile)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                port = next(filter(None, map(LISTENING.search, process.stdout or ())))[1]
                browser = Marionette("127.0.0.1", int(port))
                browser.start_session()
                yield browser
                browser.delete_session()
            finally:
                process.terminate()
