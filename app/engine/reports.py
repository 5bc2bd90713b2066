"""What every reply says of a run: the run, its metrics, and whatever else was asked for."""

from contextlib import suppress
from typing import Annotated, Any, TypeAlias

from pydantic import Field

from ..errors import Halt
from ..jobs import Job
from ..limits import LIMITS
from ..schema import OneOf, Schema
from .curves import Curves
from .metrics import measure
from .open_run import OpenRun
from .pictures import GRID_SIZES, picture
from .recording import Recording
from .scene import scene
from .views import EXTRA_VIEWS

Reply: TypeAlias = dict[str, Any]
ExtraView = Annotated[str, OneOf(EXTRA_VIEWS, "view")]


class Views(Schema):
    scene: bool = False
    """The layers, names and points."""
    picture: int = Field(0, ge=0, le=GRID_SIZES[0])
    """Regions and heat maps, on a grid of at most this many points a side."""
    glance: bool = False
    """The next batch's first sample, forward and backward, for a diagram in motion."""
    health: bool = False
    """Each layer's figures in the curves."""
    sample: bool = False
    """On large data, metrics from a fixed sample."""
    explain: bool = False
    """With a step: the sentences and formulas of each stage."""
    extra: list[ExtraView] = Field([], max_length=8)


def report(opened: OpenRun, views: Views, curves: Curves, halt: Halt | None = None) -> Job[Reply]:
    reply: Reply = {"run": opened.run(), "curves": curves.columns}
    products = (len(opened.data.train) + len(opened.data.test)) * opened.network.flat.size
    sample = views.sample or products > LIMITS.exact_products
    reply["metrics"] = metrics = yield from measure(opened, sample=sample)
    if metrics["train_loss"] is None:
        # A user's model gives NaN where its code raises, and keeps the cause as `fault`.
        halt = getattr(opened.network, "fault", None) or Halt(
            "diverged",
            "With these weights the loss overflows, so it can't be measured. "
            "Make the largest weights smaller, or reset.",
        )
    reply["stopped"] = halt and halt.reply()
    if views.scene:
        reply["scene"] = scene(opened)
    if views.picture:
        reply["picture"] = yield from picture(opened, views.picture)
    if views.glance:
        reply["glance"] = glance(opened)
    for name in views.extra:
        with suppress(Halt):  # As in `glance`.
            reply.setdefault("extra", {})[name] = yield from EXTRA_VIEWS[name](opened)
    return reply


def glance(opened: OpenRun) -> Reply:
    x, t = opened.trainer.next_batch()
    recording = Recording(opened, samples=1)
    opened.trainer.seed_dropout()
    with suppress(Halt):  # The update that meets the same fault will report it.
        recording.backpropagate(x, t)
    return {"batch": recording.batch(x, t), "loss": recording.loss, "stages": recording.stages}
