"""A moment of a run, as the value of a link's `moment` key. The link's other keys are its spec.

It is `2.step.epoch.position.count.cursor.sample.numbers`, where 2 is the format. Format 1 has no
sample. The numbers are the parameters, the optimiser's state and any running state, as
little-endian float64 in URL-safe base64. They travel because a replay elsewhere could drift.
"""

import base64
import re
from contextlib import suppress
from time import perf_counter

import numpy as np

from nncore.batches import Progress
from nncore.messages import say

from ..engine.curves import Curves
from ..engine.open_run import OpenRun, Snapshot
from ..engine.run import FORMAT, Run
from ..errors import Halt, Refusal
from ..jobs import Job
from ..limits import LIMITS
from ..spec import Spec
from ..spec.address import read_link
from ..training import train_to
from .history import History, begun, extended
from .saved import Saved

REPLAY_SECONDS = 0.5
COUNTS_BY_FORMAT = {"1": 5, "2": 6}
MOMENT = re.compile(r"(\d)((?:\.\d{1,15})+)\.([\w-]*)", re.ASCII)


def write_moment(run: Run, cursor: int, sample: int) -> str:
    flat, state, count, progress, running = OpenRun.open(run).snapshot()
    numbers = np.concatenate([flat, *state, running]).astype("<f8")
    if numbers.size > LIMITS.link_numbers:
        carried = "with_memory" if state else "weights"
        sizes = {"numbers": numbers.size, "most": LIMITS.link_numbers}
        raise Refusal("too_large", say(f"storage.link_too_large_{carried}", **sizes))
    text = base64.urlsafe_b64encode(numbers.tobytes()).decode().rstrip("=")
    counts = progress.step, progress.epoch, progress.position, count, cursor, sample
    return ".".join(map(str, (FORMAT, *counts, text)))


def read_moment(moment: str, opened: OpenRun) -> tuple[Snapshot, int, int]:
    """The moment's state, which must fit the open run's network, its cursor and its sample."""
    version = moment.partition(".")[0]
    if re.fullmatch("[0-9]{1,9}", version) and int(version) > FORMAT:
        message = say("storage.newer_link", format=version, known=FORMAT)
        raise Refusal("newer_link", message)
    damaged = Refusal("damaged_link", say("storage.damaged_link"))
    rows = 1 + len(opened.trainer.optimizer.slots)
    learned = rows * opened.network.flat.size
    size = 8 * (learned + opened.network.flat_running.size)
    found = MOMENT.fullmatch(moment)
    if not found or len(found[3]) != (4 * size + 2) // 3:
        raise damaged
    counts = [int(each) for each in found[2].split(".")[1:]]
    if len(counts) != COUNTS_BY_FORMAT.get(found[1]):
        raise damaged
    numbers = np.frombuffer(base64.urlsafe_b64decode(found[3] + "=="), "<f8")
    if not np.isfinite(numbers).all():
        raise damaged
    step, epoch, position, count, cursor, sample = [*counts, 0][:6]
    progress = Progress(step, epoch, position)
    flat, *state = numbers[:learned].reshape(rows, -1)
    return Snapshot(flat, state, count, progress, numbers[learned:]), cursor, sample


def open_link(fragment: str, moment: str) -> Job[Saved]:
    opened = OpenRun(Spec.read(read_link(fragment)))
    snapshot, cursor, sample = read_moment(moment, opened)
    run = opened.run(snapshot)
    history = yield from past_of(opened, snapshot)
    if history is None:
        opened.restore(snapshot)
        curves = Curves(opened, health=True)
        yield from curves.visit()
        history = begun(run, curves.columns)
    return Saved.model_construct(**dict(run), history=history, cursor=cursor, sample=sample or None)


def past_of(opened: OpenRun, snapshot: Snapshot) -> Job[History | None]:
    """The run from its first weights, if a short replay arrives at the very same bits."""
    first, curves = opened.run(), Curves(opened, health=True)
    yield from curves.visit()
    with suppress(Halt):
        deadline = perf_counter() + REPLAY_SECONDS
        yield from train_to(opened, snapshot.progress.step, deadline, curves, None)
    if opened.step != snapshot.progress.step or not np.array_equal(
        opened.network.flat, snapshot.flat
    ):
        return None
    return extended(begun(first, {}), first, opened.run(snapshot), curves.columns)
