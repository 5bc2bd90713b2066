"""Training on while a reply travels, in case the same run comes straight back.

At `max`, the trip to the browser and back would leave the process idle for a sixth of the time.
Runs are deterministic, so a request gets the same bits with a head start as without.
"""

from time import perf_counter

from ..wire import to_json
from .curves import Curves
from .open_run import OpenRun
from .run import Run

LONGEST_SECONDS = 0.015


class HeadStart:
    """One run that was sent away, and the curves of its lab from there on."""

    def __init__(self) -> None:
        self.step = 0
        self.sent = b""
        self.curves: Curves | None = None
        self.deadline = 0.0

    def begin(self, sent: Run, opened: OpenRun, health: bool) -> None:
        self.step, self.sent = sent.step, to_json(sent, packed=True)
        self.curves = Curves(opened, health=health)
        self.deadline = perf_counter() + LONGEST_SECONDS

    def drop(self) -> None:
        self.curves = None

    def take(self, run: Run, last: int, health: bool) -> Curves | None:
        """What has been done for this very run, unless that goes past step `last`."""
        curves = self.curves
        if not curves or curves.health != health or curves.opened.step > last:
            return None
        # The step tells most other runs apart, without the cost of writing them out.
        if run.step != self.step or to_json(run, packed=True) != self.sent:
            return None
        self.drop()
        return curves
