"""A request is answered in English, unless its address has `?lang=`."""

from starlette.datastructures import QueryParams
from starlette.types import ASGIApp, Receive, Scope, Send

from nncore.messages import ENGLISH, languages, say, speaking

from ..errors import Refusal
from ..schema import quoted
from .refusals import refuse


class InLanguage:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        query = scope.get("query_string", b"")
        language = QueryParams(query).get("lang", ENGLISH) if b"lang=" in query else ENGLISH
        if language in languages():
            with speaking(language):
                await self.app(scope, receive, send)
        else:
            known = ", ".join(languages())
            message = say("requests.unknown_language", name=quoted(language), known=known)
            await refuse(Refusal("invalid", message))(scope, receive, send)
