"""Routes for compare."""

from .bodies import api_router

router = api_router()
