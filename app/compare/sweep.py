"""Training many rates from one run, on the same batches."""

from collections.abc import Sequence
from time import perf_counter
from typing import NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from nncore.messages import say

from ..data.dataset import Split
from ..engine.curves import FIGURES, CurveColumns
from ..engine.metrics import Metrics, Score, metrics_of, splits_of
from ..engine.open_run import OpenRun
from ..engine.pictures import GRID_SIZES, Picture, picture
from ..engine.run import Run
from ..engine.sizes import PRODUCTS_PER_SLICE
from ..errors import Refusal, Stopped
from ..jobs import CALL_SECONDS, SLICE_SECONDS, Job, Turns, pieces_within
from ..limits import LIMITS
from ..memory import reserve
from ..schema import Schema
from ..wire import to_json
from .members import Member, train_group
from .stacks import Stacks, groups, products

MOST_PRODUCTS_FOR_EXACT_METRICS = 200 * PRODUCTS_PER_SLICE


class Options(Schema):
    every: int = Field(50, ge=1, le=LIMITS.steps)
    """The curves have a point at each multiple of this."""
    seconds: float = Field(CALL_SECONDS, gt=0, le=CALL_SECONDS)
    sample: bool = False
    """On large data, metrics from a fixed sample. They are anyway, if all rows would take long."""
    picture: int = Field(0, ge=0, le=GRID_SIZES[0])
    """Each member's regions, on a grid of at most this many points a side."""


class SweepResult(TypedDict):
    lr: float
    step: int
    metrics: Metrics
    stopped: Stopped | None
    curves: CurveColumns
    run: Run
    picture: NotRequired[Picture]


def sweep(
    run: Run, rates: Sequence[float], steps: int, options: Options | None = None
) -> Job[list[SweepResult]]:
    """A result for each rate, in order."""
    opened = OpenRun.open(run)
    check_count(opened, len(rates))
    start = opened.snapshot()
    members = [Member(rate, start) for rate in rates]
    return (yield from Sweep(opened, members, options or Options()).results_after(steps))


def sweep_on(
    runs: Sequence[Run], steps: int, options: Options | None = None
) -> Job[list[SweepResult]]:
    """Go on from the runs in a sweep's results."""
    opened = OpenRun.open(runs[0])
    check_count(opened, len(runs))
    members, turns, shared = [], Turns(), all_but_rate(opened)
    for number, run in enumerate(runs):
        own = OpenRun.open(run)
        if all_but_rate(own) != shared:
            raise Refusal("invalid", say("compare.runs_differ", number=number))
        members.append(Member(own.rate, own.snapshot()))
        yield from turns.offer()
    return (yield from Sweep(opened, members, options or Options()).results_after(steps))


def all_but_rate(opened: OpenRun) -> object:
    spec, trainer = opened.spec, opened.trainer
    train = spec.train.model_dump(exclude={"lr"})
    return to_json(spec.data), spec.net, train, trainer.progress, trainer.count


def check_count(opened: OpenRun, count: int) -> None:
    data = opened.spec.data
    inline = sum(array.size for array in (data.x, data.t) if array is not None)
    each = opened.network.flat.size * (1 + len(opened.trainer.optimizer.slots)) + inline
    if count * each > LIMITS.sweep_values:
        limit = LIMITS.sweep_values
        message = say(
            "compare.sweep_too_large", runs=count, each=each, limit=limit, most=limit // each
        )
        raise Refusal("too_large", message)
    reserve("sweep", 16 * count * each)  # Eight bytes a number, before and after a round.


class Sweep:
    """`opened` is where each member in turn is measured, or trained alone."""

    def __init__(self, opened: OpenRun, members: list[Member], options: Options) -> None:
        self.opened, self.members, self.options = opened, members, options
        self.deadline = perf_counter() + options.seconds
        self.stacks, self.turns, self.per_slice = Stacks(opened), Turns(), 1

    def results_after(self, steps: int) -> Job[list[SweepResult]]:
        yield from self.train(steps)
        opened, results = self.opened, []
        cost = len(self.members) * products(opened, len(opened.data.train) + len(opened.data.test))
        sample = self.options.sample or cost > MOST_PRODUCTS_FOR_EXACT_METRICS
        unmeasured = [
            member
            for member in self.members
            if not member.metrics or (member.metrics["sampled"] and not sample)
        ]
        if unmeasured:
            yield from self.measure(unmeasured, sample)
        for member in self.members:
            results.append((yield from self.result(member)))
        return results

    def train(self, steps: int) -> Job[None]:
        """It takes at least one update, however late it is."""
        every, alive = self.options.every, self.members
        step, last = self.opened.step, self.opened.step + steps
        while alive and step < last:
            count = min(self.per_slice, last - step, every - step % every)
            step += count
            yield from self.take_round(alive, count)
            alive = [member for member in alive if member.snapshot.progress.step == step]
            if alive and step % every == 0:
                yield from self.add_points(alive, step)
            if perf_counter() >= self.deadline:
                return

    def take_round(self, members: list[Member], steps: int) -> Job[None]:
        """Train each group in turn. Only a round that outlasts a whole call is left unfinished."""
        round_began, slowest = perf_counter(), 0.0
        for group in groups(self.opened, members, self.opened.trainer.batches.size):
            began = perf_counter()
            yield from train_group(self.stacks, group, steps)
            slowest = max(slowest, perf_counter() - began)
            yield from self.turns.offer()
            if perf_counter() - round_began >= CALL_SECONDS:
                break
        self.per_slice = pieces_within(SLICE_SECONDS, steps, slowest)

    def add_points(self, members: list[Member], step: int) -> Job[None]:
        yield from self.measure(members, sample=True)
        for member in members:
            member.curves["step"].append(step)
            for name, value in (member.metrics or {}).items():
                if name in FIGURES and isinstance(value, float):
                    member.curves[name].append(value)

    def measure(self, members: list[Member], sample: bool) -> Job[None]:
        opened = self.opened
        train, test = splits_of(opened, sample)
        sampled = train is not opened.data.train or test is not opened.data.test
        on_train = yield from self.scores(members, train)
        on_test = (yield from self.scores(members, test)) if len(test) else [None] * len(members)
        for member, train_score, test_score in zip(members, on_train, on_test, strict=True):
            member.metrics = metrics_of(opened, train_score, test_score, sampled)

    def scores(self, members: list[Member], split: Split) -> Job[list[Score]]:
        flats = (member.snapshot.flat for member in members)
        running = (member.snapshot.running for member in members)
        losses, accuracies = yield from self.stacks.scores(flats, split, running)
        return list(map(Score, losses.tolist(), accuracies.tolist()))

    def result(self, member: Member) -> Job[SweepResult]:
        opened, halt = self.opened, member.halt
        assert member.metrics, "Every member is measured first."
        opened.spec = member.spec_in(opened)
        result: SweepResult = {
            "lr": member.lr,
            "step": member.snapshot.progress.step,
            "metrics": member.metrics,
            "stopped": halt.reply() if halt else None,
            "curves": member.curves,
            "run": opened.run(member.snapshot),
        }
        if self.options.picture and opened.data.has_plane:
            opened.restore(member.snapshot)
            result["picture"] = yield from picture(opened, self.options.picture, neurons=False)
        yield from self.turns.offer()
        return result
