"""What is asked and sent about a graph. Places and sizes are in pixels, where 1rem is 14."""

from typing import Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from ..schema import Count, Schema
from ..wire import WireArray

Phase = Literal["start", "forward", "backward", "update"]


class Cell(Schema):
    """One number of an array, or of its true gradient. With no `index`, a telling one is chosen."""

    array: Count
    gradient: bool = False
    index: list[Count] | None = Field(None, max_length=64)


class Look(Schema):
    """Where in a graph the user is."""

    step: Count = 0
    cell: Cell | None = None
    """The one to work out, in place of the step's own."""
    opened: list[Count] = Field([], max_length=64)
    """Boxes that are not to be folded."""
    unfolded: bool = False
    """Whether long sums show many more terms."""
    sample: Count = 0
    lanes: int = Field(2, ge=1, le=8)
    """How many rows of circles there is room for."""


class GradientVerdict(TypedDict):
    right: bool
    text: str


class ArrayWindow(TypedDict):
    """An array, or as much of its last two axes as is shown."""

    label: str
    shape: list[int]
    corner: Cell
    """The first cell that is shown."""
    values: WireArray | None
    """A matrix. It is null until its step has come."""
    overflows: bool
    """Whether some of it isn't finite. Such a number is sent as 0."""
    is_gradient: bool
    verdict: GradientVerdict | None


class Tile(ArrayWindow):
    x: float
    y: float
    """The middle of its edge that is nearest to the wire."""
    above: bool
    width: float
    height: float


class Circle(TypedDict):
    x: float
    y: float
    width: float
    label: str
    about: str
    opens: list[int]
    """For a box: what to add to a request's `opened`."""
    step: int
    state: Literal["done", "current", "ahead"]


class DrawnWire(TypedDict):
    points: list[tuple[float, float]]
    branches: bool
    ends: bool
    """Whether it ends in an arrow."""
    forward: bool
    backward: bool
    """Whether a value, and a gradient, has passed along it."""


class Drawing(TypedDict):
    width: float
    height: float
    circles: list[Circle]
    tiles: list[Tile]
    wires: list[DrawnWire]
    focus: tuple[float, float] | None


class WorkedTerm(TypedDict):
    value: float
    name: str
    gradient: NotRequired[bool]
    folded: NotRequired[bool]
    source: NotRequired[Cell]


class WorkedLine(TypedDict):
    whose: Literal["yours", "true"] | None
    result: WorkedTerm
    tree: Any
    """A number, a term, or a list of an operation and its operands. Null if it was given."""
    window: ArrayWindow
    cell: Cell


class NamedCell(TypedDict):
    label: str
    cell: Cell


class GraphStep(TypedDict):
    step: int
    steps: int
    phase: Phase
    title: str
    sentence: str
    code: str
    drawing: Drawing
    lines: list[WorkedLine]
    note: str
    choices: list[NamedCell]
    """The step's own arrays."""


class ListedFile(TypedDict):
    name: str
    path: str
    lines: list[list[tuple[str, str]]]
    """Of each line: pairs of a kind of token and its text."""
    cells: list[tuple[int, int]]
    """In a notebook: each line's cell, and its number within that."""


class ListedStep(TypedDict):
    file: int
    line: int
    last_line: int
    mark: Literal["right", "wrong"] | None


class ListedFinding(TypedDict):
    file: int
    line: int
    """It counts the listing's lines, whatever the cell."""
    place: str
    message: str
    fix: str | None


class Listing(TypedDict):
    version: str
    name: str
    verdict: Literal["right", "wrong", "unchecked"]
    summary: str
    files: list[ListedFile]
    steps: list[ListedStep | None]
    """The first is before any line."""
    culprit: int | None
    findings: list[ListedFinding]
    warnings: list[ListedFinding]
    notes: list[str]
    loss: float | None
