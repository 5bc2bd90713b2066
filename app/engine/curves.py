"""The curves of a run. Their points fall on fixed steps, however training is divided."""

from contextlib import suppress
from typing import Annotated, Any

from pydantic import WithJsonSchema
from typing_extensions import TypeAliasType

from ..errors import Halt
from ..jobs import Job, Turns
from .health import layer_health
from .metrics import Metrics, measure
from .open_run import OpenRun

FIGURES = ("train_loss", "test_loss", "train_accuracy", "test_accuracy")

COLUMNS_SCHEMA = {
    "type": "object",
    "properties": {"step": {"type": "array", "items": {"type": "number"}}},
    "required": ["step"],
    "additionalProperties": {"type": "array", "items": {}},
}
CurveColumns = TypeAliasType(
    "CurveColumns", Annotated[dict[str, list[Any]], WithJsonSchema(COLUMNS_SCHEMA)]
)


def stride(step: int) -> int:
    """The gap between points. From 50,000 it doubles as the run does, so curves stay short."""
    for end, gap in ((10, 1), (500, 10), (2500, 50)):
        if step < end:
            return gap
    return 250 << max(0, (step // 25_000).bit_length() - 1)


def is_point(step: int) -> bool:
    return step % stride(step) == 0


def next_point(step: int) -> int:
    return step + stride(step) - step % stride(step)


class Curves:
    """Columns with a value for each point. A figure that doesn't apply has no values."""

    def __init__(self, opened: OpenRun, *, health: bool = False) -> None:
        self.opened, self.health = opened, health
        self.columns: CurveColumns = {name: [] for name in ("step", "rate", *FIGURES)}
        self.measured: dict[int, Metrics] = {}
        """The sampled metrics at the last point, by its step."""

    def visit(self) -> Job[None]:
        """Add a point, if the run stands on one."""
        opened = self.opened
        if not is_point(opened.step):
            return
        turns = Turns()
        metrics = yield from measure(opened, sample=True)
        self.measured = {opened.step: metrics}
        yield from turns.offer()
        figures = {name: value for name, value in metrics.items() if name in FIGURES}
        if figures["train_loss"] is None or (
            len(opened.data.test) and figures["test_loss"] is None
        ):
            return
        point = {"step": opened.step, "rate": opened.rate_in_force, **figures}
        with suppress(Halt):  # A user's layer may raise, which the next update will report.
            point |= layer_health(opened) if self.health else {}
        for name, value in point.items():
            if value is not None:
                self.columns.setdefault(name, []).append(value)
        yield from turns.offer()
