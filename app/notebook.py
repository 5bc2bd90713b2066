"""A server in the background for each model that a notebook shows."""

import secrets
import socket
import threading
from collections import deque
from html import escape

import uvicorn

from nncore.messages import say

from .api.launch import address, claim_port
from .api.server import create_app
from .api.settings import Settings
from .graph.shown import UserCode

MOST_SERVERS = 12
FRAME_HEIGHT = 720

servers: deque[uvicorn.Server] = deque()


def start_server(settings: Settings, code: UserCode, port: int) -> str:
    """The socket listens before the server starts, so a request that comes early just waits."""
    listener = socket.create_server((settings.host, claim_port(settings.host, port)))
    server = uvicorn.Server(uvicorn.Config(create_app(settings, *code), ws="none", log_config=None))

    def run() -> None:
        with listener:
            server.run([listener])

    threading.Thread(target=run, daemon=True).start()
    servers.append(server)
    # A cell that is run again leaves its earlier server behind.
    if len(servers) > MOST_SERVERS:
        servers.popleft().should_exit = True
    return address(settings.host, listener.getsockname()[1])


def show_inline(code: UserCode, port: int) -> str:
    """The link is for a notebook that shows no frames. Nobody can know the notebook's address, so
    a key lets it hold the frame.
    """
    from IPython.display import publish_display_data

    settings = Settings(frame_key=secrets.token_urlsafe())
    url = start_server(settings, code, port)
    words = say("server.open_in_a_tab", address=url)
    html = (
        f'<p><a href="{url}" target="_blank" rel="noopener">{escape(words)}</a></p>'
        f'<iframe src="{url}?frame={settings.frame_key}" title="Backprop Lab" '
        f'width="100%" height="{FRAME_HEIGHT}" style="border: 0"></iframe>'
    )
    publish_display_data({"text/html": html, "text/plain": words})  # type: ignore[no-untyped-call]
    return url
