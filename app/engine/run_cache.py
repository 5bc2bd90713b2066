"""The runs that a worker has lately sent, by name, so that a request needn't carry one.

A checkpoint and a count of updates are a run, since runs are deterministic. A name is the hash of a
checkpoint, so all who use one mean the same run, and losing the cache changes no result.
"""

import hashlib
from dataclasses import dataclass, replace
from typing import NamedTuple

import msgspec
import numpy as np
from pydantic import BaseModel

from nncore.messages import LANGUAGE, say

from ..data.cache import Cache
from ..data.user_source import user_source
from ..errors import Refusal
from ..limits import LIMITS
from ..memory import reserve
from .open_run import OpenRun
from .run import Run
from .sizes import BYTES_PER_BATCH_VALUE, BYTES_PER_PARAMETER

# What a character of JSON can come to as Python's lists and floats, such as painted points.
BYTES_PER_CHARACTER = 16
# The page may have dropped the replies that were on their way, and go on from the one before.
RUNS_KEPT = 3


class Digest(NamedTuple):
    name: str
    size: int
    """The bytes that the run takes."""


def digest(run: Run) -> Digest:
    arrays = []

    def encode(item: object) -> object:
        if isinstance(item, BaseModel):
            return vars(item)
        arrays.append(np.ascontiguousarray(item))
        return arrays[-1].shape

    text = msgspec.json.encode(run, enc_hook=encode)
    hashed = hashlib.sha256(text)
    for array in arrays:
        hashed.update(array.data)
    size = BYTES_PER_CHARACTER * len(text) + sum(array.nbytes for array in arrays)
    return Digest(hashed.hexdigest(), size)


def code_version(run: Run) -> float | None:
    """Once a user's file is saved again, the same checkpoint leads to other weights."""
    return user_source().status().get("version") if run.spec.data.name == "own" else None


@dataclass(frozen=True)
class Trail:
    """The last few runs that one checkpoint has led to. They are read, and never altered."""

    name: str
    runs: tuple[Run, ...]
    run_bytes: int
    version: float | None
    before: str | None = None
    after: str | None = None
    """The names of the checkpoints on either side of this one."""

    @classmethod
    def begin(cls, run: Run, before: str | None = None) -> "Trail":
        name, size = digest(run)
        return cls(name, (run,), size, code_version(run), before)

    def nearest(self, step: int) -> Run:
        """The run from which the fewest updates lead to `step`."""
        earlier = [run for run in self.runs if run.step <= step]
        if not earlier:
            raise missing()
        return max(earlier, key=lambda run: run.step)

    def at(self, step: int) -> Run:
        run = self.nearest(step)
        if run.step < step:
            raise missing()
        return run

    def with_run(self, run: Run) -> "Trail":
        others = (each for each in self.runs if each.step != run.step)
        return replace(self, runs=(*others, run)[-RUNS_KEPT:])


def missing() -> Refusal:
    return Refusal("run_missing", say("runs.not_cached"), 409)


class RunCache:
    """Half of the bytes are for trails, and half for open runs.

    An open run may hold a large table, and costs only an opening when it is lost. Kept apart, it
    can't push out a trail, whose loss costs a replay.
    """

    def __init__(self, budget: int = LIMITS.run_cache_bytes) -> None:
        self.trails, self.open_runs = Cache(budget // 2), Cache(budget // 2)

    def find(self, name: str, step: int) -> Trail:
        """A request that left before the last reply came has an older name than it need have."""
        trail: Trail | None = self.trails.get(name)
        if trail is None or trail.version != code_version(trail.runs[0]):
            raise missing()
        later: Trail | None = self.trails.get(trail.after)
        if later and later.version == trail.version and later.runs[0].step <= step:
            return later
        return trail

    def keep(self, trail: Trail) -> None:
        self.trails.offer(trail.name, trail, trail.run_bytes * len(trail.runs))

    def move_on(self, trail: Trail, checkpoint: Run) -> Trail:
        """Begin a trail at a run that is being sent whole. Only the one before it is kept."""
        begun = Trail.begin(checkpoint, trail.name)
        if begun.name == trail.name:
            return trail
        self.trails.pop(trail.before)
        self.keep(replace(trail, after=begun.name))
        return begun

    def take(self, name: str, run: Run) -> OpenRun:
        """`run`, open. It leaves the cache, so no two requests ever hold the same one."""
        opened: OpenRun | None = self.open_runs.pop((name, run.step, LANGUAGE.get()))
        if opened is None:
            return OpenRun.open(run)
        reserve("network", network_bytes(opened))
        return opened

    def leave(self, name: str, opened: OpenRun) -> None:
        """Keep it open for the next request, unless it is a user's model.

        Those layers may keep state that the run doesn't hold, which a cold cache wouldn't have.
        """
        if opened.has_user_model:
            return
        splits = opened.data.train, opened.data.test
        # Each layer keeps its last input, which may be a whole picture's.
        opened.network.outputs(splits[0].x[:1])
        size = network_bytes(opened) + sum(each.x.nbytes + each.t.nbytes for each in splits)
        self.open_runs.offer((name, opened.step, LANGUAGE.get()), opened, size)


def network_bytes(opened: OpenRun) -> int:
    neurons = int(opened.data.train.x[0].size) + opened.cost.neurons
    batch = BYTES_PER_BATCH_VALUE * opened.trainer.batches.size * neurons
    return BYTES_PER_PARAMETER * opened.network.flat.size + batch
