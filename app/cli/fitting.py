"""Training in one go, as the `train` command does."""

import math
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from nncore.messages import say

from .. import training
from ..data.tables.choices import find_column
from ..data.tables.opening import read_file
from ..data.tables.replies import TablePreview
from ..data.tables.source import columns_of, file_of, prepare_table
from ..data.tables.text import decode
from ..data.text.sets import usual_cut
from ..engine.curves import Curves
from ..engine.metrics import Figures, Metrics, guessing, measure
from ..engine.open_run import OpenRun
from ..engine.reports import Views
from ..errors import Halt, Refusal
from ..jobs import finish
from ..limits import LIMITS
from ..setup.examples import EXAMPLES
from ..spec import Spec, TrainSpec, by_path, nested
from ..spec.text import TEXT_SETS
from ..storage.saved import Saved, load_saved, saved_after, saved_at_start
from . import selection
from .selection import BestWeights, Sections

SECONDS_BETWEEN_REPORTS = 0.1
FEWEST_UPDATES, MOST_UPDATES = 1500, 60_000
BYTES_PER_CHARACTER = 4
MOST_PRODUCTS = 30_000_000_000
Show = Callable[[float, int, float | None], None]


class Fitted(NamedTuple):
    saved: Saved
    metrics: Metrics
    guessing: Figures
    notes: list[str]
    stopped: str | None


def specs_for(report: TablePreview, asked: Sections, *, search: bool) -> list[Spec]:
    """The preview's spec, or with `search` several to choose among. `asked` goes on top."""
    if problem := report["problem"]:
        raise Refusal(problem["code"], problem["message"])
    suggested, rows = by_path(report["spec"] or {}), report["rows"]
    if search and rows >= selection.FEWEST_ROWS_TO_HOLD_OUT:
        held = {"held_out_share": selection.HELD_OUT_SHARE}
        suggested["data.table"] = report["table"].model_copy(update=held)
    ends = report["inputs"], report["outputs"]
    variants = selection.candidates(rows, *ends, asked) if search else [{}]
    specs = [Spec.read(nested(suggested | by_path(each) | by_path(asked))) for each in variants]
    data = specs[0].data
    prepare_table(None, suggested["data.table"], data.test_share, data.seed)
    return [spec for index, spec in enumerate(specs) if spec not in specs[:index]]


def example_spec(name: str, asked: Sections, reads_a_table: bool) -> Spec:
    """With `asked` on top. Another shape or optimiser replaces what went with the example's."""
    if reads_a_table:
        raise Refusal("invalid", say("table_commands.example_has_no_table", name=name))
    own, changes = by_path(EXAMPLES[name]), by_path(asked)
    if "net.hidden" in changes:
        own.pop("net.layers", None)
    if "train.optimizer" in changes:
        own.pop("train.lr", None)
    return Spec.read(nested(own | changes))


def text_for(example: str, file: Path, encoding: str | None) -> dict[str, Any]:
    """The keys of `data` that put a file's text in place of an example's."""
    data = Spec.read(EXAMPLES.get(example, {})).data
    if data.name not in TEXT_SETS:
        raise Refusal("invalid", say("words.text_needs_example"))
    most = BYTES_PER_CHARACTER * LIMITS.text_characters
    if len(content := read_file(file, most + 1)) > most:
        raise Refusal("too_large", say("words.file_too_long", most=LIMITS.text_characters))
    text = decode(content, encoding)[0].decode() if content else ""
    return {"name": "text", "text": text, "by": data.by or usual_cut(data.name)}


def begin(spec: Spec) -> Saved:
    reply = finish(training.start(spec, Views(health=True, sample=True)))
    file = file_of(spec.data.table) if spec.data.table else None
    return saved_at_start(reply["run"], reply["curves"], file)


def fit_table(specs: list[Spec], epochs: int | None, show: Show) -> Fitted:
    """A new run, with whichever of `specs` does best under cross-validation."""
    try:
        spec = min(specs, key=selection.cross_validated_loss) if specs[1:] else specs[0]
    except KeyboardInterrupt:
        stopped = say("table_commands.interrupted", count=0)
        return fit(begin(specs[0]), 0, {}, show)._replace(stopped=stopped)
    return fit(begin(spec), epochs, {}, show)


def resume(path: Path, asked: Sections, target: str | None, reads_anew: bool) -> Saved:
    """A saved run, if nothing is asked for that would need a new one."""
    saved = load_saved(path)
    table = saved.spec.data.table
    if table and table.recipe and target is not None:
        same = find_column(columns_of(table).columns, target) == table.recipe.target.column
        target = None if same else target
    if reads_anew or target is not None or set(asked) - {"train"}:
        raise Refusal("invalid", say("table_commands.saved_run_is_fixed"))
    return saved


def default_epochs(opened: OpenRun, per_epoch: int, *, stops_early: bool) -> int:
    """Enough updates for a small table, enough epochs for a larger, and seconds for the largest."""
    epochs = max(30, FEWEST_UPDATES // per_epoch) * (4 if stops_early else 1)
    affordable = MOST_PRODUCTS // (len(opened.data.train) * opened.cost.products)
    if not opened.data.has_plane:
        epochs = min(epochs, affordable)
    return max(1, min(epochs, MOST_UPDATES // per_epoch))


def fit(saved: Saved, epochs: int | None, changes: dict[str, Any], show: Show) -> Fitted:
    """Train on. With no `epochs`, a run that has held-out rows ends where it did best on them.

    An overflow or Ctrl-C ends it early, with the last good state kept, or the best.
    """
    run = saved.run
    train = TrainSpec.read(run.spec.train.model_dump() | changes)
    run.spec = run.spec.model_copy(update={"train": train})
    opened = OpenRun.open(run)
    held_out = opened.data.held_out if epochs is None else None
    best = BestWeights(opened, held_out) if held_out else None
    notes = [opened.data.note] if opened.data.note else []
    per_epoch = math.ceil(len(opened.data.train) / train.batch_size)
    if epochs is None:
        epochs = default_epochs(opened, per_epoch, stops_early=bool(best))
        notes += [] if best else [say("table_commands.none_held_out")]
    first, last = opened.step, opened.step + epochs * per_epoch
    between_looks = min(per_epoch, 200) if best else last
    curves, stopped, before = Curves(opened, health=True), None, opened.snapshot()
    try:
        while opened.step < last and not (best and best.is_long_past(FEWEST_UPDATES)):
            before = opened.snapshot()
            look_at = opened.step + between_looks - (opened.step - first) % between_looks
            deadline = perf_counter() + SECONDS_BETWEEN_REPORTS
            finish(training.train_to(opened, min(look_at, last), deadline, curves, None))
            if best and opened.step == min(look_at, last):
                best.look()
            losses = curves.columns["train_loss"] or [None]
            show((opened.step - first) / per_epoch, epochs, losses[-1])
    except Halt as halt:
        stopped = halt.message
    except KeyboardInterrupt:  # It may have come in the middle of an update.
        opened.restore(before)
        stopped = say("table_commands.interrupted", count=opened.step)
    if best:
        steps = {"best": best.snapshot.progress.step, "last": opened.step}
        notes.append(say("table_commands.kept_best", **steps, count=len(best.held_out)))
        opened.restore(best.snapshot)
    kept = sum(step <= opened.step for step in curves.columns["step"])
    columns = {name: column[:kept] for name, column in curves.columns.items()}
    saved = saved_after(saved, opened.run(), columns)
    return Fitted(saved, finish(measure(opened)), guessing(opened), notes, stopped)
