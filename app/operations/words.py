"""Looking into a network on text. Neither of these changes its run."""

from pydantic import Field

from ..engine.open_run import OpenRun
from ..engine.run import Run
from ..inspect.prompt import Prompted, answer_prompt
from ..inspect.unrolled import Unrolled, unroll
from ..jobs import Job
from ..limits import LIMITS
from ..schema import Count, Schema, Seed
from .operation import Host


class PromptRequest(Schema):
    run: Run
    prompt: str = Field("", max_length=LIMITS.prompt_characters)
    temperature: float = Field(1.0, ge=0, le=100)
    count: int = Field(0, ge=0, le=LIMITS.continuations)
    """How many continuations to draw."""
    seed: Seed = 0


def prompt(request: PromptRequest, host: Host) -> Job[Prompted]:
    """Each token's chance of following a prompt, and continuations that are drawn by those."""
    opened = OpenRun.open(request.run)
    return answer_prompt(opened, request.prompt, request.temperature, request.count, request.seed)


class UnrollRequest(Schema):
    run: Run
    layer: Count
    sample: Count = 0
    name: str = Field("", max_length=32)
    """One of the layer's parameters, whose number at `index` is wanted."""
    index: Count = 0
    """In the flattened parameter."""


def unrolled(request: UnrollRequest, host: Host) -> Unrolled:
    """A recurrent layer's values and gradients at each step of the next update."""
    opened = OpenRun.open(request.run)
    return unroll(opened, request.layer, request.sample, request.name, request.index)
