"""Routes for own."""

from .bodies import api_router

router = api_router()
