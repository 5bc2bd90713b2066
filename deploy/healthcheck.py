"""The image's health check. Docker doesn't pass it the server's options, so it looks them up."""

import sys
from argparse import ArgumentParser
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("backprop-lab"))


def server_arguments() -> list[str]:
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):  # The process has just ended.
            words = path.read_text(errors="replace").split("\0")
            if words[1:3] == [COMMAND, "serve"]:
                return words[3:]
    raise SystemExit("The server isn't running.")


parser = ArgumentParser(allow_abbrev=False)
parser.add_argument("--host", default="127.0.0.1")
parser.add_argument("--port", type=int, default=8000)
options, _ = parser.parse_known_args(server_arguments())

# Unlike urllib, this takes no proxy from the environment.
connection = HTTPConnection(options.host, options.port, timeout=4)
connection.request("GET", "/healthz", headers={"host": "localhost"})
sys.exit(connection.getresponse().status != 200)
