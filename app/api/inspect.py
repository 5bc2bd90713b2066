"""Routes for inspect."""

from .bodies import api_router

router = api_router()
