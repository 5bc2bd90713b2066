"""Routes for lessons."""

from .bodies import api_router

router = api_router()
