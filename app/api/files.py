"""Routes for files."""

from .bodies import api_router

router = api_router()
