"""A server in the background for each model that a notebook shows."""

import socket
import threading
from collections import deque

import uvicorn

from .api.launch import address, claim_port
from .api.server import create_app
from .api.settings import Settings
from .data.user_source import UserSource

MOST_SERVERS = 12
FRAME_HEIGHT = 720

servers: deque[uvicorn.Server] = deque()


def start_server(source: UserSource, port: int) -> str:
    """The socket listens before the server starts, so a request that comes early just waits."""
    settings = Settings()
    listener = socket.create_server((settings.host, claim_port(settings.host, port)))
    server = uvicorn.Server(
        uvicorn.Config(create_app(settings, source), ws="none", log_config=None)
    )

    def run() -> None:
        with listener:
            server.run([listener])

    threading.Thread(target=run, daemon=True).start()
    servers.append(server)
    # A cell that is run again leaves its earlier server behind.
    if len(servers) > MOST_SERVERS:
        servers.popleft().should_exit = True
    return address(settings.host, listener.getsockname()[1])


def show_inline(source: UserSource, port: int) -> str:
    from IPython.display import IFrame, display

    url = start_server(source, port)
    display(IFrame(url, "100%", FRAME_HEIGHT, ['title="Backprop Lab"']))  # type: ignore[no-untyped-call]
    return url
