"""The members of a sweep: runs that differ in rate, and take their updates as one stack."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..engine.curves import FIGURES
from ..engine.metrics import Metrics
from ..engine.open_run import OpenRun, Snapshot
from ..engine.overflow import is_finite, surely_finite_loss, update
from ..errors import Halt
from ..jobs import Job
from ..spec import Spec
from .stacks import Stacks


def no_points() -> dict[str, list[float]]:
    return {name: [] for name in ("step", *FIGURES)}


@dataclass
class Member:
    lr: float
    snapshot: Snapshot
    halt: Halt | None = None
    curves: dict[str, list[float]] = field(default_factory=no_points)
    metrics: Metrics | None = None
    """Those of its last point, while it stands there."""

    def move_to(self, snapshot: Snapshot) -> None:
        self.snapshot, self.metrics = snapshot, None

    def spec_in(self, opened: OpenRun) -> Spec:
        train = opened.spec.train.model_copy(update={"lr": self.lr})
        return opened.spec.model_copy(update={"train": train})


def train_alone(opened: OpenRun, member: Member, steps: int) -> Job[None]:
    opened.spec, opened.trainer.optimizer.lr = member.spec_in(opened), member.lr
    opened.restore(member.snapshot)
    try:
        yield from update(opened, steps)
    except Halt as halt:
        member.halt = halt.with_traceback(None)
    member.move_to(opened.snapshot())


def train_group(stacks: Stacks, group: list[Member], steps: int) -> Job[None]:
    """A member that overflows takes those updates again alone, to stop where a lone run would."""
    opened = stacks.opened
    if len(group) == 1:
        yield from train_alone(opened, group[0], steps)
        return
    snapshots, all_finite = train_stack(stacks, group, steps)
    for member, snapshot in zip(group, snapshots, strict=True):
        if not all_finite:
            opened.restore(snapshot)
        if all_finite or (yield from is_finite(opened)):
            member.move_to(snapshot)
        else:
            yield from train_alone(opened, member, steps)


def train_stack(stacks: Stacks, group: list[Member], steps: int) -> tuple[list[Snapshot], bool]:
    """Where each member gets to, and whether they are all surely finite there."""
    opened, before = stacks.opened, [member.snapshot for member in group]
    trainer = stacks.trainer_over([each.flat for each in before], [each.running for each in before])
    trainer.optimizer.lr = np.array([[member.lr] for member in group])
    trainer.count, trainer.progress = before[0].updates, replace(before[0].progress)
    for number, slot in enumerate(trainer.slots):
        slot[...] = [each.state[number] for each in before]
    trainer.train(steps)

    stack, state, count = trainer.network, trainer.slots, trainer.count
    rows = zip(*map(np.copy, (stack.flat, stack.flat_running, *state)), strict=True)
    snapshots = [
        Snapshot(flat, slots, count, trainer.progress, running) for flat, running, *slots in rows
    ]
    # The bound grows with the parameters' norm, so the largest member answers for all.
    opened.network.flat[...] = stack.flat[np.vecdot(stack.flat, stack.flat).argmax()]
    opened.network.flat_running[...] = np.abs(stack.flat_running).max(axis=0)
    return snapshots, surely_finite_loss(opened) and all(np.isfinite(slot).all() for slot in state)
