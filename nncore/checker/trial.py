"""Runs a part once with plain arrays, as its author would, and once on the tape, and compares.

The tape gives every true gradient, and the lines. Nudging confirms it before a part is accused,
and stands in for it where it can't follow.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array
from ..follow.blame import Objective, Suspects
from ..follow.following import Follower, Stop
from ..follow.graph import Graph, Line, bits, members
from ..follow.mends import Mend, candidates
from ..follow.source import Source
from ..tape import NoRule, Recorded
from ..tape.recording import plain
from .claims import Claim, allow_conventions, claims_in, gives_slope, slope_seed
from .live_code import LiveCode
from .passes import Crash, Pass, Setup
from .slopes import Slopes, nudged


def seeds_to_try(done: Pass) -> list[list[Any]]:
    """The gradient at the outputs. A `backward` that starts from targets has some usual loss."""
    y = done.outputs[0]
    if "target" in done.setup.handed.values():
        t, odds = done.target, np.exp(y)
        softmax = odds / odds.sum(-1 if done.setup.samples == 0 else 0, keepdims=True)
        seeds = (y - t, (y - t) / (y * (1 - y)), -t / y, softmax - t)
        return [[np.nan_to_num(each)] for each in seeds]
    if done.douts:
        return [done.douts]
    return [[slope_seed(done) if np.ndim(y) and gives_slope(done) else np.ones(np.shape(y))]]


def compared(done: Pass, truth: dict[str, Slopes]) -> tuple[list[Claim], str | None]:
    claims = claims_in(done, truth)
    return claims, allow_conventions(done, claims)


class Trial:
    def __init__(self, setup: Setup, code: LiveCode) -> None:
        self.setup, self.code = setup, code
        self.plain = Pass(setup).forward(watch_draws=True)
        self.tape = Follower(code.sources, lambda _: None)
        self.crash: Crash | None = None
        self.claims: list[Claim] = []
        self.convention: str | None = None
        self.is_meant = False
        """`forward` has a branch for this form of target, and the other form passes."""
        self.truths: list[dict[str, Slopes]] = []
        """Those that a mend may agree with."""
        try:
            self.plain.backward()
        except Crash as crash:
            self.crash = crash
            return
        tried = []
        for seeds in seeds_to_try(self.plain):
            truth = self.true_gradients(seeds)
            tried.append((*compared(self.plain, truth), seeds, truth))
        self.claims, self.convention, self.seeds, self.truth = max(
            tried, key=lambda each: sum(claim.right for claim in each[0])
        )
        self.truths = [self.truth]
        for claim in self.faults if self.objective(self.seeds) else []:
            if not self.confirms(claim):
                self.claims, self.convention = compared(self.plain, self.truth)
            else:
                break
        if self.spares_dx:
            self.claims = [each for each in self.claims if each.is_weight]

    @cached_property
    def spares_dx(self) -> bool:
        """It has weights to train, and never works out a dx, which a first layer doesn't owe."""
        setup, x = self.setup, self.setup.x_name
        unsaid = any(each.path == x and not each.at for each in self.claims)
        if not (unsaid and any(each.is_weight and each.at for each in self.claims)):
            return False
        if setup.has_lists and not setup.part.comes_first:  # Any model may put it anywhere.
            return False
        made = self.tape.operations[self.followed.turn :] if self.followed else []
        true = self.truth[x]
        shaped = (self.tape.values[each.ids] for each in made if each.shape == true.shape)
        return not any(true.factor_in(true.pick(each)) for each in shaped)

    @property
    def faults(self) -> list[Claim]:
        """A weight that is nowhere said to have a gradient is only unchecked."""
        return [c for c in self.claims if not c.right and (c.at or not c.is_weight)]

    @property
    def passes(self) -> bool:
        return not (self.crash or self.faults)

    @property
    def settles_it(self) -> bool:
        """It passes, with a gradient for every weight, and not only because all are zero."""
        telling = any(not claim.true.idle for claim in self.claims)
        return telling and all(claim.right for claim in self.claims)

    @cached_property
    def followed(self) -> Pass | None:
        """The same pass on the tape, as far as it went, if the tape kept up going forward."""
        tape, done = self.tape, None
        with suppress(Crash, Stop, NoRule), self.code.running(self.code.sources, tape):
            first = Pass(self.setup, tape).forward()
            pairs = zip(first.outputs, self.plain.outputs, strict=False)
            alike = all(
                isinstance(a, Recorded)
                and a.shape == np.shape(b)
                and np.allclose(a.values, b, 1e-3, 1e-5)
                for a, b in pairs
            )
            if first.outputs and alike and not tape.escapes:
                done = first
                first.backward()
        return done

    @cached_property
    def graph(self) -> Graph:
        graph = Graph(self.tape)
        graph.catch_up()
        return graph

    def objective(self, seeds: list[Any]) -> Objective | None:
        if not (done := self.followed):
            return None
        starts = [done.start[path] for path in self.setup.watched]
        if not all(isinstance(each, Recorded) for each in starts):
            return None
        old = bits(maker for each in starts for maker in self.graph.makers(each.ids))
        ids = np.concatenate([each.ids.ravel() for each in done.outputs[: len(seeds)]])
        return Objective(self.graph, old, ids, np.concatenate([np.ravel(s) for s in seeds]))

    def true_gradients(self, seeds: list[Any]) -> dict[str, Slopes]:
        with suppress(NoRule):
            if self.followed and (objective := self.objective(seeds)):
                gradients, start = objective.gradients(), self.followed.start
                found = {path: gradients[start[path].ids] for path in self.setup.watched}
                if all(np.isfinite(each).all() for each in found.values()):
                    return {path: Slopes.exact(each) for path, each in found.items()}
        return {
            path: nudged(self.setup, path, seeds, self.said_of(path)) for path in self.setup.watched
        }

    def said_of(self, path: str) -> Array:
        """The size of whatever might be an array's gradient."""
        shape = self.plain.start[path].shape
        said = (*self.plain.returned.values(), *getattr(self.plain, "left", {}).values())
        return sum(
            (np.abs(1.0 * each) for each in said if np.shape(each) == shape), np.zeros(shape)
        )

    def confirms(self, claim: Claim) -> bool:
        """Whether nudging finds the claim wrong too. If not, as at a kink, it replaces the tape."""
        if not claim.fits or claim.true.uncertainty is not Slopes.uncertainty:
            return True
        excess = claim.true.excess(claim.true.pick(claim.value) / claim.wanted)
        measured = nudged(self.setup, claim.path, self.seeds, excess)
        if replace(claim, true=measured).right:
            self.truth[claim.path] = measured
        return self.truth[claim.path] is not measured

    def makers(self, claim: Claim) -> list[int]:
        """The operations that made a claim."""
        done = self.followed
        said = getattr(done, "end", {}) | done.returned if done else {}
        arrays = (said.get(path) for path in claim.at)
        return [
            i for each in arrays if isinstance(each, Recorded) for i in self.graph.makers(each.ids)
        ]

    def suspects(self, faults: list[Claim]) -> Suspects | None:
        objective = self.objective(self.seeds)
        failing = [maker for claim in faults for maker in self.makers(claim)]
        failing = [each for each in failing if objective and not objective.forward >> each & 1]
        if not (self.followed and objective and failing):
            return None
        # A gradient may be worked out going forward, but most slips are made going back.
        start = self.followed.turn if max(failing) >= self.followed.turn else 0
        forward = {self.graph.site(i) for i in members(objective.forward) if self.graph.parents[i]}
        right = [claim for claim in self.claims if claim.right and not claim.true.idle]
        suspects = Suspects(
            objective,
            backward=[
                index
                for index in range(start, len(self.graph.operations))
                if self.graph.site(index) not in forward
                and (self.graph.parents[index] or not self.graph.line(index)[0])
            ],
            failing=failing,
            spoiled=[maker for claim in faults if not claim.factor for maker in self.makers(claim)],
            passing=[maker for claim in right for maker in self.makers(claim)],
            factor=faults[0].wanted,
        )
        try:
            return suspects if suspects.matches is not None else None
        except (NoRule, IndexError):
            return None

    def mend(self, lines: list[Line], others: list["Trial"]) -> Mend | None:
        """The first small edit with which this passes, or one of the `others` does."""
        for mend, edited in candidates(self.code.sources, list(dict.fromkeys(lines))):
            if self.passes_with(edited, others):
                return mend
        return None

    def passes_with(self, edited: dict[str, Source], others: Iterable["Trial"] = ()) -> bool:
        runs = []
        with suppress(SyntaxError), self.code.running(edited):
            runs = [(each, done) for each in (self, *others) if (done := each.again())]
        return any(each.accepts(done) for each, done in runs)

    def again(self) -> Pass | None:
        with suppress(Crash):
            done = Pass(self.setup).forward()
            return done.backward() if done.gives(self.plain.outputs) else None
        return None

    def accepts(self, done: Pass) -> bool:
        if not self.truths:  # It crashed before any could be worked out.
            self.truths = [self.true_gradients(plain(each)) for each in seeds_to_try(done)]
        for truth in self.truths:
            claims, _ = compared(done, truth)
            as_many = {each.path for each in claims} >= {each.path for each in self.claims}
            owed = (each for each in claims if each.is_weight or each.at or not self.spares_dx)
            if claims and as_many and all(each.right for each in owed):
                return True
        return False
