"""What the page may ask about the user's own model. No route loads code."""

from fastapi import Request, Response

from ..data.user_source import shown
from .bodies import api_router
from .scheduler import json_reply

router = api_router()


@router.get("/own")
async def own(request: Request) -> Response:
    """The model's name, what the lab supplied, the slips in its layers, and its file's version."""
    return json_reply(request, shown().status())
