"""A static host at the far end of a slow link, on loopback."""

import gzip
import mimetypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

BYTES_A_SECOND, ROUND_TRIP_SECONDS, PACKET = 20e6 / 8, 0.02, 16_384
GZIPPED = (".html", ".js", ".css", ".json", ".svg", ".txt", ".wasm")


class SlowHost(ThreadingHTTPServer):
    """All connections share the link. Chromium's own throttle would leave out the workers."""

    request_queue_size = 64

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        paths = [path for path in folder.rglob("*") if path.is_file()]
        self.files = {
            f"/lab/{path.relative_to(folder).as_posix()}": (
                gzip.compress(path.read_bytes(), 6) if path.suffix in GZIPPED else path.read_bytes()
            )
            for path in paths
        }
        self.url = f"http://127.0.0.1:{self.server_port}/lab/"
        self.sent = 0
        self.free_at = 0.0
        self.lock = threading.Lock()

    def carry(self, size: int) -> None:
        """Wait until the link has carried so many more bytes."""
        with self.lock:
            self.free_at = due = max(self.free_at, time.monotonic()) + size / BYTES_A_SECOND
            self.sent += size
        time.sleep(max(0, due - time.monotonic()))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: SlowHost

    def do_GET(self) -> None:
        path = urlsplit(self.path).path
        path += "index.html" if path.endswith("/") else ""
        time.sleep(ROUND_TRIP_SECONDS)
        if (body := self.server.files.get(path)) is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header(
            "content-type", mimetypes.guess_type(path)[0] or "application/octet-stream"
        )
        self.send_header("content-length", str(len(body)))
        self.send_header("cache-control", "max-age=600")  # As GitHub Pages has it.
        if path.endswith(GZIPPED):
            self.send_header("content-encoding", "gzip")
        with suppress(ConnectionError):
            self.end_headers()
            for start in range(0, len(body), PACKET):
                packet = body[start : start + PACKET]
                self.server.carry(len(packet))
                self.wfile.write(packet)
        return None

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def slow_host(folder: Path) -> Iterator[SlowHost]:
    with SlowHost(folder) as host:
        threading.Thread(target=host.serve_forever).start()
        try:
            yield host
        finally:
            host.shutdown()
