"""One run of a program on the tape, as far as its first few updates."""

import gc
import math
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from nncore.arrays import Array, Indices
from nncore.follow.following import Follower, Stop, TooLarge
from nncore.follow.graph import Graph, Line, members
from nncore.follow.source import Source
from nncore.tape import NoRule

from ..time_limit import Within
from .assignments import Assignments
from .fitting import Comparison, best_comparison
from .habits import read_too_late, unaccounted
from .loops import Calls, calls_of
from .losses import Loss, own_losses
from .rounds import first_round, next_round
from .running import SECONDS_TO_RUN, Runner, Sources
from .steps import take_steps
from .updates import Round

DEAR = 2500
"""A trial that costs more is too slow to try many mends on."""
SATURATED = 12
MOST_ROUNDS, MOST_WHILE_IDLE, MOST_IN_LATER_ROUNDS = 4, 16, 60
NUMBERS_PER_OPERATION = 3000
"""This many numbers take as long to follow as one operation on few."""


def is_idle(comparisons: list[Comparison]) -> bool:
    """Whether a parameter has had no gradient yet, as a recurrent one hasn't on single words."""
    fits = zip(*(each.fits for each in comparisons), strict=False)
    return any(all(fit.idle and not fit.true.any() for fit in each) for each in fits)


