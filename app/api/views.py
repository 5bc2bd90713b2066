"""Routes for views."""

from .bodies import api_router

router = api_router()
