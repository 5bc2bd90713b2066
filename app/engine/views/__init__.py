"""The training views that a request may ask for by name, in `views.extra`."""

from collections.abc import Callable
from typing import Any

from typing_extensions import TypedDict

from ...jobs import Job
from ..open_run import OpenRun
from .bending import Bending, bending
from .predictions import Confusion, Fit, confusion, fit
from .words import Fading, WordMap, Written, samples, through_time, word_map


class ExtraViews(TypedDict, total=False):
    """One that doesn't suit the task is None. Those that are for each split are keyed by it."""

    confusion: dict[str, Confusion] | None
    fit: dict[str, Fit] | None
    bending: Bending | None
    samples: list[Written] | None
    word_map: WordMap | None
    through_time: list[Fading] | None


EXTRA_VIEWS: dict[str, Callable[[OpenRun], Job[Any]]] = {
    "confusion": confusion,
    "fit": fit,
    "bending": bending,
    "samples": samples,
    "word_map": word_map,
    "through_time": through_time,
}