@dataclass
class Trial:
    """With `length`, it stops after that many operations. Else it looks for a whole round."""

    path: Path
    sources: Sources
    within: Within
    nudges: list[tuple[Indices, Array]] = field(default_factory=list)
    length: int = 0
    like: Loss | None = None
    share: float = 1 / 3
    """Of the largest tape."""
    folder: Path | None = None
    """Where it is run, if not beside the file."""
    assignments: Assignments = field(default_factory=Assignments)
    data_lines: frozenset[Line] = frozenset()
    steps: int = 0
    """Where the program takes no step: the sign with which to add its gradients to its weights."""
    earlier: frozenset[Calls] = frozenset()
    """The updates of networks that have been judged already."""

    def __post_init__(self) -> None:
        self.tape = Follower(self.sources, self.look, self.share)
        self.prepare(self.tape)
        self.graph = Graph(self.tape)
        self.first: Round | None = None
        self.unknown: str | None = None
        """The name of an operation with no rule."""
        runner = Runner(self.path, self.sources, self.tape, self.within)
        self.ending = runner.run_main(SECONDS_TO_RUN, self.folder)
        self.passed_over, self.answers = runner.passed_over, runner.answers
        self.downloads = runner.downloads
        if self.steps and not self.ending:
            self.tape.next_look = math.inf
            take_steps(self.tape, self.steps)
        if self.tape.held > 3_000_000:
            gc.collect()  # Earlier trials' tapes are held in cycles.
        if len(self.graph.parents) < len(self.tape.operations):
            self.find_round()
        if self.first and not self.is_whole(self.first):
            self.first = None
            vars(self).pop("comparisons", None)

    def prepare(self, tape: Follower) -> None:
        tape.nudges = sorted(self.nudges, key=lambda each: -each[0][0])
        tape.data_lines, tape.made = self.data_lines, Counter()
        tape.assigned = partial(self.assignments.changed, tape)

    def is_whole(self, round: Round) -> bool:
        """One update is enough, if the program ends there or goes on to score all of its data."""
        if isinstance(self.ending, TooLarge):
            scores = self.ending.args == ("constant",)
            return (round.confirmed or scores) and any(each.evidence for each in self.comparisons)
        if isinstance(self.ending, Exception) and not (round.has_weights or self.comparisons):
            return False
        ended = isinstance(self.ending, SystemExit | None)
        readers = self.graph.readers[round.updates[-1].operation]
        ended |= bool(readers) and any(each.evidence for each in self.comparisons)
        fits = (each.evidence or not each.loss.name for each in self.comparisons)
        steps = {self.graph.site(each.step) for each in round.updates}
        once = not any(self.graph.readers_after(site, round.end) for site in steps)
        return round.confirmed or (ended and once and any(fits))

    def find_round(self) -> None:
        self.graph.catch_up()
        self.first = first_round(self.graph, self.end_of_earlier())
        vars(self).pop("comparisons", None)

    def end_of_earlier(self) -> int:
        stacks = self.tape.stacks if self.earlier else []
        done = {stack for stack in set(stacks) if calls_of(stack) in self.earlier}
        return max((index + 1 for index, stack in enumerate(stacks) if stack in done), default=0)

    def look(self, tape: Follower) -> None:
        count = len(tape.operations)
        if self.length:
            tape.next_look = self.length
            if count >= self.length:
                raise Stop
            return
        self.find_round()
        if self.first and self.first.confirmed and count >= self.first.reach(0.5):
            # Early on, a hidden state can pass for a parameter, but no loss fits it.
            long_enough = count > 3 * self.first.reach(1) + (
                500 if self.first.has_weights else 6000
            )
            if long_enough or (self.comparisons and self.comparisons[0].evidence):
                raise Stop

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """One for each round, up to the first that isn't right."""
        self.unknown, round = None, self.first
        found: list[Comparison] = []
        try:
            while round and len(found) < (MOST_WHILE_IDLE if is_idle(found) else MOST_ROUNDS):
                comparison = best_comparison(round, self.sources, self.like, *found[-1:])
                if round is self.first and self.length and not (comparison and comparison.evidence):
                    comparison = self.by_later_loss(round) or comparison
                    round = comparison.loss.round if comparison else round
                found += [comparison] if comparison else []
                if not comparison or comparison.faults or not self.length:
                    break
                round = next_round(round) if len(round.updates) <= MOST_IN_LATER_ROUNDS else None
        except NoRule as error:
            self.unknown = None if found else str(error)
        return found

    def by_later_loss(self, round: Round) -> Comparison | None:
        """A loss that is computed after each update belongs to the next one."""
        later = None if own_losses(round) else next_round(round)
        found = best_comparison(later, self.sources) if later else None
        return found if found and found.evidence and not found.loss.name else None

    @property
    def comparison(self) -> Comparison | None:
        """The one that decides. A first sample of zeros, as XOR's is, leaves much unseen."""
        found = self.comparisons
        if found and found[-1].faults:
            return found[-1]
        return max(found, key=lambda each: each.right, default=None)

    @property
    def round(self) -> Round | None:
        return self.comparison.loss.round if self.comparison else self.first

    @property
    def passes(self) -> bool:
        if not (self.first and self.comparison and self.comparison.right):
            return False
        return not (any(read_too_late(self.first)) or unaccounted(self.comparisons[0])[0])

    @property
    def scaled(self) -> bool:
        """Whether it ran with other sizes or limits than its own."""
        return bool(self.assignments.samples) or any(each.values for each in self.sources.values())

    @property
    def cut(self) -> list[Line]:
        """The loops that were cut short, but for those of earlier networks."""
        lines = [(file, line) for file, each in self.sources.items() for line in each.limits]
        return [] if self.earlier else lines

    @property
    def main(self) -> Source:
        return self.sources[str(self.path)]

    @property
    def cost(self) -> float:
        """Of the first round, in operations."""
        end = self.first.end if self.first else len(self.tape.operations) - 1
        return end * (1 + self.tape.held / len(self.tape.operations) / NUMBERS_PER_OPERATION)

    def with_fresh_weights(self) -> "Trial":
        """Zero biases, a scale of 1 and tiny weights all hide slips, and make ties at a ReLU.
        Saturated neurons hide them too. A small program also gets more rounds."""
        assert self.first
        rounds = MOST_ROUNDS - 1 if self.cost < 300 else 2 if self.cost < 1500 else 1
        if self.comparison and self.comparison.evidence and self.comparison.faults:
            rounds = 1
        elif self.first.reach(1) - self.first.reach(0) < 200 and is_idle(self.comparisons):
            rounds = 2 * MOST_WHILE_IDLE
        length, steepest = self.first.reach(rounds if self.cost < 6000 else 0.5), self.steepest()
        for size in (1, 0.1, 0.01):
            fresh = replace(self, nudges=self.nudges_for(size, steepest > SATURATED), length=length)
            alike = fresh.first and len(fresh.first.updates) >= len(self.first.updates)
            if alike and fresh.steepest() <= max(SATURATED, steepest if size < 1 else 0):
                return fresh
            if not fresh.nudges:
                break
        return self

    def nudges_for(self, size: float, anew: bool) -> list[tuple[Indices, Array]]:
        assert self.first
        rng, nudges = np.random.default_rng(0), []
        for update in self.first.updates:
            if not update.is_number:
                shape = update.old.shape
                matrix = len(shape) > 1 and min(shape) > 1
                spread = 1 / math.sqrt(update.old.size / min(shape)) if matrix else 0.2
                for ids in self.graph.parts(update.old):
                    values = self.graph.values(ids)
                    noise = rng.normal(0, size * spread, ids.shape)
                    if np.ptp(values) and (anew or (matrix and values.min() >= 0)):
                        nudges.append((ids, noise - values))
                    elif (np.std(values) if ids.size > 1 else abs(values[0])) < spread / 2:
                        nudges.append((ids, noise))
        return nudges

    def steepest(self) -> float:
        """The largest number that goes into an exponential. A mask's are left out."""
        assert self.first
        operations = (self.graph.operations[index] for index in members(self.first.fed))
        inputs = (each.operands[0] for each in operations if each.function in (np.exp, np.tanh))
        sizes = (np.abs(self.graph.values(ids)) for ids in inputs if self.first.varies(ids))
        return max((float(each[each < 5e3].max(initial=0)) for each in sizes), default=0)
