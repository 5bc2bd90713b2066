"""Routes for tables."""

from .bodies import api_router

router = api_router()
