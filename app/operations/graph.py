"""Graphs of a layer and of a program. The check and the follower are imported on first use."""

from pydantic import Field
from typing_extensions import TypedDict

from nncore.messages import LANGUAGE, say

from ..engine.run import Run
from ..engine.run_cache import code_version, digest
from ..errors import Refusal
from ..graph.replies import GraphStep, Listing, Look
from ..graph.shown import ShownProgram
from ..jobs import Job
from ..schema import Count, Schema
from .operation import Host

BYTES_PER_NUMBER = 80
"""Its value, its id, the operands that made it and its gradient."""


class LayerRequest(Look):
    run: Run | None = None
    name: str = Field("", max_length=128)
    """From an earlier reply, in place of `run`. A worker that lacks it says `run_missing`."""
    layer: Count = 0
    backward: bool = False
    """Whether to go to the first step of the way back, whatever `step` says."""


class LayerStep(GraphStep):
    name: str


def layer(request: LayerRequest, host: Host) -> Job[LayerStep]:
    """One step through the operations of a layer, in a run's next update. The loss comes last."""
    from ..graph.layer import layer_walk
    from ..graph.view import view_of

    run, name = request.run, request.name
    if run:
        name = f"{digest(run).name} {code_version(run)}"
    key = name, request.layer, LANGUAGE.get()
    walk = host.graphs.get(key)
    if walk is None:
        if not run:
            raise Refusal("run_missing", say("graph.run_missing"), 404)
        walk = yield from layer_walk(run, request.layer)
        host.graphs.put(key, walk, BYTES_PER_NUMBER * walk.nodes.tape.size)
    if request.backward:
        request = request.model_copy(update={"step": walk.returned_at[None]})
    yield
    return {**view_of(walk, request), "name": name}


class ProgramRequest(Schema):
    script: str | None = Field(None, max_length=64)
    """One that comes with the lessons. Without it, the file that `show` was given."""
    known: str = Field("", max_length=64)
    """The version that the caller has."""


class ProgramReply(TypedDict):
    listing: Listing | None
    """Null if it is still the `known` one."""


def program_for(script: str | None, host: Host) -> ShownProgram:
    from ..graph.opening import built_in

    if script is not None:
        return built_in(script)
    if host.program is None:
        raise Refusal("no_program", say("graph.no_program"), 404)
    return host.program()


def program(request: ProgramRequest, host: Host) -> ProgramReply:
    """A program's text and verdict, and the line of each step. No request can carry code."""
    found = program_for(request.script, host)
    return {"listing": None if found.version == request.known else found.listing()}


class ProgramStepRequest(Look):
    script: str | None = Field(None, max_length=64)
    version: str | None = Field(None, max_length=64)
    """If the file has been saved since, the reply is `program_changed`."""


def program_step(request: ProgramStepRequest, host: Host) -> Job[GraphStep]:
    """One line of a program's first update: the graph so far, and the working of one cell."""
    found = program_for(request.script, host)
    if request.version not in (None, found.version):
        raise Refusal("program_changed", say("graph.program_changed"), 409)
    yield
    return found.view(request)
