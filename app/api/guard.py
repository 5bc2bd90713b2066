"""Keeps other sites' pages from using the server, and the page from contacting other hosts."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nncore.messages import say

from ..errors import Refusal
from ..schema import quoted
from .refusals import refuse
from .settings import Settings, is_loopback

LOCAL_FRAMES = ("'self'", "http://localhost:*", "http://127.0.0.1:*")
# Plotly writes style elements, and draws its exports through data and blob addresses.
CONTENT_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'none'"
)
HEADERS = {
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app = app
        self.hosts = {host.lower() for host in settings.allowed_hosts}
        self.checks_host = is_loopback(settings.host) or bool(self.hosts)
        self.frames = " ".join([*LOCAL_FRAMES, *settings.allowed_frames])
        self.frame_key = settings.frame_key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault("content-security-policy", self.content_policy(scope))
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self.objection(scope)
        app = refuse(refusal) if refusal else self.app
        await app(scope, receive, send_with_headers)

    def content_policy(self, scope: Scope) -> str:
        """Even `frame-ancestors *` would shut out an editor, whose pages aren't http or https."""
        if self.frame_key and QueryParams(scope["query_string"]).get("frame") == self.frame_key:
            return CONTENT_POLICY
        return f"{CONTENT_POLICY}; frame-ancestors {self.frames}"

    def objection(self, scope: Scope) -> Refusal | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if self.checks_host and not self.knows(host):
            message = say("server.foreign_host", host=quoted(host))
            return Refusal("foreign_host", message, 400)
        works = scope["method"] not in ("GET", "HEAD") or "/api/" in scope["path"]
        if works and from_another_site(headers):
            message = say("server.foreign_origin")
            return Refusal("foreign_origin", message, 403)
        return None

    def knows(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        return "@" not in host and (is_loopback(name) or name in self.hosts)


def from_another_site(headers: Headers) -> bool:
    """Browsers send Sec-Fetch-Site only to HTTPS and loopback, and Origin with every POST.

    An image or a script that is asked of a plain-HTTP name has only its Referer.
    """
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    sender = headers.get("origin") or headers.get("referer")
    return sender is not None and sender.partition("://")[2].split("/")[0] != headers.get("host")
