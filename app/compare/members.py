"""The members of a sweep: runs that differ in rate, and take their updates as one stack."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..curves import FIGURES
from ..errors import Halt
from ..jobs import Job
from ..lab import Lab, Snapshot
from ..metrics import Metrics
from ..overflow import is_finite, surely_finite_loss, update
from ..spec import Spec
from .stacks import network_over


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

    def spec_in(self, lab: Lab) -> Spec:
        train = lab.spec.train.model_copy(update={"lr": self.lr})
        return lab.spec.model_copy(update={"train": train})


def train_alone(lab: Lab, member: Member, steps: int) -> Job[None]:
    lab.spec, lab.trainer.optimizer.lr = member.spec_in(lab), member.lr
    lab.restore(member.snapshot)
    try:
        yield from update(lab, steps)
    except Halt as halt:
        member.halt = halt.with_traceback(None)
    member.move_to(lab.snapshot())


def train_group(lab: Lab, group: list[Member], steps: int) -> Job[None]:
    """A member that overflows takes those updates again alone, to stop where a lone run would."""
    if len(group) == 1:
        yield from train_alone(lab, group[0], steps)
        return
    snapshots, all_finite = train_stack(lab, group, steps)
    for member, snapshot in zip(group, snapshots, strict=True):
        if not all_finite:
            lab.restore(snapshot)
        if all_finite or (yield from is_finite(lab)):
            member.move_to(snapshot)
        else:
            yield from train_alone(lab, member, steps)


def train_stack(lab: Lab, group: list[Member], steps: int) -> tuple[list[Snapshot], bool]:
    """Where each member gets to, and whether they are all surely finite there."""
    first = group[0].snapshot
    stack = network_over(lab, [member.snapshot.flat for member in group])
    optimizer = type(lab.trainer.optimizer)(np.array([[member.lr] for member in group]))
    each_slot = zip(*(member.snapshot.state for member in group), strict=True)
    state = [np.array(slot) for slot in each_slot]
    optimizer.state, optimizer.count = state, first.updates
    trainer = lab.trainer_for(stack, optimizer)
    trainer.progress = replace(first.progress)
    trainer.train(steps)

    snapshots = [
        Snapshot(flat, slots, optimizer.count, trainer.progress)
        for flat, *slots in zip(stack.flat, *state, strict=True)
    ]
    # The bound grows with the parameters' norm, so the largest member answers for all.
    lab.network.flat[...] = stack.flat[np.vecdot(stack.flat, stack.flat).argmax()]
    return snapshots, surely_finite_loss(lab) and all(np.isfinite(slot).all() for slot in state)
