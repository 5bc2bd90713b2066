"""A run's past: what was changed and when, checkpoints to replay from, and the curves."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, WithJsonSchema, model_validator

from nncore.messages import say

from ..engine.curves import COLUMNS_SCHEMA
from ..engine.run import OptimizerState, Run, Shapes, shapes_of
from ..errors import Refusal
from ..limits import LIMITS
from ..schema import Count, Schema, quoted
from ..spec import Spec, by_path, nested
from ..wire import MOST_AXES, WireArray, to_json


def known_settings(settings: dict[str, Any]) -> dict[str, Any]:
    try:
        Spec.read(nested(settings))
    except Refusal as refusal:
        raise ValueError(refusal.message) from refusal
    return settings


Settings = Annotated[dict[str, Any], AfterValidator(known_settings)]
Curves = Mapping[str, list[Any]]
StoredCurves = Annotated[
    dict[str, list[float | list[float | None] | None]],
    Field(max_length=64),
    WithJsonSchema(COLUMNS_SCHEMA, mode="serialization"),
]


class Checkpoint(Schema):
    """A run without its spec, from before the changes of its step."""

    step: Count
    epoch: Count
    position: Count
    params: dict[str, WireArray] = Field(max_length=1000)
    running: dict[str, WireArray] | None = Field(None, max_length=1000)
    optimizer: OptimizerState


class Edit(Schema):
    name: str
    index: list[Count] = Field(min_length=1, max_length=MOST_AXES)
    value: float


class Change(Schema):
    """Something that the user did, just before update `step` + 1."""

    step: Count
    settings: Settings | None = None
    suggested: Settings | None = None
    """Settings that followed, which the user didn't choose."""
    edit: Edit | None = None


class History(Schema):
    spec: Spec
    """As it was at the first checkpoint."""
    asked: Settings
    """The part of `spec` that the user chose."""
    changes: list[Change] = Field(max_length=LIMITS.history_changes)
    checkpoints: list[Checkpoint] = Field(min_length=1, max_length=LIMITS.checkpoints)
    curves: StoredCurves

    @model_validator(mode="after")
    def in_order(self) -> Self:
        steps: list[Any] | None = self.curves.get("step")
        if steps is None or not all(isinstance(step, float) for step in steps):
            raise ValueError(say("storage.steps_not_numbers"))
        if not (rising(steps) and rising(each.step for each in self.checkpoints)):
            raise ValueError(say("storage.steps_out_of_order"))
        return self

    def check_holds(self, run: Run) -> None:
        """Raise ValueError unless every checkpoint and edit is of the same network as `run`."""
        shapes = shapes_of(run.params)
        for checkpoint in self.checkpoints:
            alike = (checkpoint.params, *checkpoint.optimizer.state.values())
            same_running = shapes_of(checkpoint.running or {}) == shapes_of(run.running or {})
            if not same_running or any(shapes_of(arrays) != shapes for arrays in alike):
                raise ValueError(say("storage.checkpoint_shapes", step=checkpoint.step))
        check_changes(self.changes, shapes)

    def leads_to(self, run: Run) -> bool:
        """Whether `run` is one of the checkpoints, with the changes up to its step made."""
        here = next((each for each in self.checkpoints if each.step == run.step), None)
        if here is None:
            return False
        replayed = run_at(self.spec, here, self.changes)
        same_spec = not differences(run.spec, replayed.spec)
        return same_spec and to_json(checkpoint_of(replayed)) == to_json(checkpoint_of(run))


def check_changes(changes: list[Change], shapes: Shapes) -> None:
    """Raise ValueError unless they are in order, and every edit is of a value that exists."""
    if any(first.step > second.step for first, second in pairwise(changes)):
        raise ValueError(say("storage.changes_out_of_order"))
    for edit in (change.edit for change in changes if change.edit):
        shape = shapes.get(edit.name, ())
        if len(shape) != len(edit.index) or any(map(int.__ge__, edit.index, shape)):
            raise ValueError(say("storage.edit_has_no_place", name=quoted(edit.name)))


def run_at(spec: Spec, checkpoint: Checkpoint, changes: Iterable[Change]) -> Run:
    """The run at a checkpoint, with the changes up to its step made. `spec` is from before them."""
    settings: dict[str, Any] = {}
    params = dict(checkpoint.params)
    for change in changes:
        if change.step <= checkpoint.step:
            settings |= (change.suggested or {}) | (change.settings or {})
        if change.step == checkpoint.step and (edit := change.edit):
            params[edit.name] = params[edit.name].copy()
            params[edit.name][tuple(edit.index)] = edit.value
    if settings:
        spec = Spec.read(nested(by_path(spec) | settings))
    fields: dict[str, Any] = dict(checkpoint) | {"spec": spec, "params": params}
    return Run.model_construct(**fields)


def rising(steps: Iterable[float]) -> bool:
    return all(first < second for first, second in pairwise(steps))


def checkpoint_of(run: Run) -> Checkpoint:
    fields = {key: getattr(run, key) for key in Checkpoint.model_fields}
    fields["optimizer"] = run.optimizer or OptimizerState(name=run.spec.train.optimizer)
    return Checkpoint.model_construct(**fields)


def differences(spec: Spec, other: Spec) -> dict[str, Any]:
    """The settings that turn `other` into `spec`."""
    old, new = by_path(other), by_path(spec)
    return {path: new[path] for path in new if to_json(new[path]) != to_json(old[path])}


def begun(run: Run, curves: Curves) -> History:
    return History.model_construct(
        spec=run.spec,
        asked=differences(run.spec, Spec()),
        changes=[],
        checkpoints=[checkpoint_of(run)],
        curves={"step": [], **curves},
    )


def extended(history: History, start: Run, end: Run, curves: Curves) -> History:
    """After training from `start` to `end`. Whatever used to follow `start` goes."""
    changes = [change for change in history.changes if change.step <= start.step]
    if settings := differences(end.spec, start.spec):
        changes.append(Change.model_construct(step=start.step, settings=settings))
    checkpoints = [each for each in history.checkpoints if each.step <= start.step]
    if end.step > start.step or not checkpoints:
        checkpoints = [*checkpoints[: LIMITS.checkpoints - 1], checkpoint_of(end)]
    steps: list[Any] = history.curves["step"]
    kept = bisect_right(steps, start.step)
    joined = {name: column[:kept] for name, column in history.curves.items()}
    for name, column in curves.items():
        joined[name] = [*joined.get(name, []), *column]
    update = {"changes": changes, "checkpoints": checkpoints, "curves": joined}
    return history.model_copy(update=update)
