"""One run of a program on the tape, as far as its second update."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from nncore.arrays import Array, Indices
from nncore.follow.following import Follower, Stop
from nncore.follow.graph import Graph, members
from nncore.tape import NoRule

from ..time_limit import Within
from .fitting import Comparison, best_comparison
from .habits import read_too_late, unaccounted
from .losses import Loss
from .running import Runner, Sources
from .updates import Round, first_round

SECONDS_TO_RUN = 20
SATURATED = 12


@dataclass
class Trial:
    """With `length`, it stops after that many operations. Else it looks for a whole round."""

    path: Path
    sources: Sources
    within: Within
    nudges: list[tuple[Indices, Array]] = field(default_factory=list)
    length: int = 0
    like: Loss | None = None
    start: int = 0

    def __post_init__(self) -> None:
        self.tape = Follower(self.sources, self.look)
        self.tape.nudges = self.nudges
        self.graph = Graph(self.tape, self.start)
        self.round: Round | None = None
        self.unknown: str | None = None
        """The name of an operation with no rule."""
        self.ending = Runner(self.path, self.sources, self.tape, self.within).run_main(
            SECONDS_TO_RUN
        )
        if len(self.graph.parents) < len(self.tape.operations):
            self.find_round()

    def find_round(self) -> None:
        self.graph.catch_up()
        self.round = first_round(self.graph)
        vars(self).pop("comparison", None)

    def look(self, tape: Follower) -> None:
        count = len(tape.operations)
        if self.length:
            tape.next_look = self.length
            if count >= self.length:
                raise Stop
            return
        self.find_round()
        if self.round and count >= self.round.confirmed_at:
            # Early on, a hidden state can pass for a parameter, but no loss fits it.
            long_enough = count > 3 * self.round.confirmed_at + 500 or tape.size > 5_000_000
            if long_enough or (self.comparison and self.comparison.evidence):
                raise Stop

    @cached_property
    def comparison(self) -> Comparison | None:
        self.unknown = None
        try:
            return best_comparison(self.round, self.sources, self.like) if self.round else None
        except NoRule as error:
            self.unknown = str(error)
            return None

    @property
    def passes(self) -> bool:
        if not (self.round and self.comparison and self.comparison.right):
            return False
        return not (any(read_too_late(self.round)) or unaccounted(self.comparison)[0])

    def again(
        self, sources: Sources, nudges: list[tuple[Indices, Array]], like: Loss | None = None
    ) -> "Trial":
        length = self.round.confirmed_at if self.round else 0
        return Trial(self.path, sources, self.within, nudges, length, like, self.start)

    def with_fresh_weights(self) -> "Trial":
        """Zero biases, a scale of 1 and tiny weights all hide slips, and make ties at a ReLU."""
        assert self.round
        for size in (1, 0.1, 0.01):
            rng, nudges = np.random.default_rng(0), []
            for update in self.round.updates:
                if update.uses[0] is update.old:
                    ids = np.unique(update.old)
                    matrix = update.old.ndim > 1 and min(update.old.shape) > 1
                    spread = 0.7 / math.sqrt(ids.size / min(update.old.shape)) if matrix else 0.2
                    if np.std(self.graph.values(ids)) < spread and self.graph.opened(ids)[0] >= 0:
                        nudges.append((ids, rng.normal(0, size * spread, ids.shape)))
            if not nudges:
                break
            fresh = self.again(self.sources, nudges)
            alike = fresh.round and len(fresh.round.updates) >= len(self.round.updates)
            if alike and fresh.steepest() <= max(SATURATED, 1.2 * self.steepest()):
                return fresh
        return self

    def past_blank_sample(self) -> "Trial":
        """A first sample of zeros, as XOR's is, gives the first weights no gradient to check."""
        fits = self.comparison.fits if self.comparison else []
        blank = any(
            fit.idle and self.graph.operations[fit.update.use].kind == "product" for fit in fits
        )
        if not (self.round and blank):
            return self
        later = Trial(self.path, self.sources, self.within, self.nudges, start=self.round.end + 1)
        return later if later.round else self

    def steepest(self) -> float:
        """The largest number that goes into an exponential."""
        assert self.round
        operations = (self.graph.operations[index] for index in members(self.round.fed))
        inputs = (each.operands[0] for each in operations if each.function in (np.exp, np.tanh))
        sizes = (np.abs(self.graph.values(ids)) for ids in inputs)
        return max((float(each[each < 1e4].max(initial=0)) for each in sizes), default=0)
