"""What is said of a table that has been read."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from ...errors import Problem
from ...spec.table import Role, TableSpec, Task
from ...wire import ByteArray

Kind = Literal["number", "text", "date", "empty"]


class ColumnSummary(TypedDict):
    name: str
    role: Role
    missing: int
    mean: float | None
    kind: Kind
    distinct: int
    reason: str | None
    """Why it is ignored."""
    bars: list[int]


class SomeImages(TypedDict):
    pixels: ByteArray
    """As (N, C, H, W)."""
    labels: list[str]


class TablePreview(TypedDict):
    rows: int
    task: Task | None
    guessed: bool
    """Whether the target is a guess: nobody chose it, and the file doesn't make it plain."""
    classes: list[str] | None
    class_counts: NotRequired[list[int]]
    columns: list[ColumnSummary]
    notes: list[str]
    table: TableSpec
    cells: list[list[str]]
    """The first and last rows, the outlying ones and those that were dropped."""
    row_numbers: list[int]
    outlying: list[int]
    top: list[list[str]]
    """The file's first rows, as they are written."""
    sheets: list[str]
    images: NotRequired[SomeImages]
    """A few of each class, where the features are pixels."""
    inputs: NotRequired[int]
    outputs: NotRequired[int]
    spec: dict[str, dict[str, Any]] | None
    """It starts a run. It is None if `problem` says why none can be started."""
    problem: Problem | None
