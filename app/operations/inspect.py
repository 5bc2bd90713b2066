"""Looking into a run and its next update. None of these changes it."""

from typing import Annotated, Literal

from pydantic import Field

from .. import diagnosis
from ..diagnosis.past import Past
from ..engine.open_run import OpenRun
from ..engine.run import Run
from ..inspect.calls import CodeThatRan, code_that_ran
from ..inspect.cells import Cells, work_cells
from ..inspect.check import NetworkCheck, NumberCheck, check_all, check_one
from ..inspect.paths import Paths, paths_of
from ..inspect.probe import Probe, probe_at, probed_input
from ..inspect.reach import Reach, reach_of
from ..inspect.slopes import Slopes, slopes_of
from ..jobs import Job
from ..schema import Count, Schema
from ..wire import MOST_AXES
from .operation import Host

MOST_INPUTS = 1_000_000


class CheckRequest(Schema):
    run: Run


def check(request: CheckRequest, host: Host) -> Job[NetworkCheck]:
    """Every stage's gradients, beside those found by nudging."""
    return check_all(request.run)


class NudgeRequest(CheckRequest):
    name: str = Field(max_length=32)
    index: list[Count] = Field(max_length=MOST_AXES)


def nudge(request: NudgeRequest, host: Host) -> Job[NumberCheck]:
    """One parameter's gradient, beside the slope found by nudging it."""
    return check_one(request.run, request.name, request.index)


class CodeRequest(CheckRequest):
    sample: Count = 0
    name: str = Field("", max_length=32)
    index: list[Count] = Field([], max_length=MOST_AXES)
    """A cell to keep in view in long arrays, or with `name`, one number of that parameter."""


def code(request: CodeRequest, host: Host) -> Job[CodeThatRan]:
    """The source that runs in each stage, with its variables."""
    return code_that_ran(request.run, request.sample, request.name, request.index)


class SlopesRequest(CheckRequest):
    sample: Count = 0


def slopes(request: SlopesRequest, host: Host) -> Job[Slopes]:
    """∂y/∂x within one sample, for each layer whose formulas are read from its code."""
    return slopes_of(request.run, request.sample)


class PathsRequest(NudgeRequest):
    sample: Count = 0


def paths(request: PathsRequest, host: Host) -> Job[Paths]:
    """A few strong paths from one parameter to the loss, with the derivative of each hop."""
    return paths_of(OpenRun.open(request.run), request.name, request.index, request.sample)


class ProbeRequest(CheckRequest):
    point: list[float] | None = Field(None, min_length=2, max_length=2)
    x: list[float] | None = Field(None, max_length=MOST_INPUTS)
    """In place of a point of the plane: one sample's inputs, flattened."""


def probe(request: ProbeRequest, host: Host) -> Job[Probe]:
    """What every layer gives at one point of the plane, or for one input."""
    return probe_at(request.run, request.point, request.x)


class Cell(Schema):
    array: str = Field(max_length=64)
    """As the layer's code names it: x, y, dx, a parameter such as W, or its gradient, dW."""
    index: Count
    """In the flattened sample, or parameter."""


class CellsRequest(ProbeRequest):
    layer: Count
    phase: Literal["forward", "backward"]
    sample: Count = 0
    cells: list[Cell] = Field(min_length=1, max_length=16)


def cells(request: CellsRequest, host: Host) -> Job[Cells]:
    """The terms that make some cells of one layer: in the next batch, or else in a probe."""
    opened, wanted = OpenRun.open(request.run), [(c.array, c.index) for c in request.cells]
    probing = request.point or request.x
    probed = probed_input(opened, request.point, request.x) if probing else None
    return work_cells(opened, request.layer, request.phase, request.sample, wanted, probed)


class ReachRequest(CheckRequest):
    array: int | Annotated[str, Field(max_length=32)]
    """A layer's place, with −1 for the input, or a parameter's name."""
    index: Count
    """In the flattened sample, or parameter."""


def reach(request: ReachRequest, host: Host) -> Job[Reach]:
    """The cells that one cell sees in the layers before it, and those that it feeds."""
    return reach_of(OpenRun.open(request.run), request.array, request.index)


class DiagnoseRequest(CheckRequest):
    past: Past = Field(default_factory=Past)


def diagnose(request: DiagnoseRequest, host: Host) -> Job[diagnosis.Diagnosis]:
    """What is wrong with a run, found by trying single changes. A healthy one has no findings."""
    return diagnosis.diagnose(request.run, request.past)
