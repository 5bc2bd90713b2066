"""The training views that a request may ask for by name, in `views.extra`."""

from collections.abc import Callable
from typing import Any

from ...jobs import Job
from ..open_run import OpenRun
from .bending import bending
from .predictions import confusion, fit

EXTRA_VIEWS: dict[str, Callable[[OpenRun], Job[Any]]] = {
    "confusion": confusion,
    "fit": fit,
    "bending": bending,
}
