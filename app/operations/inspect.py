"""Looking into a run and its next update. None of these changes it."""

from pydantic import Field

from .. import diagnosis
from ..diagnosis.past import Past
from ..engine.run import Run
from ..inspect.calls import CodeThatRan, code_that_ran
from ..inspect.check import NetworkCheck, NumberCheck, check_all, check_one
from ..inspect.probe import Probe, probe_at
from ..inspect.slopes import Slopes, slopes_of
from ..jobs import Job
from ..schema import Count, Schema
from .operation import Host


class CheckRequest(Schema):
    run: Run


def check(request: CheckRequest, host: Host) -> Job[NetworkCheck]:
    """Every stage's gradients, beside those found by nudging."""
    return check_all(request.run)


class NudgeRequest(CheckRequest):
    name: str = Field(max_length=32)
    index: list[Count] = Field(max_length=2)


def nudge(request: NudgeRequest, host: Host) -> Job[NumberCheck]:
    """One parameter's gradient, beside the slope found by nudging it."""
    return check_one(request.run, request.name, request.index)


class CodeRequest(CheckRequest):
    sample: Count = 0
    name: str = Field("", max_length=32)
    index: list[Count] = Field([], max_length=2)
    """A neuron to keep in view in long arrays, or with `name`, one number of that parameter."""


def code(request: CodeRequest, host: Host) -> Job[CodeThatRan]:
    """The source that runs in each stage, with its variables."""
    return code_that_ran(request.run, request.sample, request.name, request.index)


class SlopesRequest(CheckRequest):
    sample: Count = 0


def slopes(request: SlopesRequest, host: Host) -> Job[Slopes]:
    """∂y/∂x within one sample, for each layer whose formulas are read from its code."""
    return slopes_of(request.run, request.sample)


class ProbeRequest(CheckRequest):
    point: list[float] = Field(min_length=2, max_length=2)


def probe(request: ProbeRequest, host: Host) -> Job[Probe]:
    """What every layer gives at one point of the plane."""
    return probe_at(request.run, request.point)


class DiagnoseRequest(CheckRequest):
    past: Past = Field(default_factory=Past)


def diagnose(request: DiagnoseRequest, host: Host) -> Job[diagnosis.Diagnosis]:
    """What is wrong with a run, found by trying single changes. A healthy one has no findings."""
    return diagnosis.diagnose(request.run, request.past)
