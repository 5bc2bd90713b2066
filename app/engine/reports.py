"""What every reply says of a run: the run, its metrics, and whatever else was asked for."""

from contextlib import suppress
from typing import Annotated, Any, NotRequired, cast

from pydantic import Field
from typing_extensions import TypedDict

from nncore.axes import NEURONS
from nncore.messages import say

from ..errors import Halt, Stopped
from ..jobs import Job
from ..schema import OneOf, Schema
from ..wire import WireArray
from .curves import CurveColumns, Curves
from .metrics import Metrics, can_measure_all, measure
from .open_run import OpenRun
from .pictures import GRID_SIZES, Picture, Rounded, drawn_params, picture
from .recording import Pass, Recording
from .run import Run
from .scene import Scene, scene
from .views import EXTRA_VIEWS, ExtraViews

ExtraView = Annotated[str, OneOf(EXTRA_VIEWS, "view")]
MAPS_OF_STAGE = {"output", "dx", "slope"}


class Views(Schema):
    scene: bool = False
    """The layers, names and points."""
    picture: int = Field(0, ge=0, le=GRID_SIZES[0])
    """Regions and heat maps, on a grid of at most this many points a side. Images have none."""
    glance: bool = False
    """One sample, forward and backward in the next batch, for a diagram in motion."""
    health: bool = False
    """Each layer's figures in the curves."""
    first_point: bool = False
    """At update 0: the curves' point, for the run as it now stands."""
    sample: bool = False
    """On large data, metrics from a fixed sample."""
    explain: bool = False
    """With a step: the sentences and formulas of each stage."""
    extra: list[ExtraView] = Field([], max_length=8)


class Sight(TypedDict):
    """What is drawn of a run."""

    metrics: Metrics
    curves: CurveColumns
    """The points that this call passed."""
    stopped: Stopped | None
    first_point: NotRequired[CurveColumns]
    scene: NotRequired[Scene]
    picture: NotRequired[Picture]
    glance: NotRequired[Pass]
    glance_grads: NotRequired[dict[str, WireArray | Rounded]]
    """With a glance at maps, whose stages are then rounded too."""
    extra: NotRequired[ExtraViews]


class Report(Sight):
    run: Run


def report(opened: OpenRun, views: Views, curves: Curves, halt: Halt | None = None) -> Job[Report]:
    run = opened.run()
    sample = views.sample or not can_measure_all(opened)
    known = curves.measured.get(opened.step) if sample else None
    metrics = known or (yield from measure(opened, sample=sample))
    if metrics["train_loss"] is None:
        # A user's model gives NaN where its code raises, and keeps the cause as `fault`.
        halt = getattr(opened.network, "fault", None) or Halt(
            "diverged", say("runs.loss_overflows")
        )
    stopped = halt.reply() if halt else None
    reply = Report(run=run, metrics=metrics, curves=curves.columns, stopped=stopped)
    if views.first_point and not opened.step:
        first = Curves(opened, health=views.health)
        yield from first.visit()
        reply["first_point"] = first.columns
    if views.scene:
        reply["scene"] = scene(opened)
    if views.picture and opened.data.has_plane:
        reply["picture"] = yield from picture(opened, views.picture)
    if views.glance:
        add_glance(opened, reply)
    if views.extra:
        reply["extra"] = yield from extra_views(opened, views.extra)
    return reply


def extra_views(opened: OpenRun, names: list[str]) -> Job[ExtraViews]:
    made = {}
    for name in names:
        with suppress(Halt):  # As in `add_glance`.
            made[name] = yield from EXTRA_VIEWS[name](opened)
    return cast(ExtraViews, made)


def add_glance(opened: OpenRun, reply: Sight) -> None:
    x, t = opened.trainer.next_batch()
    if opened.data.axes != NEURONS:  # Maps can be seen to change only if their picture stays.
        x[0], t[0] = opened.trainer.batches.x[0], opened.trainer.batches.t[0]
    recording = Recording(opened, samples=1)
    with suppress(Halt):  # The update that meets the same fault will report it.
        recording.backpropagate(x, t)
    reply["glance"] = Pass(
        batch=recording.batch(x, t), loss=recording.loss, stages=recording.stages
    )
    if opened.data.axes != NEURONS:
        reply["glance_grads"] = drawn_params(recording.grads)
        for stage in cast(list[dict[str, Any]], recording.stages):
            stage |= drawn_params({key: stage[key] for key in stage.keys() & MAPS_OF_STAGE})
